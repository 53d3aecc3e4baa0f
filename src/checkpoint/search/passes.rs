//! Passes through the cuts, each wider than the last, and the way back to the plan that one found.

use super::frontiers::{Frontiers, State, Survivor, Work};
use super::moves::each_move_to;
use super::relaxation::Relaxation;
use super::steps::{Mark, Steps};
use super::{Back, Cut, DEFAULT_TRADE_OFFS};
use crate::num::Sum;
use crate::storage::Records;

/// Each pass is 2^2 times as wide as the one before.
const GROWTH_BITS: u32 = 2;
/// For each trade-off allowed, the passes look at about 2^13 moves and states in all.
const WORK_BITS: u32 = 13;
/// Up to this many steps, a search may get all the work there is.
const SHORT_CHAIN: usize = 2048;
/// A better lower bound is worth its time if the bounds are further apart than one part in 2^8.
const GAP_BITS: u32 = 8;
/// The pass that prunes nothing may thin only if its moves times its width are at most this.
const MOST_UNPRUNED_WORK: u32 = 1 << 28;

pub(super) struct Search<'a, 'n, S> {
    steps: &'n S,
    needs: Records<'n, Sum>,
    frontiers: Frontiers<'a>,
    /// The recompute of the plan that the cuts are marked with, if they are.
    best: Option<Sum>,
    lower: Sum,
}

impl<'a, 'n, S: Steps> Search<'a, 'n, S> {
    #[inline(always)]
    pub(super) fn new(
        steps: &'n S,
        budget: Sum,
        needs: Records<'n, Sum>,
        back: Back<'a>,
        best: Option<Sum>,
    ) -> Self {
        Self {
            steps,
            needs,
            best,
            lower: Sum::zero(),
            frontiers: Frontiers {
                cuts: back.cuts,
                states: back.states,
                relaxation: Relaxation::new(back.outlooks, back.prices),
                budget,
                width: 1,
                cutoff: Sum::new(u64::MAX),
                forgotten: Sum::zero(),
                survivor: Survivor::Promising,
                work: Work::zero(),
                cut: 0,
                first: 0,
                end: 0,
            },
        }
    }

    pub(super) fn into_cuts(self) -> Records<'a, Cut> {
        self.frontiers.cuts.into_shared()
    }

    /// Improves on the best plan, and returns a lower bound on the recompute of all that fit.
    #[inline(always)]
    pub(super) fn run(&mut self, most_width: usize) -> Sum {
        self.run_pruned(most_width);
        if S::MATCHES_AREA_RULE && self.best != Some(self.lower) {
            let is_affordable = self.is_affordable(most_width);
            let frontiers = &mut self.frontiers;
            (frontiers.width, frontiers.survivor) = (most_width, Survivor::Broadest);
            frontiers.cutoff = Sum::new(u64::MAX);
            let most_work = Work::of(if is_affordable { u32::MAX } else { 0 });
            if (is_affordable || self.needs.len() <= SHORT_CHAIN) && self.fill_cuts(most_work) {
                self.trace_best();
            }
        }
        self.lower
    }

    /// Whether a pass of this width that prunes nothing would take little enough work.
    #[inline(never)]
    fn is_affordable(&self, width: usize) -> bool {
        let mut left = Some(MOST_UNPRUNED_WORK);
        let width = u32::try_from(width).unwrap_or(u32::MAX);
        for cut in 1..self.needs.len() {
            each_move_to(self.steps, (0, cut), self.frontiers.budget, &mut |_| {
                left = left.and_then(|left| left.checked_sub(width));
                left.is_some()
            });
        }
        left.is_some()
    }

    #[inline(always)]
    fn run_pruned(&mut self, most_width: usize) {
        let (steps, needs, budget) = (self.steps, self.needs, self.frontiers.budget);
        (self.frontiers.relaxation).use_one_price(steps, needs, budget);
        let most_work = self.most_work(most_width);
        loop {
            let work_before = self.frontiers.work;
            if self.set_cutoff() || !self.fill_cuts(most_work) {
                return;
            }
            self.trace_best();
            let best = self.best.unwrap_or_default();
            let is_far = best - self.lower > self.lower.shifted_down(GAP_BITS);
            let frontiers = &mut self.frontiers;
            // Width 1 says little of the next pass, since it may have had no plan to prune with.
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
                _ => return,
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
        let can_prove = sizes < Sum::of(most_width);
        // With less work, the area rule would often win on chains too long for its own pass.
        let gets_most = (can_prove || S::MATCHES_AREA_RULE) && self.needs.len() <= SHORT_CHAIN;
        let trade_offs = if gets_most { MOST } else { most_width as u64 };
        Work::new(trade_offs.clamp(DEFAULT_TRADE_OFFS as u64, MOST) << WORK_BITS)
    }

    /// Rules out all that cannot beat the best plan. Returns whether that is everything.
    #[inline(never)]
    fn set_cutoff(&mut self) -> bool {
        let relaxation = &self.frontiers.relaxation;
        let estimate = relaxation.estimate(0, self.frontiers.budget, Sum::zero());
        self.lower = self.lower.max(relaxation.least_cost(estimate));
        if let Some(best) = self.best {
            self.frontiers.cutoff = relaxation.scaled(best - Sum::one());
        }
        self.best == Some(self.lower)
    }

    /// Builds the frontier of every cut but the last. A pass wider than 1 gives up, and returns
    /// false, once it runs out of work or of room for states. Work does not stop one that has
    /// neither pruned nor thinned, since that is on its way to a proof.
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
            let is_exhaustive =
                frontiers.survivor == Survivor::Broadest && !frontiers.forgotten.is_zero();
            let is_spent = frontiers.work > most_work && !is_exhaustive;
            if (is_spent || free / 2 < frontiers.width) && frontiers.width > 1 {
                return false;
            }
            let later = self.needs.read(cut);
            each_move_to(steps, (oldest, cut), budget, &mut |by| {
                let need = by.need.max(by.added + later);
                if need <= budget {
                    frontiers.extend(by, budget - need);
                    if S::MATCHES_AREA_RULE && frontiers.survivor == Survivor::Broadest {
                        frontiers.thin_by_area();
                    } else {
                        frontiers.thin();
                    }
                }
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
    /// With no plan to beat, a pass always finds one, since each of its states can finish.
    #[inline(never)]
    fn trace_best(&mut self) {
        let mut cut = self.needs.len();
        let mut arrival = self.cheapest_arrival(cut, None);
        let found = arrival.as_ref().map(|arrival| arrival.cost);
        let is_better = found.is_some_and(|found| self.best.is_none_or(|best| found < best));
        let least = if is_better { found } else { self.best };
        let forgotten = (self.frontiers.relaxation).least_cost(self.frontiers.forgotten);
        self.lower = self.lower.max(forgotten.min(least.unwrap_or_default()));
        if !is_better || self.frontiers.survivor == Survivor::Ideal {
            return;
        }
        self.best = found;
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

/// A state, the bounds of a move from it, and the cost after that move.
struct Arrival {
    from: State,
    cost: Sum,
    start: usize,
    stretch_end: usize,
}
