use tileplan::layout::Block;
use tileplan::tiling::{
    Blocks, Dimension, Kernel, Nest, Operand, Overlapping, Piece, Pieces, Schedule, Step, Steps,
    Taps, Tiling, Window,
};
use tileplan::{Int, Interval};

use super::families::{iterable, lists, plan, value};
use crate::link::keep;

pub fn link_untyped() {}

pub fn link<T: Int>() {
    windows::<T>();
    nests::<T>();
    tilings::<T>();
}

fn windows<T: Int>() {
    keep![
        Kernel::<T>::new,
        Kernel::<T>::stride,
        Kernel::<T>::dilation,
        Kernel::<T>::padding,
        Kernel::<T>::same,
        Kernel::<T>::causal,
        Kernel::<T>::ceil_mode,
        Window::<T>::new,
        Window::<T>::inputs,
        Window::<T>::outputs,
        Window::<T>::size,
        Window::<T>::stride,
        Window::<T>::dilation,
        Window::<T>::padding,
        |window: &Window<T>, outputs: Interval<T>| window.reads(outputs),
        Window::<T>::interior,
        Window::<T>::ready,
        Window::<T>::input,
        Window::<T>::taps,
        Overlapping::<T>::new,
        Blocks::<T>::new,
    ];
    lists![Taps<T>, Overlapping<T>, Blocks<T>];
    iterable::<Taps<T>>();
    iterable::<Overlapping<T>>();
    iterable::<Blocks<T>>();
    plan::<Overlapping<T>, Interval<T>>();
    plan::<Blocks<T>, Block<T, 4>>();
    value::<Window<T>>();
}

fn nests<T: Int>() {
    keep![
        Dimension::<T>::along,
        Dimension::<T>::through,
        Dimension::<T>::whole,
        Operand::<T>::input,
        Operand::<T>::output,
        Operand::<T>::scratch,
        Operand::<T>::slots,
        Nest::<T>::new,
        Nest::<T>::convolution,
        Nest::<T>::depthwise,
        Nest::<T>::depthwise_multiplied,
        Nest::<T>::pooling,
        Nest::<T>::elementwise,
        Nest::<T>::matrix_product,
        Nest::<T>::bias,
        Nest::<T>::multiplier,
        Nest::<T>::shift,
        Nest::<T>::quantised,
        Nest::<T>::engine::<1>,
        Nest::<T>::accumulator,
        Nest::<T>::operand,
        Nest::<T>::grain,
        Nest::<T>::inner_grain,
        Nest::<T>::may_cut,
        Nest::<T>::slots,
        Nest::<T>::operand_slots,
        Nest::<T>::operand_bytes,
        Nest::<T>::align,
        Nest::<T>::row_cost,
        Nest::<T>::step_cost,
        Nest::<T>::view,
        Nest::<T>::byte_len,
        |nest: &Nest<T>, budget: i64| nest.fit(budget),
    ];
}

fn tilings<T: Int>() {
    keep![
        Tiling::<T>::new,
        Tiling::<T>::nest,
        Tiling::<T>::sizes,
        Tiling::<T>::order,
        Tiling::<T>::footprint,
        Tiling::<T>::slot_count,
        Tiling::<T>::bytes_moved,
        Tiling::<T>::cost,
        Tiling::<T>::steps,
        Tiling::<T>::schedule,
        Step::<T>::index,
        Step::<T>::intervals,
        Step::<T>::starts_reduction,
        Step::<T>::ends_reduction,
        Step::<T>::operand,
        Step::<T>::operands,
        Piece::<T>::step,
        Piece::<T>::operand,
        Piece::<T>::role,
        Piece::<T>::element_bytes,
        Piece::<T>::block,
        Piece::<T>::reads,
        Piece::<T>::window,
        Piece::<T>::slot,
        Piece::<T>::bytes,
        Piece::<T>::slot_view,
        Piece::<T>::transfers::<1>,
        Piece::<T>::tensor_view,
        Piece::<T>::tag,
        Piece::<T>::is_loaded,
        Piece::<T>::may_load_early,
        Piece::<T>::is_stored,
    ];
    lists![Steps<T>];
    iterable::<Steps<T>>();
    iterable::<Schedule<T>>();
    iterable::<Pieces<T>>();
    value::<Tiling<T>>();
}
