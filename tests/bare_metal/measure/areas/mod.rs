//! The rows of the cost table, in a file for each area. Each file has:
//!
//! - `Input` and `Buffers`, which its probes read and write;
//! - `probes!`, with one call of each planner in `u32`, from plain arguments to the whole result;
//! - `with_input`, which makes both with lengths in proportion to `SCALE`. They lie in its frame,
//!   above the stack that is measured.

/// Each row reads `function "Name in the table" (format of its input) => call;`.
///
/// The call gives a figure of the result above 0, such as its length, so that none of the work can
/// be dropped. The texts are lists of their own, so that an image can leave them out.
macro_rules! probes {
    (|$input:ident, $out:ident| $($probe:ident $name:literal ($($given:tt)+) => $call:expr;)*) => {
        $(fn $probe($input: &Input, #[allow(unused_variables)] $out: &mut Buffers) -> Result<usize, Error> {
            Ok($call)
        })*

        pub const PROBES: &[fn(&Input, &mut Buffers) -> Result<usize, Error>] = &[$($probe),*];
        pub const NAMES: &[&str] = &[$($name),*];
        pub const GIVEN: &[fn(&Input, &mut core::fmt::Formatter) -> core::fmt::Result] =
            &[$(|#[allow(unused_variables)] $input, f| write!(f, $($given)+)),*];

        pub fn with_small_input(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
            with_input::<1>(measure)
        }

        pub fn with_large_input(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
            with_input::<32>(measure)
        }
    };
}

pub mod checkpoint;
#[cfg(feature = "kernels")]
pub mod kernels;
pub mod layout;
pub mod matrix;
pub mod placement;
pub mod program;
pub mod regions;
pub mod shard;
pub mod sparse;
pub mod split;
pub mod stream;
pub mod tiling;
pub mod transfer;

/// Gives the macro `$action` the areas, in the order of the table.
#[cfg(feature = "kernels")]
macro_rules! with_areas {
    ($action:ident) => {
        $action!(
            split, matrix, checkpoint, sparse, layout, regions, shard, transfer, tiling, placement,
            stream, program, kernels
        )
    };
}
#[cfg(not(feature = "kernels"))]
macro_rules! with_areas {
    ($action:ident) => {
        $action!(
            split, matrix, checkpoint, sparse, layout, regions, shard, transfer, tiling, placement,
            stream, program
        )
    };
}
pub(crate) use with_areas;
