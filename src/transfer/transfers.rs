use super::axes::Views;
use super::pieces::{Axis, Pieces};
use super::streak::{Head, Streak};
use super::{Descriptor, Engine, TransfersIter};
use crate::int::{fit, positive};
use crate::layout::View;
use crate::num::Num;
use crate::storage::{Entries, into_iter, plan};
use crate::{Argument, Error, Int, Quantity};

/// The descriptors that make an [`Engine`] copy one view to another. It needs no working memory.
///
/// Together they write each byte of the destination once, and no other. They come in ascending
/// order on a [packed](Engine::packed) side, and in no promised order otherwise. The source may be
/// broadcast, which fills the destination. It must not share memory with the destination, and that
/// is not checked.
///
/// Axes that continue each other on both sides are merged, and those that leave the fewest
/// descriptors go to the engine's loops. What is too long for its limit is cut into full pieces and
/// a rest, or spread over two loops whose counts multiply to it. A run is cut between elements,
/// unless that takes more descriptors. A later version may need fewer descriptors, and never more.
///
/// # Example
/// ```
/// use tileplan::layout::View;
/// use tileplan::transfer::{Engine, Side, Transfers};
///
/// // 16 of an image's 64 channels, for 26 of its rows.
/// let block = View::<u32, 3>::new(&[48, 48, 64])?.slice(0, 0..26)?.slice(2, 16..32)?;
/// let local = View::new(block.shape())?;
/// assert_eq!(Transfers::new(&block, &local, 1, &Engine::FLAT)?.len(), 1248);
///
/// let transfers = Transfers::new(&block, &local, 1, &Engine::BCM2835)?;
/// assert_eq!(transfers.len(), 1);
/// for descriptor in transfers {
///     assert_eq!((descriptor.source, descriptor.destination, descriptor.len), (16, 0, 16));
///     assert_eq!((descriptor.loops[0].count, descriptor.gaps(Side::Source)), (1248, [48]));
/// }
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
// On a small chip, moving this would cost as much as planning it, and double the stack. The compiler
// leaves `pieces` and `outer` where `new` made them so long as an `Error` overlays only `head`, and
// they are moved whole and before any branch.
#[repr(C)]
pub struct Transfers<T: Int, const MAX_RANK: usize, const LOOPS: usize> {
    head: Head<T, LOOPS>,
    pieces: Pieces<T, LOOPS>,
    outer: [Axis<T>; MAX_RANK],
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> Transfers<T, MAX_RANK, LOOPS> {
    /// Plans the copy of elements of `element_bytes` bytes. Empty views need no descriptor. If the
    /// views' types differ in `MAX_RANK`, convert one with [`View::with_max_rank`].
    ///
    /// It takes O(rank²) for an engine with at most one loop. With more it tries the ways to give
    /// axes to loops, which takes O((2 × rank + 4)^`LOOPS`).
    ///
    /// # Errors
    /// - [`Error::AxisDiffers`] if the shapes differ.
    /// - [`Error::MayOverlap`] unless each of the destination's strides exceeds the reach of all
    ///   smaller ones, as it does in any slice or permutation of a dense tensor. A packed source
    ///   must meet that too.
    /// - [`Error::Misaligned`] or [`Error::RunMisaligned`] if the views cannot meet the engine's
    ///   alignment.
    /// - [`Error::Overflow`] if a view's end in bytes does not fit `T`, or the number of
    ///   descriptors does not fit `usize`.
    /// - If `element_bytes` is zero, or the engine fails its [`check`](Engine::check).
    #[inline(always)]
    pub fn new(
        source: &View<T, MAX_RANK>,
        destination: &View<T, MAX_RANK>,
        element_bytes: usize,
        engine: &Engine<LOOPS>,
    ) -> Result<Self, Error> {
        let element_bytes = positive(element_bytes, Argument::ElementBytes)?;
        let element_bytes = Num::of(fit::<T>(element_bytes, Quantity::ByteOffset)?);
        let views = Views {
            source,
            destination,
            element_bytes,
        };
        let (mut pieces, mut outer) = (Pieces::empty(), [Axis::unused(); MAX_RANK]);
        let checked = pieces.describe(&mut outer, &views, engine);
        if checked.is_ok() {
            pieces.fit(&mut outer, engine, element_bytes);
        }
        let head = pieces.head(&outer);
        // `?` here would put the move behind a branch.
        let mut made = Ok(Self {
            head,
            pieces,
            outer,
        });
        if let Err(error) = checked.and(fit::<usize>(head.count.wide(), Quantity::TableLen)) {
            made = Err(error);
        }
        made
    }

    #[inline(always)]
    pub(super) fn streak(&self, position: usize) -> Streak<T, LOOPS> {
        // These copies are elided. A reference into `self` would force a real one in `new`.
        let (pieces, outer) = (self.pieces, self.outer);
        pieces.streak(&outer, position).by_fields()
    }

    /// The number of descriptors, in constant time.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.head.count.index()
    }

    /// Whether there is nothing to copy, in constant time.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One of the descriptors, or `None` past the last, in O(rank).
    #[inline]
    #[must_use]
    pub fn get(&self, position: usize) -> Option<Descriptor<T, LOOPS>> {
        (position < self.len()).then(|| self.streak(position).next)
    }

    /// The descriptors in order. Most take two additions, and none takes more than a `get`.
    #[inline(always)]
    pub fn iter(&self) -> TransfersIter<T, MAX_RANK, LOOPS> {
        TransfersIter {
            transfers: *self,
            streak: self.head.streak,
            positions: 0..self.len(),
        }
    }
}

into_iter!(
    [T: Int, const MAX_RANK: usize, const LOOPS: usize] Transfers<T, MAX_RANK, LOOPS>,
    TransfersIter<T, MAX_RANK, LOOPS>
);
plan!(
    [T: Int, const MAX_RANK: usize, const LOOPS: usize] Transfers<T, MAX_RANK, LOOPS>,
    [Descriptor<T, LOOPS>; |transfers| transfers.len()]
);

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> Entries<Descriptor<T, LOOPS>>
    for Transfers<T, MAX_RANK, LOOPS>
{
    #[inline(always)]
    fn write_entries(&self, table: &mut [Descriptor<T, LOOPS>]) -> usize {
        let (mut streak, mut unwritten) = (self.head.streak, &mut *table);
        loop {
            streak.write_to(&mut unwritten);
            if unwritten.is_empty() {
                break;
            }
            streak = self.streak(self.len().wrapping_sub(unwritten.len()));
        }
        table.len()
    }
}
