//! A table built at compile time equals the one that the same planner writes at run time.

use tileplan::checkpoint::Decreasing;
use tileplan::prelude::*;
use tileplan::split::{Balanced, Spread, Tiles, Topology, Workers};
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
    (@in $int:ty, {$planner:ident::new $first:tt $(.$step:ident $arguments:tt)?}) => {
        assert_same!(
            @tables const_table!($int, $planner::new $first $(.$step $arguments)?),
            $planner::<$int>::new $first? $(.$step $arguments?)?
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

#[test]
fn a_compile_error_has_the_run_time_message() {
    let error = tileplan::split::Balanced::new(1, 0).unwrap_err();
    assert_eq!(tileplan::const_table::message(error), error.to_string());
}
