use core::fmt;

use super::streamed::{Solved, bytes_at};
use super::tables::Turn;
use crate::graph::LayerKind;
use crate::num::Sum;
use crate::storage::{List, format_as_list, list, plan_of_items};
use crate::{Int, Interval};

/// One call of a kernel, with the place of all that it reads and writes. [Example](super#example).
#[derive(Clone, Copy)]
#[must_use]
pub struct StreamStep<'a, T = usize> {
    plan: Solved<'a, T>,
    turn: Turn,
}

/// Each of these takes constant time, but `rows` looks at the layer's earlier reads.
impl<'a, T: Int> StreamStep<'a, T> {
    pub(super) fn new(plan: Solved<'a, T>, position: usize) -> Self {
        let turn = plan.turns.read(position);
        Self { plan, turn }
    }

    /// The position of its layer in the graph.
    #[must_use]
    pub const fn layer(&self) -> usize {
        self.turn.layer
    }

    /// How its layer runs in this plan: as the graph says, or whole.
    #[must_use]
    pub fn kind(&self) -> LayerKind {
        self.plan.network.kind(self.turn.layer)
    }

    /// Its number among its layer's steps, which is the row that it writes, or that a fold reads.
    #[must_use]
    pub const fn number(&self) -> usize {
        self.turn.step
    }

    /// Whether it is its layer's first step, where a fold clears its scratch.
    #[must_use]
    pub const fn is_first(&self) -> bool {
        self.turn.step == 0
    }

    /// Whether it is its layer's last step, where a fold writes its outputs.
    #[must_use]
    pub fn is_last(&self) -> bool {
        self.turn.step.wrapping_add(1) == self.plan.network.steps(self.turn.layer)
    }

    /// The bytes that it writes of one of its layer's outputs: a row, or all. It is `None` past the
    /// last output, and before a fold's last step.
    #[must_use]
    pub fn output(&self, position: usize) -> Option<Interval<T>> {
        let Turn { layer, step } = self.turn;
        let tensor = *self.plan.network.layer(layer).writes().get(position)?;
        let row = Interval::new(step, step.wrapping_add(1));
        match self.kind() {
            LayerKind::Rows => Some(self.plan.rows(tensor, row)),
            _ => self.is_last().then(|| self.plan.all_of(tensor)),
        }
    }

    /// The scratch that its layer asked for. Only a fold's is kept from one step to the next.
    #[must_use]
    pub fn scratch(&self) -> Interval<T> {
        let bytes = self.plan.network.kernel_scratch(self.turn.layer);
        bytes_at(self.scratch_offset(), bytes)
    }

    /// The rows of one of its layer's reads, or `None` past the last read.
    #[must_use]
    pub fn rows(&self, position: usize) -> Option<StepRows<'a, T>> {
        let (plan, Turn { layer, step }) = (self.plan, self.turn);
        let network = plan.network;
        let source = network.layer(layer).reads().get(position)?;
        let slide = network.slide(layer, source);
        let room = network.gather_bytes(plan.holdings, layer, source)?;
        let offset =
            self.scratch_offset() + network.scratch_before(plan.holdings, layer, position)?;
        Some(StepRows {
            plan,
            tensor: source.tensor(),
            present: network.rows_read(layer, source, step),
            missing_above: slide.map_or(0, |slide| slide.missing_above(step)),
            gather_to: (!room.is_zero()).then(|| bytes_at(offset, room)),
        })
    }

    fn scratch_offset(&self) -> Sum {
        let position = self.plan.network.scratch_holding(self.turn.layer);
        match self.plan.holdings.read(position) {
            holding if holding.len == 0 => Sum::zero(),
            holding => self.plan.slots.read(holding.buffer(self.turn.step)).offset,
        }
    }
}

impl<T: Int> fmt::Debug for StreamStep<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StreamStep")
            .field("layer", &self.layer())
            .field("number", &self.number())
            .field("output", &self.output(0))
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl<T: Int + defmt::Format> defmt::Format for StreamStep<'_, T> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(
            f,
            "StreamStep {{ layer: {}, number: {}, output: {}, .. }}",
            self.layer(),
            self.number(),
            self.output(0)
        );
    }
}

/// The rows that a step reads of one tensor. Its items are the bytes of each row that exists.
/// [Example](super#example).
#[derive(Clone, Copy)]
#[must_use]
pub struct StepRows<'a, T = usize> {
    plan: Solved<'a, T>,
    tensor: usize,
    present: Interval,
    missing_above: usize,
    gather_to: Option<Interval<T>>,
}

/// Each of these takes constant time.
impl<T: Int> StepRows<'_, T> {
    /// The numbers of the rows in their tensor.
    #[must_use]
    pub const fn numbers(&self) -> Interval {
        self.present
    }

    /// How many rows of padding the step reads above these. The rest of its span is padding below.
    #[must_use]
    pub const fn missing_above(&self) -> usize {
        self.missing_above
    }

    /// The bytes of all the rows, if they are sure to lie together: those of an input or a solid
    /// tensor, or no more than one.
    #[must_use]
    pub fn packed(&self) -> Option<Interval<T>> {
        let holding = self.plan.holdings.read(self.tensor);
        match self.present.len() {
            0 => Some(Interval::default()),
            2.. if !holding.is_packed() => None,
            _ => Some(self.plan.rows(self.tensor, self.present)),
        }
    }

    /// Room for a whole span of rows, if the layer is [`gathered`](crate::graph::Layer::gathered)
    /// and some step of it has rows that are not [`packed`](Self::packed). The caller copies them.
    #[must_use]
    pub const fn gather_to(&self) -> Option<Interval<T>> {
        self.gather_to
    }
}

impl<T: Int> List for StepRows<'_, T> {
    type Item = Interval<T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.present.len()
    }

    fn item(&self, position: usize) -> Interval<T> {
        let row = self.present.start.wrapping_add(position);
        let rows = Interval::new(row, row.wrapping_add(1));
        self.plan.rows(self.tensor, rows)
    }
}

list!(view ['a, T: Int] StepRows<'a, T>, Interval<T>, "rows");
format_as_list!([T: Int] StepRows<'_, T>, T);
plan_of_items!([T: Int] StepRows<'_, T>, Interval<T>);
