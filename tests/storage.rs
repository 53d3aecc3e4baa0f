//! What every planner shares: tables, arenas, lists, intervals and error messages.

use std::fmt::Debug;
use std::mem::offset_of;
use std::ops::Range;

use tileplan::checkpoint::{Chain, LeastPeak};
use tileplan::layout::Span;
use tileplan::matrix::Rows;
use tileplan::prelude::*;
use tileplan::split::{Balanced, WorkerShare};
use tileplan::{Argument, Error, Interval, Quantity, Word, heapless};

#[test]
fn writing_leaves_the_rest_of_a_slice_alone() {
    let mut table = [Interval::new(9, 9); 3];
    Balanced::new(4u8, 2).unwrap().write_to(&mut table).unwrap();
    assert_eq!(table, [0..2, 2..4, 9..9]);
}

#[test]
fn every_kind_of_arena_gives_the_same_plan() {
    const WORDS: usize = LeastPeak::arena_bound(3);
    let planner = LeastPeak::new(Chain::new(&[3, 1, 3]).unwrap());
    let check = |plan: &dyn Debug| assert_eq!(format!("{plan:?}"), "Ok([0..2, 2..3])");
    let mut growing = heapless::Vec::<Word, { WORDS + 1 }>::new();
    check(&planner.solve([Word::ZERO; WORDS]));
    check(&planner.solve(&mut growing));
    check(&planner.solve(growing.as_mut_view()));
    assert_eq!(growing.len(), WORDS);
    let short = planner.solve(heapless::Vec::<Word, { WORDS - 1 }>::new());
    assert_eq!(short.unwrap_err(), Error::ArenaTooShort { needed: WORDS });
    #[cfg(feature = "alloc")]
    for len in [0, WORDS + 1] {
        let mut vector = vec![Word::ZERO; len];
        check(&planner.solve(&mut vector));
        assert_eq!(vector.len(), len.max(WORDS));
    }
}

#[test]
fn lists_iterate_as_slices_do() {
    let rows = Rows::new(1..19, 4).unwrap();
    let (mut found, mut expected) = (
        rows.iter().map(Range::from),
        [1..4, 0..4, 0..4, 0..4, 0..3].into_iter(),
    );
    assert_eq!(
        (found.next_back(), found.next()),
        (expected.next_back(), expected.next())
    );
    assert_eq!(found.size_hint(), expected.size_hint());
    assert!(found.eq(expected));
    let mut iter = rows.iter();
    assert_eq!((iter.nth(3).is_some(), iter.len()), (true, 1));
    assert_eq!(
        (
            iter.nth(usize::MAX),
            iter.next(),
            iter.next_back(),
            iter.len()
        ),
        (None, None, None, 0)
    );
    assert_eq!((rows.get(5), rows.is_empty()), (None, false));
    assert!(Rows::new(3..3, 4).unwrap().is_empty());
}

#[test]
fn intervals_convert_without_losing_anything() {
    let interval = Interval::new(100u16, 128);
    assert_eq!(
        [99, 100, 127, 128].map(|number| interval.contains(number)),
        [false, true, true, false]
    );
    assert_ne!(interval, 100..127);
    assert_eq!(format!("{interval} {interval:?}"), "100..128 100..128");
    assert_eq!(interval.cast::<u8>().unwrap(), 100..128);
    assert_eq!(
        interval.cast::<i8>(),
        Err(Error::Overflow(Quantity::IntervalEnd))
    );
    assert_eq!(interval.scale(511).unwrap(), 51_100..65_408);
    assert_eq!(
        interval.scale(512),
        Err(Error::Overflow(Quantity::IntervalEnd))
    );
    assert_eq!(interval.slice(&[0; 127]), Err(Error::PastEnd { len: 127 }));
    assert_eq!(interval.slice_mut(&mut [0; 128]).unwrap().len(), 28);
    assert_eq!(
        Interval::new(0, 1).scale(-1),
        Err(Error::Negative(Argument::Factor))
    );
    assert_eq!(
        Interval::new(-1, 1).cast::<u8>(),
        Err(Error::Negative(Argument::Interval))
    );
    assert_eq!(
        (Interval::new(5, 2).len(), Interval::new(5, 2).is_empty()),
        (0, true)
    );
}

#[test]
fn table_entries_are_laid_out_as_in_c() {
    assert_eq!(
        (offset_of!(Interval<u16>, end), size_of::<Interval<u16>>()),
        (2, 4)
    );
    assert_eq!(
        (
            offset_of!(WorkerShare<u8>, channel_offset),
            offset_of!(WorkerShare<u8>, data_offset)
        ),
        (1, 2)
    );
    assert_eq!(offset_of!(Span<u8>, len), 5);
}

#[test]
fn messages_name_the_cause() {
    let (argument, element) = (Argument::Mapping, 7);
    for (error, message) in [
        (
            Error::Negative(Argument::InnerSize),
            "`inner_size` must not be negative",
        ),
        (Error::Zero(Argument::Grain), "`grain` must be at least 1"),
        (
            Error::Reversed(Argument::Range),
            "`range` ends before it starts",
        ),
        (
            Error::Reversed(argument),
            "an interval in `mapping` ends before it starts",
        ),
        (
            Error::Overflow(Quantity::Address),
            "the view's end address does not fit the integer type",
        ),
        (
            Error::TaperAboveOne,
            "the taper must be a fraction from 0 to 1",
        ),
        (
            Error::TableTooShort { needed: 3 },
            "the table is too short: a length of 3 is enough",
        ),
        (
            Error::RepeatedElement { argument, element },
            "element 7 is repeated in `mapping`",
        ),
        (
            Error::OverBudget { least_peak: 9 },
            "no plan fits the budget: the least peak is 9 bytes",
        ),
    ] {
        let error: Box<dyn std::error::Error + Send + Sync> = error.into();
        assert_eq!(error.to_string(), message);
    }
}
