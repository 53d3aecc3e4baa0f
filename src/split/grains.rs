use crate::Int;
use crate::num::Wide;

/// Items cut into grains of one size. The last grain may be short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Grains<T> {
    pub(crate) items: Wide<T>,
    pub(crate) size: Wide<T>,
    pub(crate) count: Wide<T>,
}

impl<T: Int> Grains<T> {
    #[inline]
    pub(crate) const fn new(items: Wide<T>, size: Wide<T>) -> Self {
        Self {
            items,
            size,
            count: items.over_rounding_up(size),
        }
    }

    /// One grain for each taker that gets any, when they take `⌈groups / takers⌉` groups in turn.
    pub(crate) const fn in_turn(items: Wide<T>, group: Wide<T>, takers: usize) -> Self {
        let groups = items.over(group).over_rounding_up(Wide::count(takers));
        Self::new(items, groups.max(Wide::ONE).times(group))
    }

    /// The first item of `grain`. Past the last grain that is `items`, so it cannot overflow.
    #[inline]
    pub(crate) const fn start(&self, grain: Wide<T>) -> Wide<T> {
        if grain.below(self.count) {
            grain.times(self.size)
        } else {
            self.items
        }
    }

    /// The ends of the grain at `position`, which is below `usize::MAX`.
    #[inline]
    pub(crate) const fn bounds(&self, position: usize) -> (Wide<T>, Wide<T>) {
        let grain = Wide::count(position);
        (self.start(grain), self.start(grain.plus(Wide::ONE)))
    }
}
