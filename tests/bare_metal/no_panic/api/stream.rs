//! Graphs, and their streamed plans.

use tileplan::graph::{
    Graph, Layer, LayerFault, LayerKind, Lifetimes, Read, Slide, Tensor, TensorFault,
};
use tileplan::placement::Buffer;
use tileplan::stream::{StepRows, Stream, StreamBuffer, StreamBuffers, StreamStep, Streamed};
use tileplan::{Int, Interval};

use super::families::{Words, lists, plan, value};
use crate::link::keep;

pub fn link_untyped() {
    keep![
        Slide::new,
        Slide::stride,
        Slide::before,
        Slide::repeat,
        Slide::span,
        Slide::rows_read,
        Slide::missing_above,
        Read::all,
        Read::rows,
        Read::each_row,
        Read::tensor,
        Read::slide,
        Stream::arena_bound,
        <LayerFault as core::fmt::Display>::fmt,
        <TensorFault as core::fmt::Display>::fmt,
    ];
    value::<Read>();
    value::<LayerKind>();
}

pub fn link<T: Int>() {
    keep![
        Tensor::<T>::new,
        Tensor::<T>::rows,
        Tensor::<T>::row_bytes,
        Layer::<T>::rows,
        Layer::<T>::fold,
        Layer::<T>::whole,
        Layer::<T>::scratch,
        Layer::<T>::whole_scratch,
        Layer::<T>::gathered,
        Layer::<T>::kind,
        Layer::<T>::reads,
        Layer::<T>::writes,
        Layer::<T>::scratch_bytes,
        Layer::<T>::whole_scratch_bytes,
        Layer::<T>::is_gathered,
        Graph::<T>::new,
        Graph::<T>::tensors,
        Graph::<T>::layers,
        Graph::<T>::inputs,
        Graph::<T>::outputs,
        Graph::<T>::lifetimes,
        Stream::<T>::new,
        Stream::<T>::align,
        Stream::<T>::capacity,
        Stream::<T>::without_tail,
        Stream::<T>::effort,
        Stream::<T>::arena_len,
        Stream::<T>::solve::<Words>,
        Streamed::<T, Words>::graph,
        Streamed::<T, Words>::peak,
        Streamed::<T, Words>::max_live,
        Streamed::<T, Words>::whole_peak,
        Streamed::<T, Words>::streamed_layers,
        Streamed::<T, Words>::input,
        Streamed::<T, Words>::output,
        Streamed::<T, Words>::row,
        Streamed::<T, Words>::is_solid,
        Streamed::<T, Words>::buffers,
        StreamStep::<T>::layer,
        StreamStep::<T>::kind,
        StreamStep::<T>::number,
        StreamStep::<T>::is_first,
        StreamStep::<T>::is_last,
        StreamStep::<T>::output,
        StreamStep::<T>::scratch,
        StreamStep::<T>::rows,
        StepRows::<T>::numbers,
        StepRows::<T>::missing_above,
        StepRows::<T>::packed,
        StepRows::<T>::gather_to,
    ];
    value::<Stream<T>>();
    value::<StreamBuffer<T>>();
    lists![Lifetimes<T>, Streamed<T, Words>, StreamBuffers<T>, StepRows<T>];
    plan::<Lifetimes<T>, Buffer<T>>();
    plan::<StreamBuffers<T>, StreamBuffer<T>>();
    plan::<StepRows<T>, Interval<T>>();
}
