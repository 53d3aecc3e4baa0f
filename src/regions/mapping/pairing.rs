//! A proof, without sorting, that intervals of any lengths are a partition.
//!
//! Suppose that one interval starts at 0, and that each ends where another starts or where the
//! tensor does. Then a chain of them covers the tensor. If their lengths leave nothing over, it does
//! so once.
//!
//! Ends are looked up among the starts in a table with one start per slot. Starts that lose their
//! slot, and ends that find no start, go on to another round with another hash.

use super::lists::{IntervalLists, visit_intervals};
use crate::int::IntWidth;
use crate::num::Num;
use crate::storage::{RecordsMut, arena_layout};
use crate::{Int, Word};

arena_layout! {
    /// It is no larger than what sorting the intervals takes.
    struct Memory<T>(intervals: usize) {
        starts: [Num<T>; intervals],
        ends: [Num<T>; intervals],
        slots: [Num<T>; intervals.saturating_add((intervals / 2).saturating_mul(3))],
    }
}

/// A round after the second leaves about a tenth of its intervals, unless they defeat the hash.
const MOST_ROUNDS: u32 = 16;
const SLOTS_PER_START: usize = 8;
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// False if the lists are faulty, and seldom otherwise. None may end past `elements`.
#[inline(never)]
pub(super) fn proves_partition<T: Int>(
    lists: &dyn IntervalLists<T>,
    intervals: usize,
    elements: Num<T>,
    mut words: &mut [Word],
) -> bool {
    debug_assert!(Memory::<T>::words(intervals) <= words.len());
    let Memory {
        mut starts,
        mut ends,
        mut slots,
    } = Memory::<T>::carve(&mut words, intervals);
    let (mut listed, mut room, mut is_too_long) = (0usize, elements, false);
    visit_intervals(lists, |_, start, end| {
        // The start of the tensor stands in for its end, which leaves 0 to mark a free slot.
        starts.write(listed, if start.is_zero() { elements } else { start });
        ends.write(listed, end);
        is_too_long |= end - start > room;
        (listed, room) = (listed.wrapping_add(1), room.wrapping_sub(end - start));
    });

    // The first round keeps neighbours together, which is kind to caches.
    let (mut factor, mut greatest) = (Num::<T>::one(), elements);
    for _ in 0..MOST_ROUNDS {
        if is_too_long || starts.len() == 0 || ends.len() == 0 {
            break;
        }
        let most_slots = slots
            .len()
            .min(starts.len().saturating_mul(SLOTS_PER_START));
        let Some(shift) = (0..T::PlanLane::PLAN_BITS)
            .find(|&shift| greatest.shifted_down(shift).saturating_index() < most_slots)
        else {
            break;
        };
        let slot_of = |value: Num<T>| value.wrapping_mul(factor).shifted_down(shift).index();
        let mut table = slots.between(0, greatest.shifted_down(shift).index().wrapping_add(1));
        table.fill(Num::zero());
        keep_some(&mut starts, |start| {
            let slot = slot_of(start);
            let ousted = table.read(slot);
            table.write(slot, start);
            (ousted, !ousted.is_zero())
        });
        keep_some(&mut ends, |end| (end, table.read(slot_of(end)) != end));
        (factor, greatest) = (
            factor.wrapping_mul(Num::new(GOLDEN_RATIO)),
            Num::new(u64::MAX),
        );
    }
    !is_too_long && ends.len() == 0
}

/// Replaces each value with the one that `step` gives, or drops it, with no branch to mispredict.
#[inline(always)]
fn keep_some<T: Int>(
    values: &mut RecordsMut<'_, Num<T>>,
    mut step: impl FnMut(Num<T>) -> (Num<T>, bool),
) {
    let mut kept = 0usize;
    for position in 0..values.len() {
        let (value, is_kept) = step(values.read(position));
        values.write(kept, value);
        kept = kept.wrapping_add(is_kept.into());
    }
    *values = values.take(kept);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Interval;

    fn proves<T: Int>(lists: &[Interval<T>]) -> bool {
        let elements = lists.iter().map(|interval| interval.end).max().unwrap();
        proves_partition(&lists, lists.len(), Num::of(elements), &mut [Word(7); 9000])
    }

    /// A refusal only costs a sort, so no test of results would notice one.
    #[test]
    fn sound_lists_are_proven_however_uneven() {
        for last in [1_000_000, u32::MAX] {
            let bound = |at: u32| if at == 1000 { last } else { at * at };
            let lists: [_; 1000] = core::array::from_fn(|at| {
                let at = at as u32 * 7 % 1000;
                Interval::new(bound(at), bound(at + 1))
            });
            assert!(proves(&lists));
            assert!(proves(&lists.map(|list| list.cast::<u64>().unwrap())));
        }
        assert!(proves(&[5..u64::MAX, 0..5].map(Interval::from)));
    }

    #[test]
    fn chains_with_something_over_are_not_proven() {
        assert!(!proves(&[0u8..2, 0..2, 0..2, 2..4].map(Interval::from)));
        assert!(!proves(&[0u8..2, 3..5, 4..6].map(Interval::from)));
        assert!(!proves(&[1u8..2, 1..2, 2..6].map(Interval::from)));
        assert!(!proves(&[Interval::new(0u64, 1 << 63); 3]));
    }
}
