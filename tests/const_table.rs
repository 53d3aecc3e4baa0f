//! A table built at compile time equals the one that the same planner writes at run time.

use tileplan::checkpoint::Decreasing;
use tileplan::prelude::*;
use tileplan::split::{Balanced, Chunk, Spread, Tiles, Topology, Workers};
use tileplan::{Error, Interval, const_table};

/// Evaluates the same words twice, in each of the integer types.
macro_rules! assert_same {
    ([$($int:ty),+], $call:tt) => {
        $(assert_same!(@in $int, $call);)+
    };
    (@in $int:ty, {Tiles::new($channels:expr, Topology::new $machine:tt) $(.$step:ident $arguments:tt)?}) => {
        assert_same!(
            @tables const_table!($int, Tiles::new($channels, Topology::new $machine) $(.$step $arguments)?),
            Tiles::<$int>::new($channels, Topology::new $machine?)? $(.$step $arguments?)?
        )
    };
    (@in $int:ty, {$planner:ident::$new:ident $first:tt $(.$step:ident $arguments:tt)?}) => {
        assert_same!(
            @tables const_table!($int, $planner::$new $first $(.$step $arguments)?),
            $planner::<$int>::$new $first? $(.$step $arguments?)?
        )
    };
    (@tables $compiled:expr, $plan:expr) => {{
        let plan = $plan;
        let mut table = vec![Default::default(); plan.table_len()];
        assert_eq!($compiled, *plan.write_to(&mut table)?, "{plan:?}");
    }};
}

#[test]
fn balanced() -> Result<(), Error> {
    assert_same!([u8, i8, u16, i32, u64, usize], { Balanced::new(11, 5) });
    assert_same!([u8, i8, u16, i32, u64, usize], {
        Balanced::new(83, 4).grain(16)
    });
    assert_same!([u8, i64], { Balanced::new(0, 3) });
    assert_same!([u8, u32], { Balanced::new(3, 300) });
    assert_same!([u8], { Balanced::new(255, 254) });
    assert_same!([u8], { Balanced::new(255, 3).grain(254) });
    assert_same!([u64], { Balanced::new(u64::MAX, 7) });
    assert_same!([u64], { Balanced::new(u64::MAX, 7).grain(1 << 62) });
    Ok(())
}

#[test]
fn chunk() -> Result<(), Error> {
    assert_same!([u8, i8, u16, i16, u32, i32, u64, i64, usize, isize], {
        Chunk::new(9, 4)
    });
    assert_same!([u8, i64], { Chunk::new(83, 4).grain(16) });
    assert_same!([u8, i64], { Chunk::new(0, 3) });
    assert_same!([u8], { Chunk::new(255, 1).grain(16) });
    assert_same!([u64], { Chunk::new(u64::MAX, 7).grain(1 << 62) });
    assert_same!([u8, i64], { Chunk::from_max_size(60, 20) });
    assert_same!([u8, i64], { Chunk::from_max_size(60, 20).grain(8) });
    assert_same!([u8, i64], { Chunk::from_max_size(0, 20) });
    assert_same!([u64], { Chunk::from_max_size(u64::MAX, 1 << 63) });
    Ok(())
}

#[test]
fn spread() -> Result<(), Error> {
    assert_same!([u8, i8, u16, i32, u64, usize], { Spread::new(3, 8) });
    assert_same!([u8, i64], { Spread::new(0, 3) });
    assert_same!([u8], { Spread::new(255, 254) });
    assert_same!([u32, u64], { Spread::new(4_294_967_295, 1472) });
    assert_same!([u64], { Spread::new(u64::MAX, 7) });
    Ok(())
}

#[test]
fn workers() -> Result<(), Error> {
    assert_same!([u8, i8, u16, i32, u64, usize], { Workers::new(10, 4) });
    assert_same!([u16, i32, u64, usize], {
        Workers::new(10, 4).inner_size(288)
    });
    assert_same!([u8, i64], { Workers::new(0, 3) });
    assert_same!([u8, i64], { Workers::new(2, 6).inner_size(5) });
    assert_same!([u8], { Workers::new(255, 254) });
    assert_same!([u64], { Workers::new(u64::MAX, 7) });
    assert_same!([u64], { Workers::new(u64::MAX / 3, 7).inner_size(3) });
    Ok(())
}

#[test]
fn tiles() -> Result<(), Error> {
    assert_same!([u8, i8, u16, i32, u64, usize], {
        Tiles::new(81, Topology::new(2, 4))
    });
    assert_same!([u8, i8, u16, i32, u64, usize], {
        Tiles::new(80, Topology::new(2, 4)).group(8)
    });
    assert_same!([u8, i64], { Tiles::new(81, Topology::new(2, 4)).group(8) });
    assert_same!([u8, i64], { Tiles::new(0, Topology::new(2, 4)).group(8) });
    assert_same!([u8], { Tiles::new(255, Topology::new(2, 127)) });
    assert_same!([u16, u32], {
        Tiles::new(60_000, Topology::new(4, 1472)).group(8)
    });
    assert_same!([u32], { Tiles::new(1_000_003, Topology::new(4, 1472)) });
    assert_same!([u64], {
        Tiles::new(u64::MAX, Topology::new(3, 5)).group(17)
    });
    Ok(())
}

#[test]
fn decreasing() -> Result<(), Error> {
    assert_same!([u8, i8, u16, i32, u64, usize], { Decreasing::new(107) });
    assert_same!([u8, i8, u16, i32, u64, usize], {
        Decreasing::new(107).taper(1, 1)
    });
    assert_same!([u8, i64], { Decreasing::new(0) });
    assert_same!([u8, i64], { Decreasing::new(9).taper(0, 1) });
    assert_same!([u8], { Decreasing::new(255) });
    assert_same!([u8], { Decreasing::new(255).taper(u32::MAX - 1, u32::MAX) });
    assert_same!([u16], { Decreasing::new(65_535).taper(1, 1) });
    Ok(())
}

#[test]
fn a_table_can_fill_a_static_from_named_constants() {
    const CORES: usize = 3;
    const ROWS: u16 = 11;
    static TABLE: [Interval<u16>; CORES] = const_table!(u16, Balanced::new(ROWS, CORES));
    assert_eq!(TABLE, [0..4, 4..8, 8..11]);
}

/// The compiler shows the text of the panic that it meets in the table's length. This evaluates
/// that length at run time, where the text can be read.
#[test]
fn a_compile_error_has_the_run_time_message() {
    macro_rules! assert_refused {
        ($int:ty, $planner:ident $arguments:tt, $at_run_time:expr, $text:literal) => {
            let panic = std::panic::catch_unwind(|| const_table!(@len $int, $planner $arguments));
            assert_eq!(*panic.unwrap_err().downcast::<String>().unwrap(), $text);
            assert_eq!($at_run_time.unwrap_err().to_string(), $text);
        };
    }
    assert_refused!(
        u8,
        balanced(1, 0, 1),
        Balanced::new(1, 0),
        "`parts` must be at least 1"
    );
    assert_refused!(
        i8,
        spread(-1, 1),
        Spread::new(-1, 1),
        "`items` must not be negative"
    );
    assert_refused!(
        u8,
        chunk_from_max_size(60, 7, 8),
        Chunk::from_max_size(60, 7).unwrap().grain(8),
        "`max_size` must be at least `grain`"
    );
    assert_refused!(
        u8,
        workers(16, 4, 16),
        Workers::new(16u8, 4).unwrap().inner_size(16),
        "`channels` x `inner_size` does not fit the integer type"
    );
    assert_refused!(
        u8,
        tiles(1, Topology::new(usize::MAX, 2), 1),
        Topology::new(usize::MAX, 2),
        "`devices` x `tiles_per_device` does not fit `usize`"
    );
    assert_refused!(
        u8,
        decreasing(9, &[(5, 4)]),
        Decreasing::new(9).unwrap().taper(5, 4),
        "the taper must be a fraction from 0 to 1"
    );
}

#[test]
#[rustfmt::skip]
fn every_list_of_arguments_may_end_with_a_comma() {
    assert_eq!(const_table!(u8, Balanced::new(5, 2,).grain(4,),), [0..4, 4..5]);
    assert_eq!(const_table!(u8, Balanced::new(5, 2),), [0..3, 3..5]);
    assert_eq!(const_table!(u8, Chunk::new(5, 2,).grain(4,),), [0..4, 4..5]);
    assert_eq!(const_table!(u8, Chunk::from_max_size(5, 4,).grain(3,),), [0..3, 3..5]);
    assert_eq!(const_table!(u8, Spread::new(5, 2,),), [0..3, 3..5]);
    assert_eq!(const_table!(u8, Workers::new(5, 2,).inner_size(4,),)[1].data_offset, 12);
    assert_eq!(const_table!(u8, Tiles::new(6, Topology::new(1, 2,),).group(2,),), [0..4, 4..6]);
    assert_eq!(const_table!(u8, Decreasing::new(5,).taper(1, 1,),), [0..2, 2..3, 3..4, 4..5]);
}

#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]
mod crowded_scope {
    use ::tileplan::const_table;

    type Entry = u16;
    type i128 = bool;
    type usize = bool;
    struct Form;
    struct Interval;
    struct Ok;
    struct error;
    mod core {}
    mod tileplan {}
    static position: u8 = 0;
    const count: Entry = 5;
    const channel_offset: u8 = 0;
    const data_offset: u8 = 0;
    const start: Entry = 2;
    const end: u8 = 0;
    const form: u8 = 0;
    const table: Entry = 3;
    const LEN: Entry = 1;
    const __TILEPLAN_FORM: Entry = 4;
    const __TILEPLAN_TABLE: Entry = 1;

    macro_rules! panic {
        () => {};
    }

    /// A method that takes `self` is found before one that borrows it.
    trait Greedy: ::core::marker::Sized {
        fn len(self) {}
        fn table_len(self) {}
        fn fields(self) {}
    }
    impl<X> Greedy for X {}

    pub const SHARES: &[::tileplan::split::WorkerShare<Entry>] = &const_table!(
        Entry,
        Workers::new(count, 2).inner_size(table * start * LEN)
    );
    pub const ROWS: &[::tileplan::Interval<Entry>] =
        &const_table!(Entry, Spread::new(__TILEPLAN_FORM + __TILEPLAN_TABLE, 2));
    pub const NESTED: &[::tileplan::Interval<Entry>] = &const_table!(
        Entry,
        Spread::new(const_table!(Entry, Spread::new(count, 2))[0].end, 2)
    );
}

#[test]
fn no_name_of_the_callers_clashes() {
    let shares = crowded_scope::SHARES.iter();
    assert!(
        shares
            .map(|share| (share.count, share.data_offset))
            .eq([(3, 0), (2, 18)])
    );
    assert_eq!(crowded_scope::ROWS, [0..3, 3..5]);
    assert_eq!(crowded_scope::NESTED, [0..2, 2..3]);
}

#[test]
fn a_table_can_be_borrowed_for_ever_from_a_generic_function() {
    fn rows<X>(_: X) -> &'static [Interval<u8>] {
        &const_table!(u8, Spread::new(5, 2))
    }
    assert_eq!(rows(()), [0..3, 3..5]);
}
