//! For each cut, the trade-offs between bytes held and cost that no other beats on both.

use super::cut::Cut;
use super::moves::Move;
use super::relaxation::Relaxation;
use crate::num::{Num, Sum};
use crate::storage::{Records, RecordsMut, record};

record! {
    /// One way to reach a cut.
    pub(super) struct State { held: Sum, cost: Sum }
}

/// A count of moves and states looked at. It has the same width on every target.
pub(super) type Work = Num<u32>;

/// Which of several close states is kept where a cut has too many.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Survivor {
    /// The one with the lowest estimate.
    Promising,
    /// The one that holds least, which does well where the estimates mislead.
    Leanest,
    /// One that is as good as each. It may belong to no plan, so it gives only a lower bound.
    Ideal,
}

pub(super) struct Frontiers<'a> {
    pub(super) cuts: RecordsMut<'a, Cut>,
    /// The states of cut 0, then of cut 1, and so on. Within a cut, `held` rises and `cost` falls.
    /// The cut being built has room for twice the width.
    pub(super) states: RecordsMut<'a, State>,
    pub(super) relaxation: Relaxation<'a>,
    pub(super) budget: Sum,
    /// The most states that a cut keeps.
    pub(super) width: usize,
    /// A state whose estimate is above this cannot lead to a better plan.
    pub(super) cutoff: Sum,
    /// The lowest estimate of a state that was dropped for lack of room.
    pub(super) forgotten: Sum,
    pub(super) survivor: Survivor,
    /// The moves and states looked at so far.
    pub(super) work: Work,
    /// The cut being built: its number, and where its states start and end.
    pub(super) cut: usize,
    pub(super) first: usize,
    pub(super) end: usize,
}

impl<'a> Frontiers<'a> {
    #[inline(always)]
    pub(super) fn new(
        cuts: RecordsMut<'a, Cut>,
        states: RecordsMut<'a, State>,
        relaxation: Relaxation<'a>,
        budget: Sum,
    ) -> Self {
        Self {
            cuts,
            states,
            relaxation,
            budget,
            width: 1,
            cutoff: Sum::zero(),
            forgotten: Sum::zero(),
            survivor: Survivor::Promising,
            work: Work::zero(),
            cut: 0,
            first: 0,
            end: 0,
        }
    }

    /// Where the states of a finished cut start and end.
    #[inline]
    fn bounds(&self, cut: usize) -> (usize, usize) {
        // No states come before those of cut 0.
        let before = self.cuts.get(cut.wrapping_sub(1)).unwrap_or_default();
        (before.states_end(), self.cuts.read(cut).states_end())
    }

    pub(super) fn of(&self, cut: usize) -> Records<'_, State> {
        let (first, end) = self.bounds(cut);
        self.states.shared().between(first, end)
    }

    /// Finishes the cut being built, and starts the next.
    #[inline(never)]
    pub(super) fn close(&mut self) {
        let end = self.end;
        (self.cuts).update(self.cut, |cut| *cut = Cut::new(end, cut.mark()));
        (self.cut, self.first) = (self.cut.wrapping_add(1), end);
    }

    #[inline]
    fn estimate(&self, state: State) -> Sum {
        self.relaxation
            .estimate(self.cut, self.budget - state.held, state.cost)
    }

    /// Makes a move from each state that holds at most `most_held`, and merges the results into the
    /// cut being built.
    #[inline(never)]
    pub(super) fn extend(&mut self, by: &Move, most_held: Sum) {
        let (sources, sources_end) = self.bounds(by.start);
        // The states so far move up, out of the way of the merge, once there is something to merge.
        let (mut filled, mut waiting, mut waiting_end) = (self.first, self.first, self.end);
        let mut has_moved = false;
        let mut cheapest = None;
        for source in sources..sources_end {
            let State { held, cost } = self.states.read(source);
            if held > most_held {
                break;
            }
            self.work += Work::one();
            let state = State {
                held: held + by.added,
                cost: cost + by.cost,
            };
            while waiting < waiting_end {
                let old = self.states.read(waiting);
                if (old.held, old.cost) > (state.held, state.cost) {
                    break;
                }
                self.keep_if_cheaper(old, &mut filled, &mut cheapest);
                waiting = waiting.wrapping_add(1);
            }
            if cheapest.is_some_and(|cost| cost <= state.cost) || self.estimate(state) > self.cutoff
            {
                continue;
            }
            if !has_moved {
                for position in waiting..waiting_end {
                    let old = self.states.read(position);
                    self.states.write(position.wrapping_add(self.width), old);
                }
                waiting = waiting.wrapping_add(self.width);
                waiting_end = waiting_end.wrapping_add(self.width);
                has_moved = true;
            }
            self.keep_if_cheaper(state, &mut filled, &mut cheapest);
        }
        if has_moved {
            for position in waiting..waiting_end {
                self.keep_if_cheaper(self.states.read(position), &mut filled, &mut cheapest);
            }
            self.end = filled;
        }
        self.work += Work::of(filled.wrapping_sub(self.first));
    }

    #[inline(always)]
    fn keep_if_cheaper(&mut self, state: State, filled: &mut usize, cheapest: &mut Option<Sum>) {
        if cheapest.is_none_or(|cost| state.cost < cost) {
            self.states.write(*filled, state);
            (*filled, *cheapest) = (filled.wrapping_add(1), Some(state.cost));
        }
    }

    /// Brings the cut being built down to the width. It divides the range of bytes held into that
    /// many bands, and keeps one state in each.
    #[inline(never)]
    pub(super) fn thin(&mut self) {
        let len = self.end.wrapping_sub(self.first);
        if len <= self.width {
            return;
        }
        self.work += Work::of(len);
        let mut best = self.states.read(self.first);
        let lowest = best.held;
        let mut range = self.states.read(self.end.wrapping_sub(1)).held - lowest;
        // The bits of a distance from `lowest` that tell its band.
        let mut band_bits = Sum::new(u64::MAX);
        while range >= Sum::of(self.width) {
            (range, band_bits) = (range.shifted_down(1), band_bits.wrapping_add(band_bits));
        }
        let (mut filled, mut best_estimate) = (self.first, None);
        for position in self.first.wrapping_add(1)..self.end {
            let state = self.states.read(position);
            if !(((state.held - lowest) ^ (best.held - lowest)) & band_bits).is_zero() {
                (best, filled) = (state, filled.wrapping_add(1));
                best_estimate = None;
            } else if self.survivor == Survivor::Ideal {
                best.cost = state.cost;
            } else if self.survivor == Survivor::Leanest {
                self.forgotten = Sum::zero();
            } else {
                let own = self.estimate(state);
                let rival = best_estimate.unwrap_or_else(|| self.estimate(best));
                best_estimate = Some(own.min(rival));
                self.forgotten = self.forgotten.min(own.max(rival));
                if own <= rival {
                    best = state;
                }
            }
            self.states.write(filled, best);
        }
        self.end = filled.wrapping_add(1);
    }
}
