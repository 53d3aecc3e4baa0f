//! Every choice of code that depends on the target. No choice changes a result.
//!
//! Building with `--cfg tileplan_plain` selects the forms that small chips get, so that the host's
//! tests can hold those to the models too.

const WANTS_FAST_FORMS: bool = !cfg!(tileplan_plain);

/// Whether a count of parts fits 32 bits, as narrow items do. This is a fact and not a preference,
/// so only the firmware's digest can check the other side of it.
pub(crate) const COUNTS_FIT_32_BITS: bool = usize::BITS <= 32;

/// Whether 64-bit products are cheap, and a 128-bit division routine is worth its flash.
pub(crate) const HAS_64_BIT_ARITHMETIC: bool = WANTS_FAST_FORMS && usize::BITS >= 64;

/// Whether memory can hold lists so long that code which is quicker only on those is worth having.
pub(crate) const HAS_ROOM_FOR_LONG_LISTS: bool = WANTS_FAST_FORMS && usize::BITS >= 64;

/// Whether stepping many parts side by side pays for its code and stack.
pub(crate) const HAS_VECTORS: bool = WANTS_FAST_FORMS
    && cfg!(any(
        target_feature = "sse2",
        target_feature = "neon",
        target_feature = "simd128"
    ));
