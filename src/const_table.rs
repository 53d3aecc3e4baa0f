//! What [`const_table!`](crate::const_table!) expands to. None of this is public API.

use crate::checkpoint::{DEFAULT_TAPER, Decreasing};
use crate::error::attempt;
use crate::num::Wide;
use crate::split::{Balanced, Chunk, Spread, Tiles, Topology, WorkerShare, Workers};
use crate::{Argument, Error, Int, Interval};

/// Builds a plan's table at compile time, as an array that can live in flash.
///
/// It takes the integer type and one of these, where each step after the first is optional:
///
/// | Written as | Entries |
/// | --- | --- |
/// | `Balanced::new(items, parts).grain(grain)` | [`Interval`](crate::Interval) |
/// | `Chunk::new(items, parts).grain(grain)` | `Interval` |
/// | `Chunk::from_max_size(items, max_size).grain(grain)` | `Interval` |
/// | `Spread::new(items, parts)` | `Interval` |
/// | `Workers::new(channels, workers).inner_size(inner_size)` | [`WorkerShare`](crate::split::WorkerShare) |
/// | `Tiles::new(channels, Topology::new(devices, tiles_per_device)).group(group)` | `Interval` |
/// | `Decreasing::new(steps).taper(numerator, denominator)` | `Interval` |
///
/// The names need no import, and none of your own names can clash with the macro. The arguments are
/// constant expressions, which cannot name a generic parameter. The table is the one that the
/// planner writes at run time, from the same arithmetic.
///
/// # Example
/// ```
/// use tileplan::{Interval, const_table};
///
/// const CORES: usize = 4;
/// static ROWS: [Interval<u16>; CORES] = const_table!(u16, Balanced::new(80, CORES).grain(16));
/// assert_eq!(ROWS, [0..32, 32..48, 48..64, 64..80]);
///
/// // A slice saves spelling out the length.
/// const SEGMENTS: &[Interval<u8>] = &const_table!(u8, Decreasing::new(8).taper(1, 1));
/// assert_eq!(SEGMENTS, [0..3, 3..5, 5..6, 6..7, 7..8]);
/// ```
///
/// # Errors
/// What would be an [`Error`] at run time stops the build, with the same message:
/// ```compile_fail,E0080
/// let table = tileplan::const_table!(u32, Balanced::new(80, 0)); // `parts` must be at least 1
/// ```
/// ```compile_fail,E0080
/// let table = tileplan::const_table!(u32, Chunk::from_max_size(60, 7).grain(8));
/// ```
/// ```compile_fail,E0080
/// let table = tileplan::const_table!(i32, Spread::new(-1, 4));
/// ```
/// ```compile_fail,E0080
/// let table = tileplan::const_table!(u8, Workers::new(16, 4).inner_size(16));
/// ```
/// ```compile_fail,E0080
/// let table = tileplan::const_table!(u32, Tiles::new(16, Topology::new(2, 4)).group(0));
/// ```
/// ```compile_fail,E0080
/// let table = tileplan::const_table!(u32, Decreasing::new(16).taper(5, 4));
/// ```
#[macro_export]
macro_rules! const_table {
    ($int:ty, Balanced::new($items:expr, $parts:expr $(,)?) $(.grain($grain:expr $(,)?))? $(,)?) => {
        $crate::const_table!(@table $int, intervals, balanced(
            $crate::const_table!(@value $int, $items),
            $parts,
            $crate::const_table!(@value $int, $($grain)?),
        ))
    };
    ($int:ty, Chunk::new($items:expr, $parts:expr $(,)?) $(.grain($grain:expr $(,)?))? $(,)?) => {
        $crate::const_table!(@table $int, intervals, chunk(
            $crate::const_table!(@value $int, $items),
            $parts,
            $crate::const_table!(@value $int, $($grain)?),
        ))
    };
    (
        $int:ty,
        Chunk::from_max_size($items:expr, $max_size:expr $(,)?) $(.grain($grain:expr $(,)?))? $(,)?
    ) => {
        $crate::const_table!(@table $int, intervals, chunk_from_max_size(
            $crate::const_table!(@value $int, $items),
            $crate::const_table!(@value $int, $max_size),
            $crate::const_table!(@value $int, $($grain)?),
        ))
    };
    ($int:ty, Spread::new($items:expr, $parts:expr $(,)?) $(,)?) => {
        $crate::const_table!(@table $int, intervals, spread(
            $crate::const_table!(@value $int, $items),
            $parts,
        ))
    };
    (
        $int:ty,
        Workers::new($channels:expr, $workers:expr $(,)?) $(.inner_size($inner_size:expr $(,)?))? $(,)?
    ) => {
        $crate::const_table!(@table $int, shares, workers(
            $crate::const_table!(@value $int, $channels),
            $workers,
            $crate::const_table!(@value $int, $($inner_size)?),
        ))
    };
    (
        $int:ty,
        Tiles::new($channels:expr, Topology::new($devices:expr, $tiles_per_device:expr $(,)?) $(,)?)
        $(.group($group:expr $(,)?))? $(,)?
    ) => {
        $crate::const_table!(@table $int, intervals, tiles(
            $crate::const_table!(@value $int, $channels),
            $crate::split::Topology::new($devices, $tiles_per_device),
            $crate::const_table!(@value $int, $($group)?),
        ))
    };
    (
        $int:ty,
        Decreasing::new($steps:expr $(,)?) $(.taper($numerator:expr, $denominator:expr $(,)?))? $(,)?
    ) => {
        $crate::const_table!(@table $int, intervals, decreasing(
            $crate::const_table!(@value $int, $steps),
            &[$(($numerator, $denominator))?],
        ))
    };
    // The rest declares no name, not even a variable: a constant of the caller's would turn that
    // into a pattern. So it repeats the arguments, and leaves the loops to `Form`.
    (@value $int:ty,) => { 1 };
    (@value $int:ty, $value:expr) => { $crate::const_table::Form::<$int>::widen($value) };
    (@table $int:ty, $entries:ident, $planner:ident $arguments:tt) => {{
        #[allow(long_running_const_eval)]
        const {
            $crate::const_table::Form::<$int>::$entries::<
                { $crate::const_table!(@len $int, $planner $arguments) },
            >($crate::const_table::Form::$planner $arguments)
        }
    }};
    // The panic is here so that the library has none.
    (@len $int:ty, $planner:ident $arguments:tt) => {
        match $crate::const_table::Form::<$int>::$planner $arguments {
            ::core::result::Result::Ok(_) => {
                $crate::const_table::Form::<$int>::table_len($crate::const_table::Form::$planner $arguments)
            }
            ::core::result::Result::Err(_) => ::core::panic!(
                "{}",
                $crate::const_table::Form::<$int>::refusal($crate::const_table::Form::$planner $arguments)
            ),
        }
    };
}

#[derive(Clone, Copy, Debug)]
pub enum Form<T> {
    Balanced(Balanced<T>, usize),
    Chunk(Chunk<T>),
    Spread(Spread<T>, usize),
    Workers(Workers<T>, usize),
    Tiles(Tiles<T>),
    Decreasing(Decreasing<T>),
}

impl<T: Int> Form<T> {
    pub const fn balanced(items: i128, parts: usize, grain: i128) -> Result<Self, Error> {
        let items = attempt!(non_negative(items, Argument::Items));
        let grain = attempt!(non_negative(grain, Argument::Grain));
        Ok(Self::Balanced(
            attempt!(Balanced::from_wide(items, parts, grain)),
            parts,
        ))
    }

    pub const fn chunk(items: i128, parts: usize, grain: i128) -> Result<Self, Error> {
        let items = attempt!(non_negative(items, Argument::Items));
        let grain = attempt!(non_negative(grain, Argument::Grain));
        Ok(Self::Chunk(attempt!(Chunk::from_wide(items, parts, grain))))
    }

    pub const fn chunk_from_max_size(items: i128, size: i128, grain: i128) -> Result<Self, Error> {
        let items = attempt!(non_negative(items, Argument::Items));
        let size = attempt!(non_negative(size, Argument::MaxSize));
        let grain = attempt!(non_negative(grain, Argument::Grain));
        let split = attempt!(Chunk::from_wide_max_size(items, size, grain));
        Ok(Self::Chunk(split))
    }

    pub const fn spread(items: i128, parts: usize) -> Result<Self, Error> {
        let items = attempt!(non_negative(items, Argument::Items));
        Ok(Self::Spread(
            attempt!(Spread::from_wide(items, parts)),
            parts,
        ))
    }

    pub const fn workers(channels: i128, workers: usize, inner_size: i128) -> Result<Self, Error> {
        let channels = attempt!(non_negative(channels, Argument::Channels));
        let inner_size = attempt!(non_negative(inner_size, Argument::InnerSize));
        let split = attempt!(Workers::from_wide(channels, workers));
        Ok(Self::Workers(
            attempt!(split.wide_inner_size(inner_size)),
            workers,
        ))
    }

    pub const fn tiles(
        channels: i128,
        topology: Result<Topology, Error>,
        group: i128,
    ) -> Result<Self, Error> {
        let channels = attempt!(non_negative(channels, Argument::Channels));
        let group = attempt!(non_negative(group, Argument::Group));
        Ok(Self::Tiles(attempt!(Tiles::from_wide(
            channels,
            attempt!(topology),
            group
        ))))
    }

    pub const fn decreasing(steps: i128, taper: &[(u32, u32)]) -> Result<Self, Error> {
        let steps = attempt!(non_negative(steps, Argument::Steps));
        let taper = if let [taper] = taper {
            *taper
        } else {
            DEFAULT_TAPER
        };
        Ok(Self::Decreasing(attempt!(Decreasing::from_wide(
            steps, taper
        ))))
    }

    #[must_use]
    pub const fn table_len(form: Result<Self, Error>) -> usize {
        match form {
            Ok(Self::Balanced(_, parts) | Self::Spread(_, parts) | Self::Workers(_, parts)) => {
                parts
            }
            Ok(Self::Chunk(split)) => split.part_count(),
            Ok(Self::Tiles(split)) => split.topology().tiles(),
            Ok(Self::Decreasing(plan)) => plan.segments,
            Err(_) => 0,
        }
    }

    #[must_use]
    pub const fn refusal(form: Result<Self, Error>) -> &'static str {
        match form {
            Ok(_) => "",
            Err(error) => message(error),
        }
    }

    /// The fields of one entry, in the order of their declaration.
    const fn fields(&self, position: usize) -> [u64; 3] {
        let (start, end): (Wide<T>, Wide<T>) = match self {
            Self::Balanced(split, _) => split.bounds(position),
            Self::Chunk(split) => split.bounds(position),
            Self::Spread(split, _) => split.bounds(position),
            Self::Tiles(split) => split.bounds(position),
            Self::Decreasing(plan) => plan.bounds(position),
            Self::Workers(split, _) => {
                let [count, channel_offset, data_offset] = split.wide_share(position);
                return [count.get(), channel_offset.get(), data_offset.get()];
            }
        };
        [start.get(), end.get(), 0]
    }
}

/// A `const fn` cannot convert to a generic integer, so each type has its own.
macro_rules! typed_forms {
    ($($int:ty),+) => {$(
        impl Form<$int> {
            #[must_use]
            pub const fn widen(value: $int) -> i128 {
                value as i128
            }

            typed_forms!(@table $int, intervals, Interval { start, end });
            typed_forms!(@table $int, shares, WorkerShare { count, channel_offset, data_offset });
        }
    )+};
    (@table $int:ty, $name:ident, $entry:ident { $($field:ident),+ }) => {
        #[must_use]
        pub const fn $name<const LEN: usize>(form: Result<Self, Error>) -> [$entry<$int>; LEN] {
            let mut table = [$entry { $($field: 0),+ }; LEN];
            let (mut rest, mut position): (&mut [_], usize) = (&mut table, 0);
            while let (Ok(form), [entry, later @ ..]) = (&form, rest) {
                let [$($field),+, ..] = form.fields(position);
                *entry = $entry { $($field: $field as $int),+ };
                (rest, position) = (later, position.wrapping_add(1));
            }
            table
        }
    };
}

typed_forms!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

#[must_use]
pub const fn message(error: Error) -> &'static str {
    error.const_message()
}

const fn non_negative(value: i128, argument: Argument) -> Result<u64, Error> {
    if value < 0 {
        return Err(Error::Negative(argument));
    }
    Ok(value as u64)
}
