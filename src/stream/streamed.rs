use super::StreamStep;
use super::search::Summary;
use super::tables::{Holding, Network, Slot, Turn};
use crate::graph::Graph;
use crate::num::Sum;
use crate::storage::{List, Records, format_as_list, list, plan_of_items};
use crate::{Arena, Int, Interval};

/// A plan's tables, free of the arena's type.
#[derive(Clone, Copy)]
pub(super) struct Solved<'a, T> {
    pub(super) network: &'a Network<'a, T>,
    pub(super) holdings: Records<'a, Holding>,
    pub(super) turns: Records<'a, Turn>,
    pub(super) slots: Records<'a, Slot>,
}

impl<T: Int> Solved<'_, T> {
    /// The bytes of some rows of a tensor, which lie together.
    pub(super) fn rows(&self, tensor: usize, rows: Interval) -> Interval<T> {
        let (holding, row_bytes) = (self.holdings.read(tensor), self.network.row_bytes(tensor));
        let (buffer, skipped) = match holding.is_packed() {
            true => (holding.first, rows.start),
            false => (holding.buffer(rows.start), 0),
        };
        let offset = self.slots.read(buffer).offset;
        let len = Sum::of(rows.len()) * row_bytes;
        bytes_at(offset + Sum::of(skipped) * row_bytes, len)
    }

    pub(super) fn all_of(&self, tensor: usize) -> Interval<T> {
        self.rows(tensor, Interval::new(0, self.network.rows(tensor)))
    }
}

/// Anything in a plan ends by its peak, which fits `T`.
pub(super) fn bytes_at<T: Int>(offset: Sum, len: Sum) -> Interval<T> {
    let [start, end] = [offset, offset + len].map(|bytes| T::from_wide(bytes.wide()));
    Interval::new(start, end)
}

/// A streamed plan. Its items are its steps, in the order to run them. [Example](super#example).
#[derive(Clone)]
#[must_use]
pub struct Streamed<'a, T, A> {
    network: Network<'a, T>,
    summary: Summary,
    arena: A,
}

/// Each of these takes constant time.
impl<'a, T: Int, A: Arena> Streamed<'a, T, A> {
    pub(super) fn new(network: Network<'a, T>, summary: Summary, arena: A) -> Self {
        Self {
            network,
            summary,
            arena,
        }
    }

    /// The graph that was planned.
    pub const fn graph(&self) -> &Graph<'a, T> {
        &self.network.graph
    }

    /// The highest end of any buffer, which is the memory to set aside.
    #[must_use]
    pub fn peak(&self) -> T {
        T::from_wide(self.summary.peak.wide())
    }

    /// The most bytes that are alive at once in this order. The peak is at least that.
    #[must_use]
    pub fn max_live(&self) -> T {
        T::from_wide(self.summary.max_live.wide())
    }

    /// The peak of the plan that runs every layer whole. It need not fit `T`.
    #[must_use]
    pub fn whole_peak(&self) -> u64 {
        self.summary.whole_peak.wide()
    }

    /// The number of layers that run as the graph describes them. The rest run whole.
    #[must_use]
    pub const fn streamed_layers(&self) -> usize {
        self.network.tail
    }

    /// The bytes to fill with one of the graph's inputs, or `None` past the last.
    #[must_use]
    pub fn input(&self, position: usize) -> Option<Interval<T>> {
        let tensor = self.network.graph.inputs().get(position)?;
        Some(self.solved().all_of(*tensor))
    }

    /// The bytes that hold one of the graph's outputs in the end, or `None` past the last.
    #[must_use]
    pub fn output(&self, position: usize) -> Option<Interval<T>> {
        let tensor = self.network.graph.outputs().get(position)?;
        Some(self.solved().all_of(*tensor))
    }

    /// Where a row lies while it is alive, or `None` if the graph has no such row.
    #[must_use]
    pub fn row(&self, tensor: usize, row: usize) -> Option<Interval<T>> {
        let rows = self.network.graph.tensors().get(tensor)?.rows();
        (row < rows).then(|| {
            self.solved()
                .rows(tensor, Interval::new(row, row.wrapping_add(1)))
        })
    }

    /// Whether all of a tensor is one buffer.
    #[must_use]
    pub fn is_solid(&self, tensor: usize) -> bool {
        tensor < self.network.graph.tensors().len() && self.solved().holdings.read(tensor).len == 1
    }

    /// Every buffer, to see what holds the memory.
    pub fn buffers(&self) -> StreamBuffers<'_, T> {
        StreamBuffers(self.solved())
    }

    fn solved(&self) -> Solved<'_, T> {
        let tables = self.summary.carve(&self.network, self.arena.stored_words());
        Solved {
            network: &self.network,
            holdings: tables.holdings,
            turns: tables.turns,
            slots: tables.slots,
        }
    }
}

impl<'a, T: Int, A: Arena> List for &'a Streamed<'_, T, A> {
    type Item = StreamStep<'a, T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.summary.steps
    }

    #[inline]
    fn item(&self, position: usize) -> StreamStep<'a, T> {
        StreamStep::new(self.solved(), position)
    }
}

list!(owner ['g, T: Int, A: Arena] Streamed<'g, T, A>, StreamStep<'_, T>, "steps");
format_as_list!([T: Int, A: Arena] Streamed<'_, T, A>, T);

/// One row, solid tensor or scratch of a [`Streamed`] plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct StreamBuffer<T = usize> {
    /// Where it lies, with the padding that aligns its size.
    pub bytes: Interval<T>,
    /// The positions in the plan of the steps during which it is alive.
    pub lifetime: Interval,
    /// The layer that writes it, or `None` for an input.
    pub layer: Option<usize>,
    /// The tensor that it belongs to, or `None` for scratch.
    pub tensor: Option<usize>,
}

/// The buffers of a [`Streamed`] plan: each tensor's in turn, and then each layer's scratch.
#[derive(Clone, Copy)]
#[must_use]
pub struct StreamBuffers<'a, T = usize>(Solved<'a, T>);

impl<T: Int> List for StreamBuffers<'_, T> {
    type Item = StreamBuffer<T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.0.slots.len()
    }

    fn item(&self, position: usize) -> StreamBuffer<T> {
        let slot = self.0.slots.read(position);
        let is_tensor = slot.holding < self.0.network.graph.tensors().len();
        StreamBuffer {
            bytes: bytes_at(slot.offset, slot.size),
            lifetime: Interval::new(slot.born, slot.died),
            layer: self.0.holdings.read(slot.holding).writer.checked_sub(1),
            tensor: is_tensor.then_some(slot.holding),
        }
    }
}

list!(view ['a, T: Int] StreamBuffers<'a, T>, StreamBuffer<T>, "buffers");
format_as_list!([T: Int] StreamBuffers<'_, T>, T);
plan_of_items!([T: Int] StreamBuffers<'_, T>, StreamBuffer<T>);
