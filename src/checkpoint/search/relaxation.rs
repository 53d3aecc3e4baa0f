//! Lower bounds on recompute, from putting a price on bytes in place of a limit.
//!
//! Let `room` be the bytes of the budget that are free at a cut. At any price, the rest of a plan
//! that fits costs at least `outlook − price × room`. The cut's *outlook* is the least value of
//! `cost + price × bytes needed` over all ways to go on, whether they fit or not.
//!
//! One price suits a loose budget, which only the end of the chain comes near. Under a tight one a
//! byte held early is dearer, since it shortens every later stretch. That takes a range of prices.
//! So does a network of like layers, where many plans tie at one price and only some end on budget.

use super::moves::each_move_to;
use super::steps::Steps;
use super::units::{Units, VALUE_BITS, bits};
use crate::num::Sum;
use crate::storage::{Records, RecordsMut};

/// The number of prices in a range, and how many of them are below the single price.
pub(super) const RANGE: usize = 24;
const BELOW: usize = 8;
/// The highest price of a range is under 2^5 times the single one.
const RANGE_BITS: u32 = 5;
/// A budget that holds over about 2^11 average steps allows too many moves to visit them all. Only
/// those among the last steps are then visited, since no earlier one comes near such a budget.
const STRETCH_BITS: u32 = 11;
const LAST_STEPS: usize = 1024;
/// Whatever the budget, no more moves than this are visited.
const MOST_MOVES: u32 = 1 << 25;
/// Costs lose 3 bits at a time, at most this often. By then one unit of bytes can outweigh them all.
const COARSENINGS: u32 = 14;

pub(super) struct Relaxation<'a> {
    /// For each cut but the last, a row with its outlook at each price.
    table: RecordsMut<'a, Sum>,
    row_len: usize,
    single: Sum,
    /// The rising prices of a range, or nothing if the table has no room for one.
    range: RecordsMut<'a, Sum>,
    /// Outlooks and estimates are in these.
    pub(super) units: Units,
}

/// The rest of a plan: its cost plus its priced bytes, and those bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rest {
    value: Sum,
    bytes: Sum,
}

impl<'a> Relaxation<'a> {
    pub(super) fn new(table: RecordsMut<'a, Sum>, range: RecordsMut<'a, Sum>) -> Self {
        Self {
            table,
            row_len: 1,
            single: Sum::zero(),
            range,
            units: Units::default(),
        }
    }

    /// Sets the outlooks at the one price that gives the greatest bound, which is the lowest at
    /// which the best way on from the first cut fits.
    #[inline(never)]
    pub(super) fn use_one_price<S: Steps>(
        &mut self,
        steps: &S,
        needs: Records<'_, Sum>,
        budget: Sum,
    ) {
        let total_cost = (0..needs.len()).fold(Sum::zero(), |total, position| {
            total + steps.step(position).cost
        });
        self.units = Units::new(total_cost, steps.most_bytes());
        let budget = self.units.bytes(budget);
        let price_bits =
            (VALUE_BITS - RANGE_BITS).wrapping_sub(bits(self.units.bytes(steps.most_bytes())));
        let (mut low, mut high) = (Sum::zero(), Sum::new(1u64.wrapping_shl(price_bits)));
        // If even the highest price is too low, costs have to count for less.
        for _ in 0..COARSENINGS {
            if self.find_outlooks(steps, needs, high, 0) <= budget {
                break;
            }
            self.units.coarsen_costs(3);
        }
        while high - low > tolerance(low, needs.len()) {
            let middle = (low + high).shifted_down(1);
            let fits = self.find_outlooks(steps, needs, middle, 0) <= budget;
            *(if fits { &mut high } else { &mut low }) = middle;
        }
        self.find_outlooks(steps, needs, high, 0);
        self.single = high;
    }

    /// Returns the bytes that the best way on from the first cut needs. They are those of the last
    /// step, so a stretch can have any length and one pass is enough. In a range, it only raises the
    /// outlooks that `column` has.
    #[inline(never)]
    fn find_outlooks<S: Steps>(
        &mut self,
        steps: &S,
        needs: Records<'_, Sum>,
        price: Sum,
        column: usize,
    ) -> Sum {
        let units = self.units;
        let holding = |rest: Rest, bytes: Sum| Rest {
            value: rest.value + price * units.bytes(bytes),
            bytes: rest.bytes + units.bytes(bytes),
        };
        // The best rest from a cut, if the step before is stored and if it is recomputed.
        let (mut after_stored, mut after_recomputed) = (Rest::default(), None::<Rest>);
        for position in (0..needs.len()).rev() {
            let step = steps.step(position);
            let own = after_recomputed.map_or(step.peak, |_| step.inner);
            let stored = holding(after_stored, own);
            after_stored = holding(stored, step.entry);
            let mut best = holding(stored, step.entry_after_stretch);
            if let Some(mut recomputed) = after_recomputed {
                recomputed.value += self.units.cost(step.cost);
                after_stored = after_stored.min(holding(recomputed, step.input));
                best = best.min(recomputed);
            }
            after_recomputed = Some(best);
            // The greatest need may come before the last step.
            after_stored = after_stored.max(holding(Rest::default(), needs.read(position)));
            let entry = self.row(position).wrapping_add(column);
            if self.row_len > 1 {
                after_stored.value = after_stored.value.max(self.table.read(entry));
            }
            self.table.write(entry, after_stored.value);
        }
        after_stored.bytes
    }

    /// Replaces the one price by a range around it, if the table has room for that.
    #[inline(always)]
    pub(super) fn use_range<S: Steps>(&mut self, steps: &S, needs: Records<'_, Sum>, budget: Sum) {
        if self.row_len >= self.range.len() {
            return;
        }
        self.set_range(needs.len());
        let mean_bytes = steps.most_bytes().shifted_down(bits(Sum::of(needs.len())));
        let is_loose = budget.shifted_down(STRETCH_BITS) > mean_bytes;
        let first = needs
            .len()
            .saturating_sub(if is_loose { LAST_STEPS } else { usize::MAX });
        let first = self.follow_moves(steps, needs, budget, first);
        self.table.between(0, self.row(first)).fill(Sum::zero());
        if first > 0 {
            for column in 0..RANGE {
                self.find_outlooks(steps, needs, self.range.read(column), column);
            }
        }
    }

    #[inline(never)]
    fn set_range(&mut self, steps: usize) {
        // Steps that tie are worth recomputing at the single price, and are not just below it. With
        // both, the estimate is lowest where the later ones can still make up the budget either way.
        let mut lower = self.single.saturating_sub(tolerance(self.single, steps));
        for column in (0..BELOW).rev() {
            self.range.write(column, lower);
            lower -= lower.shifted_down(2) - lower.shifted_down(4);
        }
        let mut higher = self.single;
        for column in BELOW..RANGE {
            self.range.write(column, higher);
            higher += higher.shifted_down(2);
        }
        self.row_len = RANGE;
    }

    /// Sets the range's outlooks from the last cut back to `first`, or until it has seen too many
    /// moves. Returns the cut that it reached.
    ///
    /// A move is only possible where the room is at least its need. So its outlook at one price,
    /// plus that need at the difference in price, is also an outlook at a higher price.
    #[inline(never)]
    fn follow_moves<S: Steps>(
        &mut self,
        steps: &S,
        needs: Records<'_, Sum>,
        budget: Sum,
        first: usize,
    ) -> usize {
        self.table.fill(Sum::new(u64::MAX));
        let mut moves_left = MOST_MOVES;
        for last in (first..needs.len()).rev() {
            let cut = last.wrapping_add(1);
            if moves_left == 0 {
                return cut;
            }
            // The last cut has neither a need nor outlooks, which reads as 0.
            let later = needs.get(cut).unwrap_or_default();
            each_move_to(steps, (first, cut), budget, &mut |by| {
                let (from, to) = (self.row(by.start), self.row(cut));
                let (cost, need) = (self.units.cost(by.cost), by.need.max(by.added + later));
                let (need, added) = (self.units.bytes(need), self.units.bytes(by.added));
                moves_left = moves_left.saturating_sub(1);
                // The most by which an outlook so far exceeds the priced need.
                let mut excess = cost;
                for column in 0..RANGE {
                    let price = self.range.read(column);
                    let after = self.table.get(to.wrapping_add(column)).unwrap_or_default();
                    excess =
                        excess.max((cost + after + price * added).saturating_sub(price * need));
                    self.table.update(from.wrapping_add(column), |outlook| {
                        *outlook = (excess + price * need).min(*outlook);
                    });
                }
                true
            });
        }
        first
    }

    #[inline]
    fn row(&self, cut: usize) -> usize {
        cut.wrapping_mul(self.row_len)
    }

    /// A lower bound on the recompute of any plan that fits, and that has reached `cut` at
    /// this `cost` and with this much `room`.
    #[inline(never)]
    pub(super) fn estimate(&self, cut: usize, room: Sum, cost: Sum) -> Sum {
        let (row, room) = (self.row(cut), self.units.bytes(room));
        let outlook = |column: usize| self.table.read(row.wrapping_add(column));
        let allowed = |column: usize| self.range.read(column) * room;
        // The bound rises and then falls with the price.
        let (mut low, mut high) = (0, self.row_len.wrapping_sub(1));
        while low < high {
            let middle = low.wrapping_add(high) / 2;
            let next = middle.wrapping_add(1);
            if outlook(next) + allowed(middle) >= outlook(middle) + allowed(next) {
                low = next;
            } else {
                high = middle;
            }
        }
        let allowed = if self.row_len == 1 {
            self.single * room
        } else {
            allowed(low)
        };
        self.units.cost(cost) + outlook(low).saturating_sub(allowed)
    }
}

/// How closely a price is found. An error in it adds up over the steps.
#[inline(never)]
fn tolerance(price: Sum, steps: usize) -> Sum {
    price
        .shifted_down(bits(Sum::of(steps)).wrapping_add(4))
        .max(Sum::one())
}
