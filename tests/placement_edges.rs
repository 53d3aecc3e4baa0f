//! Placements at the edges, and every error.

use tileplan::placement::*;
use tileplan::{Argument, Error, Int, Interval, Word, heapless};

const WORDS: usize = Placement::arena_bound(4);

/// The buffers' bytes and the peak, on which both planners agree.
fn place<T: Int>(buffers: &[Buffer<T>]) -> Result<(Vec<Interval<T>>, T), Error> {
    let read = |placed: Placed<T, _>| (placed.iter().collect(), placed.peak());
    let searched = Placement::new(buffers).and_then(|planner| planner.solve([Word::ZERO; WORDS]));
    let fitted = FirstFit::new(buffers).and_then(|planner| planner.solve([Word::ZERO; WORDS]));
    let (searched, fitted) = (searched.map(read), fitted.map(read));
    assert_eq!(searched, fitted);
    searched
}

#[test]
fn no_buffers_take_no_room() {
    assert_eq!(place::<u8>(&[]), Ok((vec![], 0)));
    let planner = Placement::<u8>::new(&[]).unwrap().capacity(0).unwrap();
    let placed = planner.solve([Word::ZERO; WORDS]).unwrap();
    assert!(placed.is_empty() && placed.is_optimal() && placed.offset(0).is_none());
    assert_eq!(placed.bytes(0), Err(Error::NoSuchBuffer { buffer: 0 }));
}

#[test]
fn a_buffer_with_no_size_or_no_lifetime_conflicts_with_nothing() {
    let buffers = [
        Buffer::new(10u8, 0..4),
        Buffer::new(0, 0..4),
        Buffer::new(12, 2..2),
        Buffer::unused(3).fixed_at(5),
    ];
    let (bytes, peak) = place(&buffers).unwrap();
    assert_eq!(bytes, [0..10, 0..0, 0..12, 5..8]);
    assert_eq!(peak, 12);
}

#[test]
fn uses_make_a_lifetime_in_any_order() {
    let after = |steps: &[usize]| {
        let mut buffer = Buffer::unused(1u8);
        steps.iter().for_each(|&step| buffer.use_at(step));
        buffer
    };
    assert_eq!(after(&[5]).lifetime(), 5..6);
    assert_eq!(after(&[5, 2, 3]).lifetime(), 2..6);
    assert_eq!(after(&[0, 7, 7, 4]).lifetime(), 0..8);
    assert_eq!(place(&[after(&[0, usize::MAX - 1])]).unwrap().1, 1);
    let (argument, position) = (Argument::Lifetime, 0);
    let reversed = Err(Error::ReversedAt { argument, position });
    assert_eq!(place(&[after(&[1, usize::MAX, 2])]), reversed);
}

#[test]
fn padding_that_all_placements_need_raises_the_lower_bound() {
    let buffers = [Buffer::new(17u32, 0..1).align(16); 40];
    let planner = Placement::new(&buffers).unwrap().effort(1);
    let placed = planner
        .solve([Word::ZERO; Placement::arena_bound(40)])
        .unwrap();
    assert_eq!((placed.max_live(), placed.peak()), (40 * 17, 39 * 32 + 17));
    assert!(placed.is_optimal());
}

#[test]
fn every_kind_of_arena_serves() {
    let buffers = [
        Buffer::new(100u32, 0..2),
        Buffer::new(80, 1..3),
        Buffer::new(60, 2..4),
    ];
    let planner = Placement::new(&buffers).unwrap();
    let placed = planner.solve(heapless::Vec::<Word, WORDS>::new()).unwrap();
    assert_eq!(
        format!("{placed:?} {:?}", placed.offsets()),
        "[0..100, 100..180, 0..60] [0, 100, 0]"
    );
    #[cfg(feature = "alloc")]
    assert!(planner.solve(Vec::new()).unwrap().iter().eq(&placed));
}

#[test]
#[allow(clippy::reversed_empty_ranges, reason = "that is the fault")]
fn an_error_names_the_buffer() {
    let good = Buffer::new(4i8, 0..2);
    let message = |bad| {
        place(&[good.fixed_at(8), good, bad])
            .unwrap_err()
            .to_string()
    };
    for (bad, expected) in [
        (
            Buffer::new(-1, 0..2),
            "`size` must not be negative for buffer 2",
        ),
        (good.align(-4), "`align` must not be negative for buffer 2"),
        (
            good.fixed_at(-4),
            "`offsets` must not be negative for buffer 2",
        ),
        (good.align(0), "`align` must be at least 1 for buffer 2"),
        (
            Buffer::new(4, 2..1),
            "`lifetime` ends before it starts for buffer 2",
        ),
        (
            good.align(3).fixed_at(4),
            "the offset of buffer 2 is not a multiple of its alignment",
        ),
        (
            good.fixed_at(11),
            "buffers 0 and 2 share memory while both are alive",
        ),
        (
            good.fixed_at(124),
            "the end of buffer 2 does not fit the integer type",
        ),
        (
            Buffer::new(120, 1..2),
            "the end of buffer 2 does not fit the integer type",
        ),
        // The sizes add up to less than the type holds, but there is no gap for this one.
        (
            Buffer::new(116, 1..2),
            "the end of buffer 2 does not fit the integer type",
        ),
    ] {
        assert_eq!(message(bad), expected);
    }
    assert_eq!(
        place(&[good.fixed_at(8), good.fixed_at(123)]).unwrap().1,
        127
    );
    let negative = Placement::new(&[good]).unwrap().capacity(-1).unwrap_err();
    assert_eq!(negative, Error::Negative(Argument::Capacity));
}

#[test]
fn bytes_past_u64_are_refused() {
    let half = Buffer::new(1u64 << 63, 0..1);
    assert_eq!(
        place(&[half, half]),
        Err(Error::BufferEndOverflow { buffer: 1 })
    );
    let sparse = Buffer::new(1u64, 0..1).align(1 << 63);
    assert_eq!(place(&[sparse; 2]).unwrap().1, (1 << 63) + 1);
    assert_eq!(
        place(&[sparse; 3]),
        Err(Error::BufferEndOverflow { buffer: 0 })
    );
}

#[test]
fn the_check_names_each_fault() {
    let buffers = [
        Buffer::new(4i8, 0..2).fixed_at(8),
        Buffer::new(4, 1..3).align(2),
    ];
    let check = |offsets: &[i8]| PlacementCheck::new(&buffers, offsets)?.solve([Word::ZERO; WORDS]);
    let (argument, position) = (Argument::Offsets, 1);
    assert_eq!([check(&[8, 4]), check(&[8, 12])], [Ok(12), Ok(16)]);
    assert_eq!(
        check(&[8]),
        Err(Error::WrongLen {
            argument,
            expected: 2
        })
    );
    assert_eq!(
        check(&[8, -2]),
        Err(Error::NegativeAt { argument, position })
    );
    assert_eq!(check(&[0, 4]), Err(Error::BufferMoved { buffer: 0 }));
    assert_eq!(check(&[8, 1]), Err(Error::BufferMisaligned { buffer: 1 }));
    assert_eq!(
        check(&[8, 124]),
        Err(Error::BufferEndOverflow { buffer: 1 })
    );
    assert_eq!(
        check(&[8, 6]),
        Err(Error::BuffersCollide {
            first: 0,
            second: 1
        })
    );
}
