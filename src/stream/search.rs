//! The search for a plan: whole layers, then streamed ones, then the longest tail of whole ones.

use super::buffers::{ToPlace, lay_out};
use super::cuts::{self, Cut};
use super::tables::{Counts, Network, Slot, Tables, copy, unlimited};
use super::walk::{Walk, WalkMemory};
use crate::graph::LayerKind;
use crate::num::Sum;
use crate::placement::{Placement, place_list};
use crate::storage::{Words, arena_layout, numbered};
use crate::{Error, Int, Interval, Quantity, Word};

/// The steps that all trials of groups may run together, which takes about a second on a server.
const WORK_LIMIT: u64 = 30_000_000;
/// The tails that may fail to be placed before the search starts to skip some.
const PATIENCE: u32 = 3;

arena_layout! {
    struct Memory(counts: Counts) {
        /// The result stays here, at the front.
        best: [Word; counts.table_words()],
        trial: [Word; counts.table_words()],
        /// The bytes alive in each layer, if it is in the tail.
        whole_live: [Sum; counts.layers],
        cuts: [Cut; counts.layers.saturating_add(1)],
        walk: [Word; WalkMemory::words(counts.layers, counts.buffers)],
        placement: [Word; Placement::arena_bound(counts.buffers)],
    }
}

pub(super) const fn arena_len(counts: Counts) -> usize {
    Memory::words(counts)
}

/// What the caller asks of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Goal {
    pub(super) capacity: Option<Sum>,
    pub(super) effort: u64,
    pub(super) has_tail: bool,
}

/// A plan, apart from its tables.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub(super) tail: usize,
    pub(super) steps: usize,
    pub(super) buffers: usize,
    pub(super) peak: Sum,
    pub(super) max_live: Sum,
    pub(super) whole_peak: Sum,
}

struct Search<'g, 'a, T> {
    network: Network<'g, T>,
    counts: Counts,
    effort: u64,
    memory: Memory<'a>,
    work_left: u64,
    trial: Summary,
    best: Summary,
}

/// Leaves the best plan at the front of `words`, whether or not it is within the capacity.
pub(super) fn run<T: Int>(
    network: Network<'_, T>,
    counts: Counts,
    goal: Goal,
    mut words: &mut [Word],
) -> Result<Summary, Error> {
    let mut search = Search {
        network,
        counts,
        effort: goal.effort,
        memory: Memory::carve(&mut words, counts),
        work_left: WORK_LIMIT,
        trial: Summary::default(),
        best: Summary::default(),
    };
    search.order(0, unlimited())?;
    search.place(None, unlimited())?;
    let whole_peak = search.best.peak;

    let capacity = goal.capacity.unwrap_or_default();
    if !goal.has_tail {
        search.order(counts.layers, unlimited())?;
        search.place(None, unlimited())?;
    } else if whole_peak > capacity {
        let lower = whole_peak - Sum::one();
        if search.order(counts.layers, lower)? {
            search.place(None, lower)?;
        }
        search.lengthen_tail(capacity.max(search.best.peak))?;
    }
    Ok(Summary {
        whole_peak,
        ..search.best
    })
}

impl<T: Int> Search<'_, '_, T> {
    /// Keeps the longest tail that it can place within `goal`.
    fn lengthen_tail(&mut self, goal: Sum) -> Result<(), Error> {
        let layers = numbered(self.memory.whole_live.shared().iter());
        let too_large = layers.filter(|&(_, live)| live > goal).last();
        let mut tail = too_large.map_or(1, |(layer, _)| layer.wrapping_add(1));
        let (mut leap, mut failures, mut is_new) = (1usize, 0u32, true);
        while tail < self.best.tail {
            if is_new {
                if self.order(tail, goal)? {
                    if self.place(Some(goal), goal)? {
                        break;
                    }
                    failures = failures.wrapping_add(1);
                }
                if failures >= PATIENCE || self.work_left == 0 {
                    leap = leap.saturating_mul(2);
                }
            }
            // Leaving out of the tail a layer that is whole anyway changes nothing.
            is_new = leap > 1 || self.network.layer(tail).kind() != LayerKind::Whole;
            tail = tail.saturating_add(leap);
        }
        Ok(())
    }

    /// Orders the steps of a trial with this tail. Says whether the streamed ones stay within `limit`.
    #[inline(never)]
    fn order(&mut self, tail: usize, limit: Sum) -> Result<bool, Error> {
        self.network.tail = tail;
        let (network, memory, counts) = (&self.network, &mut self.memory, self.counts);
        let steps = (0..counts.layers).fold(0usize, |steps, layer| {
            steps.wrapping_add(network.steps(layer))
        });
        let tables = &mut Tables::carve(
            &mut &mut *memory.trial.0,
            counts.holdings,
            steps,
            counts.buffers,
        );
        let buffers = lay_out(network, tables).ok_or(Error::Overflow(Quantity::Peak))?;
        self.trial = Summary {
            tail,
            steps,
            buffers,
            ..Summary::default()
        };

        let mut cuts = memory.cuts.between(0, tail.wrapping_add(1));
        let tables = self.trial.carve(network, &mut *memory.trial.0);
        let own = WalkMemory::carve(&mut &mut *memory.walk.0, counts.layers, buffers);
        let mut walk = Walk::new(network, tables, own);
        let found = cuts::choose(&mut walk, &mut cuts, limit, self.work_left);
        self.work_left = self.work_left.saturating_sub(walk.work);
        if found.is_none() {
            return Ok(false);
        }

        walk.stand_before(0);
        let mut group = Interval::new(0, 0);
        while group.end < tail {
            group = Interval::new(group.end, cuts.read(group.end).next);
            walk.run_group(group, unlimited());
        }
        for layer in tail..counts.layers {
            let most = walk.run_alone(layer);
            memory.whole_live.write(layer, most);
        }
        Ok(true)
    }

    /// Places the trial's buffers, aiming for `goal`. Keeps it, and says so, if it is within `limit`.
    #[inline(never)]
    fn place(&mut self, goal: Option<Sum>, limit: Sum) -> Result<bool, Error> {
        let (memory, trial) = (&mut self.memory, self.trial);
        let mut tables: Tables<'_> = trial.carve(&self.network, &mut *memory.trial.0);
        let buffers = ToPlace {
            holdings: tables.holdings.shared(),
            slots: tables.slots.shared(),
            align: self.network.align,
        };
        let placed = place_list(
            &buffers,
            self.effort,
            goal.map(Sum::wide),
            memory.placement.0,
        )?;
        let (peak, max_live) = (Sum::new(placed.peak()), Sum::new(placed.max_live()));
        if peak > limit {
            return Ok(false);
        }
        for (buffer, offset) in numbered(placed.offsets()) {
            let keep = |slot: &mut Slot| slot.offset = Sum::new(offset);
            tables.slots.update(buffer, keep);
        }
        copy(memory.trial.0, memory.best.0);
        self.best = Summary {
            peak,
            max_live,
            ..trial
        };
        Ok(true)
    }
}

impl Summary {
    pub(super) fn carve<'a, T: Int, W: Words<'a>>(
        &self,
        network: &Network<'_, T>,
        mut words: W,
    ) -> Tables<'a, W> {
        let holdings = network.scratch_holding(network.graph.layers().len());
        Tables::carve(&mut words, holdings, self.steps, self.buffers)
    }
}
