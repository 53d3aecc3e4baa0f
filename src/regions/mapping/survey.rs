//! Checking lists of intervals, with as little arena as their order allows.
//!
//! Intervals that ascend are checked as they are read. Others need an arena, where a proof in linear
//! time accepts a sound mapping, and a sort names the lowest element at fault.

use super::lists::{IntervalLists, Mapping, Partition, visit_intervals};
use super::tally::Tally;
use super::verdict::{Finding, Scan, Verdict, scan_in_order};
use super::{one_length, pairing};
use crate::num::Num;
use crate::regions::store::Table;
use crate::storage::{Records, RecordsMut, arena_layout, checked_len, merge_sort, record, reserve};
use crate::{Arena, Argument, Error, Int, Word};

record! {
    /// An interval, and the number of its list.
    pub(crate) struct Entry<T> { start, end, list }
}

arena_layout! {
    struct Sorting<T>(intervals: usize) {
        entries: [Entry<T>; intervals],
        spare: [Entry<T>; intervals / 2],
    }
}

/// What the lists show without an arena. Empty intervals do not count.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Survey<T: Int> {
    /// Which lists these are.
    argument: Argument,
    pub(crate) intervals: usize,
    /// The lists are checked against `0..elements`.
    pub(crate) elements: Num<T>,
    /// Every length, or-ed together.
    len_bits: Num<T>,
    finding: Finding<T>,
}

impl<T: Int> Survey<T> {
    /// The words that it takes to check so many intervals.
    #[inline]
    pub(crate) const fn arena_bound(intervals: usize) -> usize {
        Sorting::<T>::words(intervals)
    }

    /// With no `elements`, the tensor ends where the lists do.
    #[inline(always)]
    pub(crate) fn of_mapping(
        mapping: &(impl Mapping<T> + ?Sized),
        argument: Argument,
        elements: Option<Num<T>>,
    ) -> Result<Self, Error> {
        // A split can have more parts than could be visited.
        checked_len(Table::<T>::new(mapping.interval_list_count(), 0, false).words())?;
        match mapping.proven_partition()? {
            Some(partition) => Self::of_partition(partition, argument, elements),
            None => Self::of_lists(&mapping, argument, elements),
        }
    }

    fn of_partition(
        partition: Partition<T>,
        argument: Argument,
        elements: Option<Num<T>>,
    ) -> Result<Self, Error> {
        let elements = elements.unwrap_or(partition.elements);
        let mut finding = Finding::new(Verdict::Proven);
        if elements != partition.elements {
            let mut scan = Scan::new(elements, argument);
            scan.take(Num::zero(), partition.elements);
            finding = scan.finish();
        }
        Ok(Self {
            argument,
            intervals: partition.intervals,
            elements,
            len_bits: Num::zero(),
            finding,
        })
    }

    #[inline(always)]
    pub(crate) fn of_lists(
        lists: &dyn IntervalLists<T>,
        argument: Argument,
        elements: Option<Num<T>>,
    ) -> Result<Self, Error> {
        let Tally {
            intervals,
            greatest_end,
            len_bits,
            ..
        } = Tally::new(lists).checked(argument)?;
        let elements = elements.unwrap_or(greatest_end);
        let mut finding = scan_in_order(lists, elements, argument);
        let ends_early = greatest_end < elements && argument != Argument::Intervals;
        if finding.verdict == Verdict::Unchecked && (greatest_end > elements || ends_early) {
            finding.verdict = Verdict::Unnamed;
        }
        Ok(Self {
            argument,
            intervals,
            elements,
            len_bits,
            finding,
        })
    }

    /// Whether the check is sure to fail, so that a plan needs no room.
    #[inline(always)]
    pub(crate) fn is_faulty(&self) -> bool {
        !matches!(
            self.finding.verdict,
            Verdict::Proven | Verdict::Sound | Verdict::Unchecked
        )
    }

    /// Whether it takes an arena to learn more.
    #[inline(always)]
    pub(crate) fn is_open(&self) -> bool {
        matches!(self.finding.verdict, Verdict::Unchecked | Verdict::Unnamed)
    }

    /// The error, if the survey alone can name the lowest element at fault.
    #[inline(always)]
    pub(crate) fn named_fault(&self) -> Result<(), Error> {
        self.finding.named_fault(self.argument)
    }

    /// The words that a planner sets aside for the check. They do not depend on the order of sound
    /// intervals.
    pub(crate) fn arena_len(&self) -> usize {
        Self::arena_bound(match self.finding.verdict {
            Verdict::Sound | Verdict::Unchecked | Verdict::Unnamed => self.intervals,
            _ => 0,
        })
    }

    /// The length of every interval, if sound lists have just one.
    #[inline]
    pub(crate) fn common_len(&self) -> Option<Num<T>> {
        // No length is above `len_bits`, so only equal ones can add up to this.
        let total = self.len_bits.checked_mul(Num::of(self.intervals));
        (total == Some(self.elements)).then_some(self.len_bits)
    }

    /// Checks the lists, and only then takes the `needed` words of a planner, which are at least
    /// [`arena_len`](Self::arena_len). `IS_MAPPING` spares a single tile the code of the proofs.
    #[inline(always)]
    pub(crate) fn check_and_reserve<'w, const IS_MAPPING: bool>(
        &self,
        lists: &dyn IntervalLists<T>,
        arena: &'w mut impl Arena,
        needed: usize,
    ) -> Result<&'w mut [Word], Error> {
        let mut finding = self.finding;
        if self.is_open() {
            match reserve(arena, self.arena_len()) {
                Ok(words) => finding = self.settle::<IS_MAPPING>(lists, words),
                // It is too short for `needed` as well, and that is the length to report.
                Err(Error::ArenaTooShort { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        finding.named_fault(self.argument)?;
        reserve(arena, needed)
    }

    /// Checks a mapping in at least [`arena_len`](Self::arena_len) words.
    #[inline(always)]
    pub(crate) fn check(
        &self,
        lists: &dyn IntervalLists<T>,
        words: &mut [Word],
    ) -> Result<(), Error> {
        let finding = if self.is_open() {
            self.settle::<true>(lists, words)
        } else {
            self.finding
        };
        finding.named_fault(self.argument)
    }

    #[inline(never)]
    fn settle<const IS_MAPPING: bool>(
        &self,
        lists: &dyn IntervalLists<T>,
        words: &mut [Word],
    ) -> Finding<T> {
        if IS_MAPPING && !self.is_faulty() && self.proves_partition(lists, words) {
            return Finding::new(Verdict::Sound);
        }
        let Sorting { mut entries, spare } = Sorting::<T>::carve(&mut &mut *words, self.intervals);
        collect(lists, entries.reborrow());
        self.sort_and_scan(entries, spare)
    }

    #[inline(always)]
    fn proves_partition(&self, lists: &dyn IntervalLists<T>, words: &mut [Word]) -> bool {
        match self.common_len() {
            Some(len) => one_length::proves_partition(lists, self.intervals, len, words),
            None => pairing::proves_partition(lists, self.intervals, self.elements, words),
        }
    }

    /// Sorts the surveyed intervals by start, and names the lowest element at fault.
    #[inline(always)]
    pub(crate) fn sort_and_check(
        &self,
        entries: RecordsMut<'_, Entry<T>>,
        spare: RecordsMut<'_, Entry<T>>,
    ) -> Result<(), Error> {
        self.sort_and_scan(entries, spare)
            .named_fault(self.argument)
    }

    #[inline(always)]
    fn sort_and_scan(
        &self,
        mut entries: RecordsMut<'_, Entry<T>>,
        spare: RecordsMut<'_, Entry<T>>,
    ) -> Finding<T> {
        merge_sort(entries.reborrow(), spare, |entry| entry.start);
        self.scan(entries.shared())
    }

    #[inline(never)]
    fn scan(&self, sorted: Records<'_, Entry<T>>) -> Finding<T> {
        let mut scan = Scan::new(self.elements, self.argument);
        for entry in sorted.iter() {
            scan.take(entry.start, entry.end);
        }
        scan.finish()
    }
}

#[inline(never)]
fn collect<T: Int>(lists: &dyn IntervalLists<T>, mut entries: RecordsMut<'_, Entry<T>>) {
    let mut collected = 0usize;
    visit_intervals(lists, |list, start, end| {
        let list = Num::of(list);
        entries.write(collected, Entry { start, end, list });
        collected = collected.wrapping_add(1);
    });
}
