//! A program's layers, for the caller's kernels.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::null;

use tileplan::program::{Layer, Operand};

use crate::choice::numbered;
use crate::kernels::tileplan_operator;
use crate::pointer::{give, output, to_ref};
use crate::program::{tileplan_program, tileplan_type};
use crate::state::held;
use crate::status::{Fault, status, tileplan_status};

/// How a layer is cut into steps.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_kind {
    /// One step, whose operands all have their rows together.
    TILEPLAN_KIND_WHOLE = 0,
    /// A step for each row of the output.
    TILEPLAN_KIND_ROWS = 1,
    /// A step for each row of the one input. Scratch lasts through them all, and the last writes
    /// the output.
    TILEPLAN_KIND_FOLD = 2,
}

/// A tensor as one layer sees it: rows of columns of channels.
#[repr(C)]
pub struct tileplan_tensor {
    pub element_type: MaybeUninit<tileplan_type>,
    pub zero_point: i32,
    pub rows: usize,
    pub columns: usize,
    pub channels: usize,
    /// Its elements, if they are in the program and not in the memory. Otherwise null.
    pub constant: *const c_void,
}

impl From<Operand<'_>> for tileplan_tensor {
    fn from(operand: Operand) -> Self {
        Self {
            element_type: numbered(operand.element_type() as u32),
            zero_point: operand.zero_point(),
            rows: operand.rows(),
            columns: operand.columns(),
            channels: operand.channels(),
            constant: operand.constant().map_or(null(), |it| it.as_ptr().cast()),
        }
    }
}

/// An operator with its output and its parameters. Each pair is for rows and then columns. Tap `k`
/// of output `o` reads input `o * stride + k * dilation - padding`, if that exists.
#[repr(C)]
pub struct tileplan_layer {
    pub operation: MaybeUninit<tileplan_operator>,
    pub kind: MaybeUninit<tileplan_kind>,
    /// The number of the model's operator that it comes from, or of the input that it writes.
    pub origin: usize,
    /// The tensors that it reads. Weights are not among them.
    pub inputs: usize,
    pub output: tileplan_tensor,
    /// The least output, which is how an activation is fused.
    pub least: i32,
    pub greatest: i32,
    /// The taps. A layer that is no convolution or pool has one.
    pub size: [usize; 2],
    pub stride: [usize; 2],
    pub dilation: [usize; 2],
    /// Above and to the left.
    pub padding: [usize; 2],
    /// In the form that `docs/program.md` gives for the operator.
    pub parameters: *const i32,
    pub parameter_bytes: usize,
}

/// The layer, if C can read its words where they lie.
unsafe fn layer_of(
    program: *const tileplan_program,
    index: usize,
) -> Result<Layer<'static>, Fault> {
    let program = held!(program);
    to_ref(program.bytes().as_ptr().cast::<i32>(), "bytes")?;
    if cfg!(target_endian = "big") {
        return Err(Fault::Other("a program's words are little-endian"));
    }
    program
        .layer(index)
        .ok_or(Fault::NotBelow("index", program.layer_count()))
}

/// Describes layer `index`. This and the next two need the program's bytes aligned to 4.
///
/// The pointers that it gives are into the program's bytes. Nothing may be null. Threads may share
/// `program`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_layer(
    program: *const tileplan_program,
    index: usize,
    layer: *mut tileplan_layer,
) -> tileplan_status {
    status(|| {
        let found = layer_of(program, index)?;
        let (filter, [least, greatest]) = (found.filter(), found.bounds().map(i32::from));
        let described = tileplan_layer {
            operation: numbered(found.operator() as u32),
            kind: numbered(found.kind() as u32),
            origin: found.origin(),
            inputs: found.input_count(),
            output: found.output().into(),
            least,
            greatest,
            size: filter.size,
            stride: filter.stride,
            dilation: filter.dilation,
            padding: filter.padding,
            parameters: found.parameters().as_ptr().cast(),
            parameter_bytes: found.parameters().len(),
        };
        give(output!(layer), described)
    })
}

/// Describes one of the tensors that layer `index` reads.
///
/// The pointer that it gives is into the program's bytes. Nothing may be null. Threads may share
/// `program`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_tensor(
    program: *const tileplan_program,
    index: usize,
    input: usize,
    tensor: *mut tileplan_tensor,
) -> tileplan_status {
    status(|| {
        let layer = layer_of(program, index)?;
        let found = layer
            .input(input)
            .ok_or(Fault::NotBelow("input", layer.input_count()))?;
        give(output!(tensor), found)
    })
}

/// A layer's weights as TensorFlow Lite and CMSIS-NN have them. An output is its bias plus the sum
/// of `(input - its zero point) * (weight - zero_point)`, times `multiplier * 2^(shift - 31)`, plus
/// the output's zero point.
#[repr(C)]
pub struct tileplan_weights {
    /// A convolution's are `[outputs, rows, columns, inputs / groups]`, a depthwise one's
    /// `[rows, columns, outputs]`, and a dense layer's `[outputs, inputs]`.
    pub values: *const i8,
    /// This and the next two have an entry for each output channel.
    pub bias: *const i32,
    pub multipliers: *const i32,
    pub shifts: *const i32,
    pub groups: usize,
    /// Only a dense layer's can be other than 0.
    pub zero_point: i32,
    /// If not, the multipliers and shifts repeat.
    pub is_per_channel: bool,
}

/// Gives the weights of layer `index`, in a program that was compiled with plain weights.
///
/// The pointers that it gives are into the program's bytes. `weights` may be null if empty. Threads
/// may share `program`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_program_weights(
    program: *const tileplan_program,
    index: usize,
    weights: *mut tileplan_weights,
) -> tileplan_status {
    status(|| {
        let none = "the layer has no weights, or the model was compiled without plain weights";
        let found = layer_of(program, index)?
            .weights()
            .ok_or(Fault::Other(none))?;
        let described = tileplan_weights {
            values: found.values.as_ptr().cast(),
            bias: found.bias.as_ptr().cast(),
            multipliers: found.multipliers.as_ptr().cast(),
            shifts: found.shifts.as_ptr().cast(),
            groups: found.groups,
            zero_point: found.zero_point,
            is_per_channel: found.per_channel,
        };
        give(output!(weights), described)
    })
}
