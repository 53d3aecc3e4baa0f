//! Kernels for int8 networks, which give the results of TensorFlow Lite Micro's to the bit.
//!
//! Each is a [`Routine`] for [`Program::session`](crate::program::Program::session). Firmware links
//! only those that it names, and the compiler writes that list for a model. They need no heap and no
//! alignment, and cannot panic. `docs/program.md` has an example.

mod binary;
mod convert;
mod copy;
mod loops;
mod mean;
mod pool;
mod requantize;
mod shared;
mod softmax;
mod weighted;

pub use binary::{ADD, MUL, SUB};
pub use convert::{DEQUANTIZE, QUANTIZE, TABLE};
pub use copy::{CONCATENATION, PAD, RESHAPE, RESIZE, TRANSPOSE};
pub use mean::MEAN;
pub use pool::{AVERAGE_POOL, MAX_POOL};
pub use softmax::SOFTMAX;
pub use weighted::{CONV, DENSE, DEPTHWISE};
#[cfg(feature = "tflite")]
pub(crate) use {
    binary::HEADROOM,
    requantize::{high_multiply, requantize, rounding_shift},
    softmax::doubled_reciprocal,
};

use crate::program::Routine;

/// Every kernel, for a host or for firmware that takes its programs at run time.
pub const ALL: &[Routine] = &[
    CONV,
    DEPTHWISE,
    DENSE,
    AVERAGE_POOL,
    MAX_POOL,
    MEAN,
    ADD,
    SUB,
    MUL,
    PAD,
    CONCATENATION,
    RESIZE,
    TRANSPOSE,
    RESHAPE,
    SOFTMAX,
    TABLE,
    QUANTIZE,
    DEQUANTIZE,
];
