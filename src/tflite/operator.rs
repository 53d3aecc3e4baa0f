use alloc::string::String;
use alloc::vec::Vec;

use super::schema::{self, Code};

/// One of a model's operators. Its tensors' indices are in range, but their number is unchecked.
#[derive(Clone, Debug)]
pub(super) struct Operator<'a> {
    pub code: Code,
    /// Such as `CONV_2D`, or a custom operator's own name.
    pub name: String,
    /// `None` stands for an optional input that is left out.
    pub inputs: Vec<Option<usize>>,
    pub outputs: Vec<usize>,
    pub intermediates: Vec<usize>,
    pub settings: Settings,
    pub custom_options: &'a [u8],
    /// Its outputs have just the shapes that its inputs and settings give them.
    pub understood: bool,
}

impl Operator<'_> {
    pub fn input(&self, position: usize) -> Option<usize> {
        *self.inputs.get(position)?
    }

    pub fn present_inputs(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().flatten().copied()
    }

    pub fn written(&self) -> impl Iterator<Item = usize> {
        self.outputs.iter().chain(&self.intermediates).copied()
    }

    pub fn tensors(&self) -> impl Iterator<Item = usize> {
        self.present_inputs().chain(self.written())
    }
}

/// The options of every operator that we know, as the file has them. Pairs are `[height, width]`.
#[derive(Clone, Debug, Default)]
pub(super) struct Settings {
    /// `SAME` padding, and not `VALID`.
    pub same: bool,
    pub stride: [i32; 2],
    pub dilation: [i32; 2],
    /// A pool's window.
    pub filter: [i32; 2],
    /// 0 is none, 1 `RELU`, 2 `RELU_N1_TO_1`, 3 `RELU6`, 4 `TANH` and 5 `SIGN_BIT`.
    pub activation: i8,
    pub shuffled_weights: bool,
    pub keep_dims: bool,
    /// A softmax's beta, or a leaky ReLU's alpha.
    pub factor: f32,
    /// Counted from the end if negative.
    pub axis: i32,
    pub batch_dims: i32,
    /// A reshape's new shape, or the axes to squeeze.
    pub axes: Vec<i64>,
    pub align_corners: bool,
    pub half_pixel_centers: bool,
    pub slice: SliceMasks,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SliceMasks {
    pub begin: i32,
    pub end: i32,
    pub shrink: i32,
    /// It has an ellipsis, a new axis, or ends that count from the beginnings.
    pub unusual: bool,
}

impl Settings {
    pub fn read(operator: &schema::Operator<'_>) -> Self {
        let mut s = Self {
            dilation: [1, 1],
            ..Self::default()
        };
        if let Some(o) = operator.options_as_convolution() {
            (s.same, s.activation) = (o.padding() == 0, o.activation());
            s.stride = [o.stride_h(), o.stride_w()];
            s.dilation = [o.dilation_h(), o.dilation_w()];
        } else if let Some(o) = operator.options_as_depthwise() {
            (s.same, s.activation) = (o.padding() == 0, o.activation());
            s.stride = [o.stride_h(), o.stride_w()];
            s.dilation = [o.dilation_h(), o.dilation_w()];
        } else if let Some(o) = operator.options_as_pool() {
            (s.same, s.activation) = (o.padding() == 0, o.activation());
            s.stride = [o.stride_h(), o.stride_w()];
            s.filter = [o.filter_h(), o.filter_w()];
        } else if let Some(o) = operator.options_as_dense() {
            (s.activation, s.keep_dims) = (o.activation(), o.keep_dims());
            s.shuffled_weights = o.weights_format() != 0;
        } else if let Some(o) = (operator.options_as_add())
            .or(operator.options_as_sub())
            .or(operator.options_as_mul())
        {
            s.activation = o.activation();
        } else if let Some(o) = (operator.options_as_softmax()).or(operator.options_as_leaky_relu())
        {
            s.factor = o.value();
        } else if let Some(o) = (operator.options_as_reshape()).or(operator.options_as_squeeze()) {
            s.axes = o.values().iter().flatten().map(i64::from).collect();
        } else if let Some(o) = operator.options_as_concatenation() {
            (s.axis, s.activation) = (o.axis(), o.activation());
        } else if let Some(o) = operator.options_as_gather() {
            (s.axis, s.batch_dims) = (o.axis(), o.batch_dims());
        } else if let Some(o) = (operator.options_as_pack()).or(operator.options_as_unpack()) {
            s.axis = o.axis();
        } else if let Some(o) = operator.options_as_reducer() {
            s.keep_dims = o.keep_dims();
        } else if let Some(o) = operator.options_as_resize() {
            (s.align_corners, s.half_pixel_centers) = (o.align_corners(), o.half_pixel_centers());
        } else if let Some(o) = operator.options_as_bilinear() {
            (s.align_corners, s.half_pixel_centers) = (o.align_corners(), o.half_pixel_centers());
        } else if let Some(o) = operator.options_as_transposed() {
            (s.same, s.stride) = (o.padding() == 0, [o.stride_h(), o.stride_w()]);
        } else if let Some(o) = operator.options_as_slice() {
            s.slice = SliceMasks {
                begin: o.begin(),
                end: o.end(),
                shrink: o.shrink(),
                unusual: o.ellipsis() != 0 || o.new_axis() != 0 || o.offset(),
            };
        }
        s
    }
}

/// How a convolution's or a pool's window moves along one axis. Each figure fits an `i32`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    pub taps: usize,
    pub dilation: usize,
    /// From the first tap to the last, both included.
    pub span: usize,
    pub stride: usize,
    /// The padding at the top or the left.
    pub before: usize,
    /// The output's length.
    pub steps: usize,
}

impl Sweep {
    /// Along the height (0) or the width (1) of an input of length `len`.
    pub fn new(settings: &Settings, side: usize, taps: usize, len: usize) -> Option<Self> {
        let positive = |n: i32| usize::try_from(n).ok().filter(|&n| n > 0);
        let stride = positive(settings.stride[side])?;
        let dilation = positive(settings.dilation[side])?;
        let reach = taps.checked_sub(1)?.checked_mul(dilation)?;
        let span = positive(i32::try_from(reach).ok()?.checked_add(1)?)?;
        let starts = if settings.same {
            len
        } else {
            len.saturating_sub(reach)
        };
        let steps = starts.div_ceil(stride);
        Some(Self {
            taps,
            dilation,
            span,
            stride,
            before: (steps.saturating_sub(1) * stride + span).saturating_sub(len) / 2,
            steps,
        })
    }
}

/// An axis that may count from the end, as an index.
pub(super) fn axis_index(axis: impl Into<i64>, rank: usize) -> Option<usize> {
    let axis = axis.into();
    let index = if axis < 0 { axis + rank as i64 } else { axis };
    usize::try_from(index).ok().filter(|&index| index < rank)
}
