//! The operators, and a global for each one's kernel, so that a linker drops those not named.

use core::borrow::Borrow;

use tileplan::kernels;
use tileplan::program::{Operator, Routine};

use crate::pointer::{list, to_ref};
use crate::status::Fault;

/// What a layer computes. `docs/program.md` describes each. A later release may add operators.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_operator {
    /// No kernel: the caller writes row `index` of the input whose number is the layer's `origin`.
    TILEPLAN_OPERATOR_INPUT = 0,
    TILEPLAN_OPERATOR_CONV = 1,
    TILEPLAN_OPERATOR_DEPTHWISE = 2,
    TILEPLAN_OPERATOR_DENSE = 3,
    TILEPLAN_OPERATOR_AVERAGE_POOL = 4,
    TILEPLAN_OPERATOR_MAX_POOL = 5,
    TILEPLAN_OPERATOR_MEAN = 6,
    TILEPLAN_OPERATOR_ADD = 7,
    TILEPLAN_OPERATOR_SUB = 8,
    TILEPLAN_OPERATOR_MUL = 9,
    TILEPLAN_OPERATOR_PAD = 10,
    TILEPLAN_OPERATOR_CONCATENATION = 11,
    TILEPLAN_OPERATOR_RESIZE = 12,
    TILEPLAN_OPERATOR_TRANSPOSE = 13,
    TILEPLAN_OPERATOR_RESHAPE = 14,
    TILEPLAN_OPERATOR_SOFTMAX = 15,
    TILEPLAN_OPERATOR_TABLE = 16,
    TILEPLAN_OPERATOR_QUANTIZE = 17,
    TILEPLAN_OPERATOR_DEQUANTIZE = 18,
}

const _: () = assert!(
    Operator::from_code(19).is_none(),
    "an operator is missing here"
);

/// The code for one operator. `tileplan compile --c` lists those that a model needs.
pub struct tileplan_kernel(Routine);

#[unsafe(no_mangle)]
pub static tileplan_kernel_conv: tileplan_kernel = tileplan_kernel(kernels::CONV);
#[unsafe(no_mangle)]
pub static tileplan_kernel_depthwise: tileplan_kernel = tileplan_kernel(kernels::DEPTHWISE);
#[unsafe(no_mangle)]
pub static tileplan_kernel_dense: tileplan_kernel = tileplan_kernel(kernels::DENSE);
#[unsafe(no_mangle)]
pub static tileplan_kernel_average_pool: tileplan_kernel = tileplan_kernel(kernels::AVERAGE_POOL);
#[unsafe(no_mangle)]
pub static tileplan_kernel_max_pool: tileplan_kernel = tileplan_kernel(kernels::MAX_POOL);
#[unsafe(no_mangle)]
pub static tileplan_kernel_mean: tileplan_kernel = tileplan_kernel(kernels::MEAN);
#[unsafe(no_mangle)]
pub static tileplan_kernel_add: tileplan_kernel = tileplan_kernel(kernels::ADD);
#[unsafe(no_mangle)]
pub static tileplan_kernel_sub: tileplan_kernel = tileplan_kernel(kernels::SUB);
#[unsafe(no_mangle)]
pub static tileplan_kernel_mul: tileplan_kernel = tileplan_kernel(kernels::MUL);
#[unsafe(no_mangle)]
pub static tileplan_kernel_pad: tileplan_kernel = tileplan_kernel(kernels::PAD);
#[unsafe(no_mangle)]
pub static tileplan_kernel_concatenation: tileplan_kernel = tileplan_kernel(kernels::CONCATENATION);
#[unsafe(no_mangle)]
pub static tileplan_kernel_resize: tileplan_kernel = tileplan_kernel(kernels::RESIZE);
#[unsafe(no_mangle)]
pub static tileplan_kernel_transpose: tileplan_kernel = tileplan_kernel(kernels::TRANSPOSE);
#[unsafe(no_mangle)]
pub static tileplan_kernel_reshape: tileplan_kernel = tileplan_kernel(kernels::RESHAPE);
#[unsafe(no_mangle)]
pub static tileplan_kernel_softmax: tileplan_kernel = tileplan_kernel(kernels::SOFTMAX);
#[unsafe(no_mangle)]
pub static tileplan_kernel_table: tileplan_kernel = tileplan_kernel(kernels::TABLE);
#[unsafe(no_mangle)]
pub static tileplan_kernel_quantize: tileplan_kernel = tileplan_kernel(kernels::QUANTIZE);
#[unsafe(no_mangle)]
pub static tileplan_kernel_dequantize: tileplan_kernel = tileplan_kernel(kernels::DEQUANTIZE);

/// An entry of C's list of kernels, once its pointer has been checked.
#[repr(transparent)]
pub(crate) struct Entry(&'static tileplan_kernel);

impl Entry {
    pub(crate) unsafe fn all<'a>(
        kernels: *const *const tileplan_kernel,
        count: usize,
    ) -> Result<&'a [Self], Fault> {
        let pointers = list!(kernels, count);
        for &kernel in pointers {
            to_ref(kernel, "kernels[i]")?;
        }
        Ok(core::slice::from_raw_parts(pointers.as_ptr().cast(), count))
    }
}

impl Borrow<Routine> for Entry {
    fn borrow(&self) -> &Routine {
        &self.0.0
    }
}
