//! A plan as it lies in an arena, and the graph as that plan runs it.

use crate::graph::{Graph, Layer, LayerKind, Read, Slide};
use crate::num::Sum;
use crate::storage::{Records, arena_layout, read, record};
use crate::{Int, Interval, Word};

record! {
    /// The buffers of a tensor or of a layer's scratch: one for each row or step, one in all, or none.
    pub(super) struct Holding {
        first: usize,
        len: usize,
        /// One more than the number of the layer that writes them, or 0 for an input.
        writer: usize,
        /// The rows of a very tall input share their buffers, two to this power in each.
        shift: usize,
    }
}

impl Holding {
    #[inline]
    pub(super) fn is_input(self) -> bool {
        self.writer == 0
    }

    /// Whether each row starts where the last one ends.
    #[inline]
    pub(super) fn is_packed(self) -> bool {
        self.len == 1 || self.is_input()
    }

    /// The buffer that holds a row, or a step's scratch.
    #[inline]
    pub(super) fn buffer(self, row: usize) -> usize {
        self.first.wrapping_add(if self.len > 1 {
            row.wrapping_shr(self.shift as u32)
        } else {
            0
        })
    }

    #[inline]
    pub(super) fn buffers(self) -> Interval {
        Interval::new(self.first, self.first.wrapping_add(self.len))
    }
}

record! {
    pub(super) struct Slot {
        size: Sum,
        offset: Sum,
        /// The position of its [`Holding`].
        holding: usize,
        born: usize,
        died: usize,
    }
}

record! {
    pub(super) struct Turn { layer: usize, step: usize }
}

arena_layout! {
    pub(super) struct Tables(holdings: usize, steps: usize, buffers: usize) {
        /// One for each tensor, and then one for each layer.
        holdings: [Holding; holdings],
        turns: [Turn; steps],
        slots: [Slot; buffers],
    }
}

#[inline]
pub(super) fn unlimited() -> Sum {
    Sum::new(u64::MAX)
}

/// `copy_from_slice`, without its panic.
#[inline]
pub(super) fn copy(from: &[Word], to: &mut [Word]) {
    debug_assert_eq!(from.len(), to.len());
    if from.len() == to.len() {
        to.copy_from_slice(from);
    }
}

/// The most of each thing that a plan can have, which is with no layer made whole.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub(super) layers: usize,
    pub(super) holdings: usize,
    pub(super) steps: usize,
    pub(super) buffers: usize,
}

impl Counts {
    pub(super) fn of<T: Int>(graph: &Graph<'_, T>) -> Self {
        let (mut steps, mut buffers) = (0usize, 0usize);
        for tensor in graph.tensors() {
            buffers = buffers.saturating_add(tensor.rows());
        }
        for layer in graph.layers() {
            let own = graph.steps_of(layer);
            let has_scratch = layer.is_gathered() || !layer.scratch_bytes().is_zero();
            let is_per_step = has_scratch && layer.kind() == LayerKind::Rows;
            steps = steps.saturating_add(own);
            buffers = buffers.saturating_add(if is_per_step { own } else { 1 });
        }
        let layers = graph.layers().len();
        Self {
            layers,
            holdings: graph.tensors().len().saturating_add(layers),
            steps,
            buffers,
        }
    }

    pub(super) const fn table_words(self) -> usize {
        Tables::words(self.holdings, self.steps, self.buffers)
    }
}

/// The graph with its layers from `tail` on made whole.
#[derive(Clone, Copy)]
pub(super) struct Network<'a, T> {
    pub(super) graph: Graph<'a, T>,
    pub(super) tail: usize,
    pub(super) align: Sum,
}

impl<'a, T: Int> Network<'a, T> {
    #[inline]
    pub(super) fn layer(&self, layer: usize) -> Layer<'a, T> {
        read(self.graph.layers(), layer)
    }

    #[inline]
    pub(super) fn kind(&self, layer: usize) -> LayerKind {
        match self.graph.layers().get(layer) {
            Some(given) if layer < self.tail => given.kind(),
            _ => LayerKind::Whole,
        }
    }

    #[inline]
    pub(super) fn steps(&self, layer: usize) -> usize {
        match self.graph.layers().get(layer) {
            Some(given) if layer < self.tail => self.graph.steps_of(given),
            _ => 1,
        }
    }

    #[inline]
    pub(super) fn slide(&self, layer: usize, source: &Read) -> Option<Slide> {
        source.slide().filter(|_| layer < self.tail)
    }

    #[inline]
    pub(super) fn rows(&self, tensor: usize) -> usize {
        read(self.graph.tensors(), tensor).rows()
    }

    #[inline]
    pub(super) fn row_bytes(&self, tensor: usize) -> Sum {
        Sum::of(read(self.graph.tensors(), tensor).row_bytes())
    }

    #[inline]
    pub(super) fn rows_read(&self, layer: usize, source: &Read, step: usize) -> Interval {
        let rows = self.rows(source.tensor());
        let slide = self.slide(layer, source);
        slide.map_or(Interval::new(0, rows), |slide| slide.rows_read(step, rows))
    }

    /// The position of a layer's scratch among the holdings.
    #[inline]
    pub(super) fn scratch_holding(&self, layer: usize) -> usize {
        self.graph.tensors().len().wrapping_add(layer)
    }

    /// The scratch that the layer's kernel asked for.
    pub(super) fn kernel_scratch(&self, layer: usize) -> Sum {
        Sum::of(match self.kind(layer) {
            LayerKind::Whole => self.layer(layer).whole_scratch_bytes(),
            _ => self.layer(layer).scratch_bytes(),
        })
    }

    /// The room to copy the rows of one read together, or `None` if that is past `u64`.
    pub(super) fn gather_bytes(
        &self,
        holdings: Records<'_, Holding>,
        layer: usize,
        source: &Read,
    ) -> Option<Sum> {
        let span = self.slide(layer, source).map_or(1, |slide| slide.span());
        let is_scattered = span > 1 && !holdings.read(source.tensor()).is_packed();
        if is_scattered && self.layer(layer).is_gathered() {
            return Sum::of(span).checked_mul(self.row_bytes(source.tensor()));
        }
        Some(Sum::zero())
    }

    /// The kernel's scratch and then the room to gather its first `reads` reads, each aligned.
    pub(super) fn scratch_before(
        &self,
        holdings: Records<'_, Holding>,
        layer: usize,
        reads: usize,
    ) -> Option<Sum> {
        let mut sources = self.layer(layer).reads().iter().take(reads);
        let own = self.after(Sum::zero(), self.kernel_scratch(layer))?;
        sources.try_fold(own, |bytes, source| {
            self.after(bytes, self.gather_bytes(holdings, layer, source)?)
        })
    }

    /// The first aligned offset past `bytes` bytes at `offset`, if that fits `u64`.
    #[inline(never)]
    pub(super) fn after(&self, offset: Sum, bytes: Sum) -> Option<Sum> {
        let end = offset.wide().checked_add(bytes.wide())?;
        end.checked_next_multiple_of(self.align.wide())
            .map(Sum::new)
    }
}
