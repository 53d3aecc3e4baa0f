use core::iter::FusedIterator;

use super::axes::check_shapes;
use super::pieces::{Pieces, Streak};
use super::{Descriptor, Engine, Side};
use crate::int::{fit, positive};
use crate::layout::{Layout, View};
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
/// a rest. A later version may need fewer descriptors, and never more.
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
pub struct Transfers<T: Int, const MAX_RANK: usize, const LOOPS: usize> {
    pieces: Pieces<T, MAX_RANK, LOOPS>,
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> Transfers<T, MAX_RANK, LOOPS> {
    /// Plans the copy of elements of `element_bytes` bytes. Empty views need no descriptor.
    ///
    /// It takes O(rank²) for an engine with at most one loop. With more it tries the ways to give
    /// axes to loops, of which there are at most 2 × (rank + 2) to the power of `LOOPS`.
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
    /// - If `element_bytes` is not positive, or the engine fails its [`check`](Engine::check).
    #[inline(always)]
    pub fn new(
        source: &View<T, MAX_RANK>,
        destination: &View<T, MAX_RANK>,
        element_bytes: impl Int,
        engine: &Engine<LOOPS>,
    ) -> Result<Self, Error> {
        let element_bytes = positive(element_bytes, Argument::ElementBytes)?;
        let element_bytes = fit(element_bytes, Quantity::ByteOffset)?;
        // Filled in place, so that a small chip's stack holds it once.
        let mut transfers = Self {
            pieces: Pieces::empty(),
        };
        transfers.solve(source, destination, element_bytes, engine)?;
        Ok(transfers)
    }

    #[inline(never)]
    fn solve(
        &mut self,
        source: &View<T, MAX_RANK>,
        destination: &View<T, MAX_RANK>,
        element_bytes: T,
        engine: &Engine<LOOPS>,
    ) -> Result<(), Error> {
        engine.check()?;
        check_shapes(source.shape(), destination.shape())?;
        if source.elements().is_zero() {
            return Ok(());
        }
        // Ordering the axes by a side is what shows that it does not overlap itself.
        let (pieces, mut lead) = (&mut self.pieces, Side::Destination);
        loop {
            pieces.set_axes(source, destination, Num::of(element_bytes), lead)?;
            match engine.packed {
                Some(packed) if packed != lead => lead = packed,
                _ => break,
            }
        }
        if engine.align > 1 {
            pieces.check_alignment(Num::of(engine.align))?;
        }
        pieces.fit(engine);
        fit::<usize>(pieces.count.wide(), Quantity::TableLen).map(drop)
    }

    /// The number of descriptors, in constant time.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.pieces.count.index()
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
        (position < self.len()).then(|| self.pieces.streak(position).next)
    }

    /// The descriptors in order. Most take two additions, and none takes more than a `get`.
    #[inline(always)]
    pub fn iter(&self) -> TransfersIter<T, MAX_RANK, LOOPS> {
        TransfersIter {
            pieces: self.pieces,
            streak: Streak::default(),
            front: 0,
            back: self.len(),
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
    #[inline]
    fn write_entries(&self, table: &mut [Descriptor<T, LOOPS>]) -> usize {
        let mut written = 0;
        while let Some(unwritten @ [_, ..]) = table.get_mut(written..) {
            let mut streak = self.pieces.streak(written);
            written = written.wrapping_add(streak.len);
            for slot in unwritten.get_mut(..streak.len).unwrap_or_default() {
                *slot = streak.pop();
            }
        }
        table.len()
    }
}

/// The iterator of [`Transfers::iter`]. Skipping, from either end, costs one `get`.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct TransfersIter<T: Int, const MAX_RANK: usize, const LOOPS: usize> {
    pieces: Pieces<T, MAX_RANK, LOOPS>,
    /// The descriptors from `front` on, as far as they are known.
    streak: Streak<T, LOOPS>,
    front: usize,
    back: usize,
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> Iterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
    type Item = Descriptor<T, LOOPS>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.front >= self.back {
            return None;
        }
        if self.streak.len == 0 {
            self.streak = self.pieces.streak(self.front);
        }
        self.front = self.front.wrapping_add(1);
        Some(self.streak.pop())
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.front = self.front.saturating_add(skipped).min(self.back);
        self.streak.len = 0;
        self.next()
    }

    #[inline]
    fn last(mut self) -> Option<Self::Item> {
        self.next_back()
    }

    #[inline]
    fn count(self) -> usize {
        self.len()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len(), Some(self.len()))
    }
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> DoubleEndedIterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.back = (self.front..self.back).next_back()?;
        Some(self.pieces.streak(self.back).next)
    }

    #[inline]
    fn nth_back(&mut self, skipped: usize) -> Option<Self::Item> {
        self.back = self.back.saturating_sub(skipped).max(self.front);
        self.next_back()
    }
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> ExactSizeIterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
    #[inline]
    fn len(&self) -> usize {
        self.back.wrapping_sub(self.front)
    }
}

impl<T: Int, const MAX_RANK: usize, const LOOPS: usize> FusedIterator
    for TransfersIter<T, MAX_RANK, LOOPS>
{
}
