//! Runs groups of layers on paper, to find their order, their buffers' lifetimes and the most bytes alive.
//!
//! In a group, the *ends* are the layers whose outputs nothing else in the group reads. They take
//! turns so as to advance together, and every other step runs as late as it can: when an end needs it.

use core::cmp::Ordering;

use super::tables::{Holding, Network, Slot, Tables, Turn, copy, unlimited};
use crate::graph::LayerKind;
use crate::num::Sum;
use crate::storage::heap::{remove_top, sift_down, sift_up};
use crate::storage::{Records, RecordsMut, arena_layout, numbered, record};
use crate::{Int, Interval};

record! {
    /// A layer that must have run `steps` steps.
    pub(super) struct Demand { layer: usize, steps: usize }
}

record! {
    /// An end, whose next step takes it to `reached` of its `steps`.
    pub(super) struct End { layer: usize, reached: usize, steps: usize }
}

impl Ord for End {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let share = |end: &Self, of: &Self| (Sum::of(end.reached) * Sum::of(of.steps), end.layer);
        share(self, other).cmp(&share(other, self))
    }
}

impl PartialOrd for End {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for End {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for End {}

arena_layout! {
    pub(super) struct WalkMemory(layers: usize, buffers: usize) {
        /// The steps that each layer has run, and then how many still need each buffer.
        state: [usize; layers.saturating_add(buffers)],
        saved: [usize; layers.saturating_add(buffers)],
        /// The first layer that reads anything that each layer writes.
        first_readers: [usize; layers],
        demands: [Demand; layers],
        ends: [End; layers],
    }
}

/// The part of a walk's state that is not in the arena.
#[derive(Clone, Copy, Default)]
struct Moment {
    time: usize,
    live: Sum,
}

pub(super) struct Walk<'a, T> {
    network: &'a Network<'a, T>,
    holdings: Records<'a, Holding>,
    slots: RecordsMut<'a, Slot>,
    turns: RecordsMut<'a, Turn>,
    memory: WalkMemory<'a>,
    now: Moment,
    saved: Moment,
    most: Sum,
    /// Roughly the steps run so far, on every trial.
    pub(super) work: u64,
}

impl<'a, T: Int> Walk<'a, T> {
    pub(super) fn new(
        network: &'a Network<'a, T>,
        tables: Tables<'a>,
        mut memory: WalkMemory<'a>,
    ) -> Self {
        let (layers, holdings) = (network.graph.layers(), tables.holdings.into_shared());
        memory.first_readers.fill(layers.len());
        for (layer, given) in numbered(layers) {
            for source in given.reads() {
                if let Some(writer) = holdings.read(source.tensor()).writer.checked_sub(1) {
                    let note = |first: &mut usize| *first = layer.min(*first);
                    memory.first_readers.update(writer, note);
                }
            }
        }
        Self {
            network,
            holdings,
            slots: tables.slots,
            turns: tables.turns,
            memory,
            now: Moment::default(),
            saved: Moment::default(),
            most: Sum::zero(),
            work: 0,
        }
    }

    /// Starts afresh, runs the layers before `first`, and saves that.
    #[inline(never)]
    pub(super) fn stand_before(&mut self, first: usize) {
        let graph = self.network.graph;
        self.now = Moment::default();
        self.memory.state.fill(0);
        for layer in 0..graph.layers().len() {
            for step in 0..self.network.steps(layer) {
                self.for_last_uses(layer, step, Self::hold);
            }
        }
        self.for_all_of(graph.inputs(), Self::hold);
        self.for_all_of(graph.inputs(), Self::create);
        self.for_all_of(graph.outputs(), Self::hold);
        for layer in 0..first {
            self.run_alone(layer);
        }
        self.save();
    }

    pub(super) fn live(&self) -> Sum {
        self.now.live
    }

    pub(super) fn save(&mut self) {
        self.saved = self.now;
        copy(self.memory.state.0, self.memory.saved.0);
        self.add_copying();
    }

    pub(super) fn restore(&mut self) {
        self.now = self.saved;
        copy(self.memory.saved.0, self.memory.state.0);
        self.add_copying();
    }

    /// A step takes about as long as copying this many words.
    fn add_copying(&mut self) {
        const WORDS_PER_STEP: u64 = 256;
        let words = self.memory.state.len() as u64;
        self.work = self.work.wrapping_add(words / WORDS_PER_STEP);
    }

    /// Runs the layers of `group`, once all before them have run. Returns the most bytes alive, or
    /// gives up part of the way once those pass `limit`.
    #[inline(never)]
    pub(super) fn run_group(&mut self, group: Interval, limit: Sum) -> Option<Sum> {
        self.most = Sum::zero();
        self.work = self.work.wrapping_add(group.len() as u64);
        let mut ends = 0usize;
        for layer in group {
            if self.memory.first_readers.read(layer) >= group.end {
                let (reached, steps) = (1, self.network.steps(layer));
                let end = End {
                    layer,
                    reached,
                    steps,
                };
                sift_up(&mut self.memory.ends, ends, end, |end| end);
                ends = ends.wrapping_add(1);
            }
        }
        while ends > 0 {
            let mut end = self.memory.ends.read(0);
            self.demand(end.layer, end.reached, limit)?;
            if end.reached < end.steps {
                end.reached = end.reached.wrapping_add(1);
                sift_down(&mut self.memory.ends, ends, 0, end, |end| end);
            } else {
                ends = ends.wrapping_sub(1);
                remove_top(&mut self.memory.ends, ends, |end| end);
            }
        }
        for layer in group.into_iter().rev() {
            self.demand(layer, self.network.steps(layer), limit)?;
        }
        Some(self.most)
    }

    /// Runs one layer as a group, and returns the most bytes alive.
    pub(super) fn run_alone(&mut self, layer: usize) -> Sum {
        let group = Interval::new(layer, layer.wrapping_add(1));
        self.run_group(group, unlimited()).unwrap_or_default()
    }

    /// Runs a layer up to `steps` steps, each after the steps that make the rows that it reads.
    fn demand(&mut self, layer: usize, steps: usize, limit: Sum) -> Option<()> {
        let (mut top, mut depth) = (Demand { layer, steps }, 0usize);
        loop {
            let step = self.memory.state.read(top.layer);
            if step >= top.steps {
                let Some(below) = depth.checked_sub(1) else {
                    return Some(());
                };
                (top, depth) = (self.memory.demands.read(below), below);
            } else if let Some(earlier) = self.first_need(top.layer, step) {
                self.memory.demands.write(depth, top);
                (top, depth) = (earlier, depth.wrapping_add(1));
            } else {
                self.run_step(top.layer, step);
                if self.most > limit {
                    return None;
                }
            }
        }
    }

    #[inline]
    fn first_need(&self, reader: usize, step: usize) -> Option<Demand> {
        let network = self.network;
        network.layer(reader).reads().iter().find_map(|source| {
            let layer = self.holdings.read(source.tensor()).writer.checked_sub(1)?;
            let rows = network.rows_read(reader, source, step);
            let steps = match network.kind(layer) {
                _ if rows.is_empty() => 0,
                LayerKind::Rows => rows.end,
                _ => network.steps(layer),
            };
            (self.memory.state.read(layer) < steps).then_some(Demand { layer, steps })
        })
    }

    #[inline]
    fn run_step(&mut self, layer: usize, step: usize) {
        let network = self.network;
        // A fold's outputs appear with its last step.
        let first_write = match network.kind(layer) {
            LayerKind::Fold => network.steps(layer).wrapping_sub(1),
            _ => 0,
        };
        for &tensor in network.layer(layer).writes() {
            self.for_own(tensor, step, first_write, Self::create);
        }
        self.for_own(network.scratch_holding(layer), step, 0, Self::create);
        self.most = self.most.max(self.now.live);

        self.turns.write(self.now.time, Turn { layer, step });
        self.memory.state.write(layer, step.wrapping_add(1));
        self.now.time = self.now.time.wrapping_add(1);
        self.work = self.work.wrapping_add(1);
        self.for_last_uses(layer, step, Self::release);
        if self.now.time == 1 {
            self.for_all_of(network.graph.inputs(), Self::release);
        }
    }

    /// Visits each buffer that this step is the last of its layer to write, or to read in one way.
    #[inline]
    fn for_last_uses(
        &mut self,
        layer: usize,
        step: usize,
        visit: impl Copy + Fn(&mut Self, usize),
    ) {
        let network = self.network;
        let last = network.steps(layer).wrapping_sub(1);
        for &tensor in network.layer(layer).writes() {
            self.for_own(tensor, step, last, visit);
        }
        self.for_own(network.scratch_holding(layer), step, last, visit);

        for source in network.layer(layer).reads() {
            let holding = self.holdings.read(source.tensor());
            let rows = network.rows_read(layer, source, step);
            let next =
                (step < last).then(|| network.rows_read(layer, source, step.wrapping_add(1)));
            let still_needed = next.filter(|next| !next.is_empty());
            if holding.len > 1 {
                let end = still_needed.map_or(rows.end, |next| next.start.min(rows.end));
                (rows.start..end).for_each(|row| visit(self, holding.buffer(row)));
            } else if !rows.is_empty() && still_needed.is_none() {
                visit(self, holding.first);
            }
        }
    }

    /// Visits the step's own buffer of a holding, or at step `when` the one that all steps share.
    #[inline]
    fn for_own(
        &mut self,
        holding: usize,
        step: usize,
        when: usize,
        visit: impl Fn(&mut Self, usize),
    ) {
        let holding = self.holdings.read(holding);
        if holding.len > 1 || (holding.len == 1 && step == when) {
            visit(self, holding.buffer(step));
        }
    }

    fn for_all_of(&mut self, tensors: &[usize], visit: fn(&mut Self, usize)) {
        for &tensor in tensors {
            for buffer in self.holdings.read(tensor).buffers() {
                visit(self, buffer);
            }
        }
    }

    /// Changes how many still need a buffer, and returns that.
    #[inline]
    fn add_holds(&mut self, buffer: usize, more: isize) -> usize {
        let position = self.network.graph.layers().len().wrapping_add(buffer);
        let holds = self.memory.state.read(position).wrapping_add_signed(more);
        self.memory.state.write(position, holds);
        holds
    }

    #[inline]
    fn hold(&mut self, buffer: usize) {
        self.add_holds(buffer, 1);
    }

    #[inline]
    fn create(&mut self, buffer: usize) {
        // An output is never released, and a graph with no layers still has its inputs.
        let end = self.turns.len().max(1);
        self.slots.update(buffer, |slot| {
            (slot.born, slot.died) = (self.now.time, end);
            self.now.live += slot.size;
        });
    }

    #[inline]
    fn release(&mut self, buffer: usize) {
        if self.add_holds(buffer, -1) == 0 {
            self.slots.update(buffer, |slot| {
                slot.died = self.now.time;
                self.now.live -= slot.size;
            });
        }
    }
}
