//! A proof, without sorting, that intervals hold each element once.
//!
//! If only 0 and the greatest end are boundaries of an odd number of intervals, a chain of
//! intervals joins the two and covers all between. If their lengths leave nothing over, it does so
//! once.

use super::coverage::Survey;
use super::mapping::{Lists, visit_intervals};
use crate::num::Num;
use crate::{Int, Word};

/// False if the surveyed lists are faulty, or if `words` has no bit for each possible boundary.
#[inline(never)]
pub(super) fn proves_exact_cover<T: Int>(
    survey: &Survey<T>,
    lists: &dyn Lists<T>,
    words: &mut [Word],
) -> bool {
    // Every boundary of a sound mapping is a sum of lengths, and so has their trailing zeros.
    let shift = survey.len_bits.wide().trailing_zeros();
    let last_word = survey.greatest_end.shifted_down(shift).shifted_down(5);
    let Some(parities) = words.get_mut(..last_word.saturating_index().saturating_add(1)) else {
        return false;
    };
    parities.fill(Word::ZERO);
    let mut toggle = |boundary: Num<T>| {
        let bit = boundary.shifted_down(shift);
        if let Some(Word(word)) = parities.get_mut(bit.shifted_down(5).index()) {
            *word ^= 1u32.wrapping_shl(bit.wide() as u32);
        }
    };
    toggle(Num::zero());
    toggle(survey.greatest_end);
    let (mut covered, mut starts) = (0u64, Num::zero());
    visit_intervals(lists, |_, interval| {
        let (start, end) = interval.ends();
        toggle(start);
        toggle(end);
        starts = starts | start;
        let len = (end - start).wide();
        covered = if T::PLAN_BITS <= 32 {
            covered.wrapping_add(len)
        } else {
            covered.saturating_add(len)
        };
    });
    // A saturated sum cannot pass: `u64::MAX` is a boundary only at shift 0, which no arena can
    // hold.
    covered == survey.greatest_end.wide()
        && starts.wide().trailing_zeros() >= shift
        && parities.iter().fold(0, |odd, word| odd | word.0) == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Argument, Interval};

    fn proves<T: Int, const N: usize>(bounds: [(T, T); N]) -> bool {
        let lists = bounds.map(|(start, end)| Interval::new(start, end));
        let survey = Survey::new(&lists, Argument::Mapping).unwrap();
        proves_exact_cover(&survey, &lists, &mut [Word(7); 2])
    }

    /// A refusal only costs a sort, so no test of results would notice one.
    #[test]
    fn sound_lists_are_proven_while_they_fit() {
        assert!(proves([(64u32, 1008), (0, 16), (16, 64)]));
        assert!(proves([(64u64, 1008), (0, 64)]));
        assert!(!proves([(16u32, 1024), (0, 16)]));
    }

    #[test]
    fn faults_that_leave_the_parities_even_are_not_proven() {
        assert!(!proves([(0u8, 2), (0, 2), (0, 2), (2, 4)]));
        assert!(!proves([(0u8, 2), (3, 5), (4, 6)]));
        assert!(!proves([(0u64, 1 << 63); 3]));
    }
}
