//! Passes through the cuts, each wider than the last, and the way back to the plan that one found.

use super::cut::Cut;
use super::frontiers::{Frontiers, State, Survivor, Work};
use super::moves::each_move_to;
use super::steps::{Mark, Steps};
use super::units::bits;
use crate::num::Sum;
use crate::storage::Records;

pub(crate) const DEFAULT_TRADE_OFFS: usize = 4096;

/// Each pass is 2^2 times as wide as the one before.
const GROWTH_BITS: u32 = 2;
/// For each trade-off allowed, the passes look at about 2^13 moves and states in all.
const WORK_BITS: u32 = 13;
/// Up to this many steps, a search that is sure to end in a proof gets all the work there is.
const SHORT_CHAIN: usize = 2048;
/// A better lower bound is worth its time if the bounds are further apart than one part in 2^8.
const GAP_BITS: u32 = 8;
/// The first pass improves most on the greedy plan, so it may take this much work at any limit.
const FIRST_PASS_WORK: u64 = 1 << 27;
/// It looks at stretches of this many steps however little work is left.
const SHORT_STRETCH: usize = 16;

pub(super) struct Search<'a, 'n, S> {
    steps: &'n S,
    needs: Records<'n, Sum>,
    frontiers: Frontiers<'a>,
    /// The recompute of the plan that the cuts are marked with.
    best: Sum,
    lower: Sum,
}

impl<'a, 'n, S: Steps> Search<'a, 'n, S> {
    #[inline(always)]
    pub(super) fn new(
        steps: &'n S,
        needs: Records<'n, Sum>,
        frontiers: Frontiers<'a>,
        best: Sum,
    ) -> Self {
        Self {
            steps,
            needs,
            frontiers,
            best,
            lower: Sum::zero(),
        }
    }

    pub(super) fn into_cuts(self) -> Records<'a, Cut> {
        self.frontiers.cuts.into_shared()
    }

    /// Improves on the best plan, and returns a lower bound on the recompute of all that fit.
    #[inline(always)]
    pub(super) fn run(&mut self, most_width: usize) -> Sum {
        let (steps, needs, budget) = (self.steps, self.needs, self.frontiers.budget);
        (self.frontiers.relaxation).use_one_price(steps, needs, budget);
        let most_work = self.most_work(most_width);
        loop {
            let work_before = self.frontiers.work;
            if self.set_cutoff() || !self.fill_cuts(most_work) {
                return self.lower;
            }
            self.trace_best();
            let is_far = self.best - self.lower > self.lower.shifted_down(GAP_BITS);
            let frontiers = &mut self.frontiers;
            // Width 1 says little of the next pass, since it had a poor plan to prune with.
            let has_time = frontiers.width == 1
                || frontiers.work - work_before
                    <= most_work
                        .saturating_sub(frontiers.work)
                        .shifted_down(GROWTH_BITS);
            if frontiers.survivor == Survivor::Promising && frontiers.width < most_width && has_time
            {
                frontiers.width =
                    (frontiers.width.saturating_mul(1 << GROWTH_BITS)).min(most_width);
                if is_far {
                    frontiers.relaxation.use_range(steps, needs, budget);
                }
                continue;
            }
            frontiers.work = Work::zero();
            frontiers.survivor = match frontiers.survivor {
                Survivor::Promising if is_far => Survivor::Leanest,
                // Where a few whole steps make the gap, no price closes it, but this pass does.
                Survivor::Leanest if is_far => Survivor::Ideal,
                _ => return self.lower,
            };
        }
    }

    #[inline(never)]
    fn most_work(&self, most_width: usize) -> Work {
        const MOST: u64 = 1 << (30 - WORK_BITS);
        // Bytes held are multiples of a common power of two, which limits a frontier's size.
        let bytes = (0..self.needs.len()).fold(Sum::zero(), |bytes, position| {
            let step = self.steps.step(position);
            bytes | step.input | step.inner
        });
        let sizes = (self.frontiers.budget).shifted_down(bytes.wide().trailing_zeros());
        let can_prove = sizes < Sum::of(most_width) && self.needs.len() <= SHORT_CHAIN;
        let trade_offs = if can_prove { MOST } else { most_width as u64 };
        Work::new(trade_offs.clamp(DEFAULT_TRADE_OFFS as u64, MOST) << WORK_BITS)
    }

    /// Rules out all that cannot beat the best plan. Returns whether that is everything.
    #[inline(never)]
    fn set_cutoff(&mut self) -> bool {
        let relaxation = &self.frontiers.relaxation;
        let estimate = relaxation.estimate(0, self.frontiers.budget, Sum::zero());
        self.lower = self.lower.max(relaxation.units.least_cost(estimate));
        self.frontiers.cutoff = relaxation.units.cost(self.best.saturating_sub(Sum::one()));
        self.best == self.lower
    }

    /// Builds the frontier of every cut but the last. A pass wider than 1 gives up, and returns
    /// false, once it runs out of work or of room for states.
    #[inline(never)]
    fn fill_cuts(&mut self, most_work: Work) -> bool {
        let (steps, frontiers) = (self.steps, &mut self.frontiers);
        let budget = frontiers.budget;
        frontiers.states.write(0, State::default());
        (frontiers.cut, frontiers.end, frontiers.forgotten) = (0, 1, Sum::new(u64::MAX));
        frontiers.close();
        // No stretch that starts before `oldest` is of use, and `since` is the cost from there on.
        let (mut oldest, mut since) = (0usize, Sum::zero());
        for cut in 1..self.needs.len() {
            let free = frontiers.states.len().wrapping_sub(frontiers.end);
            if frontiers.width == 1 {
                let longest = longest_stretch(frontiers.work, self.needs.len().wrapping_sub(cut));
                while cut.wrapping_sub(oldest) > longest {
                    (oldest, since) = (oldest.wrapping_add(1), since - steps.step(oldest).cost);
                    frontiers.forgotten = Sum::zero();
                }
            } else if frontiers.work > most_work || free / 2 < frontiers.width {
                return false;
            }
            let later = self.needs.read(cut);
            each_move_to(steps, (oldest, cut), budget, &mut |by| {
                let need = by.need.max(by.added + later);
                if need <= budget {
                    frontiers.extend(by, budget - need);
                    frontiers.thin();
                }
                frontiers.work += Work::one();
                true
            });
            frontiers.close();

            // A stretch that has come this far does no better than one that starts here for free.
            since += steps.step(cut.wrapping_sub(1)).cost;
            let free = steps.step(cut).input;
            while oldest < cut {
                let first = steps.step(oldest);
                if frontiers.of(oldest).iter().any(|state| {
                    let room = (budget - state.held).saturating_sub(first.input).wide();
                    let room = Sum::new(room.saturating_add(free.wide()));
                    frontiers.relaxation.estimate(cut, room, state.cost + since) <= frontiers.cutoff
                }) {
                    break;
                }
                (oldest, since) = (oldest.wrapping_add(1), since - first.cost);
            }
        }
        true
    }

    /// Takes the lower bound that the pass has proved, and its plan if that is the best so far.
    #[inline(never)]
    fn trace_best(&mut self) {
        let mut cut = self.needs.len();
        let mut arrival = self.cheapest_arrival(cut, None);
        let least = arrival
            .as_ref()
            .map_or(self.best, |found| found.cost.min(self.best));
        let forgotten = (self.frontiers.relaxation.units).least_cost(self.frontiers.forgotten);
        self.lower = self.lower.max(forgotten.min(least));
        if least == self.best || self.frontiers.survivor == Survivor::Ideal {
            return;
        }
        self.best = least;
        while let Some(Arrival {
            from,
            start,
            stretch_end,
            ..
        }) = arrival
        {
            for position in start..cut {
                let mark = if position >= stretch_end {
                    Mark::Stored
                } else if position == start {
                    Mark::StartsStretch
                } else {
                    Mark::ContinuesStretch
                };
                (self.frontiers.cuts)
                    .update(position, |cut| *cut = Cut::new(cut.states_end(), mark));
            }
            if start == 0 {
                break;
            }
            (cut, arrival) = (start, self.cheapest_arrival(start, Some(&from)));
        }
    }

    /// A move to `cut` from a state of this pass: one that is as good as `target` if that is given,
    /// and otherwise the cheapest. So no state has to remember where it came from.
    #[inline(never)]
    fn cheapest_arrival(&self, cut: usize, target: Option<&State>) -> Option<Arrival> {
        let (budget, mut cheapest) = (self.frontiers.budget, None::<Arrival>);
        each_move_to(self.steps, (0, cut), budget, &mut |by| {
            let states = self.frontiers.of(by.start);
            let fitting = states.partition_point(|state| {
                by.need <= budget - state.held
                    && target.is_none_or(|target| state.held + by.added <= target.held)
            });
            // The last that fits is the cheapest. If none does, there is nothing to get.
            let Some(from) = states.get(fitting.wrapping_sub(1)) else {
                return true;
            };
            let (cost, start, stretch_end) = (from.cost + by.cost, by.start, by.stretch_end);
            if cheapest.as_ref().is_none_or(|least| cost < least.cost) {
                cheapest = Some(Arrival {
                    from,
                    cost,
                    start,
                    stretch_end,
                });
            }
            target.is_none_or(|target| cost > target.cost)
        });
        cheapest
    }
}

/// The first pass shares its work among the cuts, by leaving out the longest stretches.
fn longest_stretch(work: Work, cuts_left: usize) -> usize {
    let work_left = Work::new(FIRST_PASS_WORK)
        .saturating_sub(work)
        .shifted_down(2);
    work_left
        .shifted_down(bits(Sum::of(cuts_left)))
        .index()
        .max(SHORT_STRETCH)
}

/// A state, the bounds of a move from it, and the cost after that move.
struct Arrival {
    from: State,
    cost: Sum,
    start: usize,
    stretch_end: usize,
}
