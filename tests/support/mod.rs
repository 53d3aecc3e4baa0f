//! Helpers that drive a planner through every kind of storage.
#![allow(
    dead_code,
    unused_macros,
    unused_imports,
    reason = "each test file uses some"
)]

use std::fmt::Debug;
use std::ops::Range;

use proptest::test_runner::{Config, RngSeed};
use tileplan::regions::RegionList;
use tileplan::split::Split;
use tileplan::{Error, Int, Interval, PlanOf, Word, heapless};

pub type Ranges = Vec<Range<u64>>;

/// Calls a generic function once for each integer type.
macro_rules! for_each_int {
    ($function:ident $arguments:tt) => {
        for_each_int!($function $arguments: u8, u16, u32, u64, usize, i8, i16, i32, i64, isize)
    };
    ($function:ident $arguments:tt: $($int:ty),+) => {
        [$($function::<$int> $arguments),+]
    };
}
pub(crate) use for_each_int;

pub fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(0x7113),
        failure_persistence: None,
        ..Config::default()
    }
}

/// `None` if `T` cannot hold the value.
pub fn narrow<T: Int>(value: u64) -> Option<T> {
    T::from(value)
}

pub fn narrow_all<T: Int>(values: &[u64]) -> Option<Vec<T>> {
    values.iter().map(|&value| narrow(value)).collect()
}

pub fn intervals<T: Int>(ranges: &[Range<u64>]) -> Option<Vec<Interval<T>>> {
    ranges
        .iter()
        .map(|range| Some(Interval::new(narrow(range.start)?, narrow(range.end)?)))
        .collect()
}

pub fn wide<T: Int>(value: T) -> u64 {
    value.to_u64().unwrap()
}

pub fn ranges<T: Int>(intervals: impl IntoIterator<Item = Interval<T>>) -> Ranges {
    intervals
        .into_iter()
        .map(|interval| wide(interval.start)..wide(interval.end))
        .collect()
}

pub fn region_ranges<T: Int>(regions: RegionList<T>) -> Vec<Ranges> {
    regions.iter().map(ranges).collect()
}

pub fn sizes(ranges: &[Range<u64>]) -> Vec<u64> {
    ranges.iter().map(|range| range.end - range.start).collect()
}

/// The plan's entries, once every storage form has agreed on them and refused a table one short.
pub fn entries<E: Copy + Debug + Default + PartialEq>(plan: &impl PlanOf<E>) -> Vec<E> {
    let mut roomy = vec![E::default(); plan.table_len() + 1];
    let entries = plan.write_to(&mut roomy).unwrap().to_vec();
    assert_eq!(
        plan.write_to(&mut vec![E::default(); entries.len()])
            .unwrap(),
        entries
    );

    let too_short = Error::TableTooShort {
        needed: plan.table_len(),
    };
    if let Some(len) = entries.len().checked_sub(1) {
        let mut short = vec![E::default(); len];
        assert_eq!(plan.write_to(&mut short), Err(too_short));
        assert_eq!(short, vec![E::default(); len]);
    }

    const CAPACITY: usize = 6;
    let stale = [entries.last().copied().unwrap_or_default(); 3];
    let mut table = heapless::Vec::<E, CAPACITY>::from_array(stale);
    let (filled, returned) = (
        plan.write_into(&mut table),
        plan.to_heapless::<E, CAPACITY>(),
    );
    if entries.len() <= CAPACITY {
        assert_eq!(
            (filled, &table[..], &returned.unwrap()[..]),
            (Ok(()), &entries[..], &entries[..])
        );
    } else {
        assert_eq!(
            (filled, &table[..], returned),
            (Err(too_short), &stale[..], Err(too_short))
        );
    }

    #[cfg(feature = "alloc")]
    assert_eq!(plan.to_vec().unwrap(), entries);
    entries
}

/// The split's parts, once its iterator and both lookups have agreed on them.
pub fn looked_up<T: Int>(split: impl Split<T>) -> Ranges {
    let parts: Vec<_> = split.iter().collect();
    assert_eq!(
        (split.iter().len(), split.parts()),
        (parts.len(), parts.len())
    );
    for (number, &part) in parts.iter().enumerate() {
        assert_eq!(split.get(number), Some(part));
        if !part.is_empty() {
            assert_eq!(
                [split.owner(part.start), split.owner(part.end - T::one())],
                [Some(number); 2]
            );
        }
    }
    assert_eq!([split.get(parts.len()), split.get(usize::MAX)], [None; 2]);
    assert_eq!(split.owner(split.items()), None);
    assert_eq!(
        split.items(),
        parts.last().map_or(T::zero(), |part| part.end)
    );
    ranges(parts)
}

/// As [`looked_up`], and its table agrees too.
pub fn parts<T: Int>(split: impl Split<T> + PlanOf<Interval<T>>) -> Ranges {
    let parts = looked_up(split);
    assert_eq!(ranges(entries(&split)), parts);
    parts
}

/// An arena full of leftovers, which only a planner can put there.
pub fn dirty_arena(len: usize) -> Vec<Word> {
    use rand_xoshiro::{Xoshiro128PlusPlus, rand_core::SeedableRng};
    let mut words = [Word::ZERO; tileplan::sparse::Ids::<u32>::arena_bound(7)];
    let ids = tileplan::sparse::Ids::new(7, 0..=u32::MAX).unwrap();
    drop(
        ids.solve(&mut Xoshiro128PlusPlus::seed_from_u64(1), &mut words[..])
            .unwrap(),
    );
    words[..7].iter().copied().cycle().take(len).collect()
}

/// What `solve` gives in a dirty arena of exactly `needed` words, once it has refused one fewer.
pub fn in_exact_arena<R: Debug>(
    needed: usize,
    mut solve: impl FnMut(&mut [Word]) -> Result<R, Error>,
) -> Result<R, Error> {
    let mut arena = dirty_arena(needed);
    assert_eq!(
        solve(&mut arena[..needed - 1]).unwrap_err(),
        Error::ArenaTooShort { needed }
    );
    solve(&mut arena)
}
