//! Stepping over the views of a concatenation that have no elements.

/// A concatenation has no memory to list its other views in, so it notes only this many gaps.
const NOTED: usize = 8;

/// A stretch of empty views with a view after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Gap {
    start: usize,
    len: usize,
}

/// The longest gaps among some views.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Gaps([Gap; NOTED]);

impl Gaps {
    /// Notes the views `start..end`, unless every gap already noted is as long.
    pub(super) fn note(&mut self, start: usize, end: usize) {
        let len = end.wrapping_sub(start);
        let mut gap = Gap { start, len };
        for noted in &mut self.0 {
            if noted.len < gap.len {
                core::mem::swap(noted, &mut gap);
            }
        }
    }

    /// The end of the gap that begins at `start`, if it was noted.
    pub(super) fn end_of(&self, start: usize) -> Option<usize> {
        let gap = self.0.iter().find(|gap| gap.start == start)?;
        (gap.len > 0).then_some(start.wrapping_add(gap.len))
    }
}
