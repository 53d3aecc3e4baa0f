//! A layer of a program before it has addresses, and what every operator needs to make one.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::requantize::multiplier;
use super::{Options, arithmetic, copies, functions, sliding};
use crate::program::{ElementType, Filter, Kind, Operator};
use crate::tflite::model::Model;
use crate::tflite::operator;
use crate::tflite::schema::{Code, Type};
use crate::tflite::tensor::Tensor;

/// Why no kernel runs an operator, in words that follow its name. It is empty if none ever does.
pub(super) type Refusal = String;

/// The span, stride, rows before and repeat of a [`Slide`](crate::graph::Slide).
pub(super) type Window = [usize; 4];

pub(super) const EACH_ROW: Window = [1, 1, 0, 1];

/// One of the model's tensors as a layer sees it.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub tensor: usize,
    /// Rows, columns and channels, of one image if the layer takes a batch image by image.
    pub shape: [usize; 3],
    /// The rows that each step reads, or `None` for all.
    pub window: Option<Window>,
}

impl View {
    /// A tensor cut into `rows` rows, which must divide its elements.
    pub fn new(model: &Model<'_>, tensor: usize, rows: usize, window: Option<Window>) -> Self {
        let row = model.tensors[tensor].elements() / rows;
        let last = model.tensors[tensor].shape.last().copied();
        let channels = last.filter(|&len| row.is_multiple_of(len)).unwrap_or(row);
        Self {
            tensor,
            shape: [rows, row / channels, channels],
            window,
        }
    }
}

#[derive(Clone)]
pub(super) struct Recipe {
    pub operator: Operator,
    pub kind: Kind,
    pub output: View,
    pub inputs: Vec<View>,
    pub parameters: Vec<u8>,
    pub bounds: [i8; 2],
    pub filter: Filter,
    pub scratch: usize,
    /// The program has this many layers for it, each for one image of a batch.
    pub images: usize,
}

impl Recipe {
    pub fn new(operator: Operator, kind: Kind, inputs: Vec<View>, output: View) -> Self {
        let sums = 4 * output.shape.iter().product::<usize>();
        Self {
            operator,
            kind,
            output,
            inputs,
            parameters: Vec::new(),
            bounds: [i8::MIN, i8::MAX],
            filter: Filter {
                size: [1; 2],
                stride: [1; 2],
                dilation: [1; 2],
                padding: [0; 2],
            },
            scratch: if kind == Kind::Fold { sums } else { 0 },
            images: 1,
        }
    }

    /// Appends parameters.
    pub fn words(&mut self, words: impl IntoIterator<Item = i32>) {
        (self.parameters).extend(words.into_iter().flat_map(i32::to_le_bytes));
    }

    /// Appends nested loops, each a length and two strides, with neighbours merged where they can be.
    pub fn loops(&mut self, loops: impl IntoIterator<Item = [usize; 3]>) {
        let mut merged: Vec<[usize; 3]> = Vec::new();
        for [len, a, b] in loops.into_iter().filter(|&[len, ..]| len > 1) {
            match merged.last_mut() {
                Some(outer) if outer[1..] == [len * a, len * b] => *outer = [outer[0] * len, a, b],
                _ => merged.push([len, a, b]),
            }
        }
        if merged.is_empty() {
            merged.push([1, 0, 0]);
        }
        self.words([merged.len() as i32]);
        self.words(merged.into_iter().flatten().map(|number| number as i32));
    }
}

/// A tensor's quantisation.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scale {
    pub step: f32,
    pub zero: i32,
}

/// One operator, to be run in one way.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub model: &'a Model<'a>,
    pub operator: &'a operator::Operator<'a>,
    pub options: &'a Options,
    pub kind: Kind,
    /// The rows that the graph gives the first input and the output, or 1 for a whole layer.
    pub rows: [usize; 2],
}

impl<'a> Task<'a> {
    pub fn recipe(&self) -> Result<Recipe, Refusal> {
        match self.operator.code {
            Code::CONV_2D | Code::DEPTHWISE_CONV_2D => sliding::convolution(self),
            Code::AVERAGE_POOL_2D | Code::MAX_POOL_2D => sliding::pool(self),
            Code::REDUCE_MAX => sliding::maximum(self),
            Code::FULLY_CONNECTED => sliding::dense(self),
            Code::ADD | Code::SUB | Code::MUL => arithmetic::binary(self),
            Code::MEAN => arithmetic::mean(self),
            Code::SOFTMAX => arithmetic::softmax(self),
            Code::PAD | Code::PADV2 => copies::pad(self),
            Code::CONCATENATION => copies::concatenation(self),
            Code::TRANSPOSE => copies::transpose(self),
            Code::TILE => copies::tile(self),
            Code::RESHAPE | Code::EXPAND_DIMS | Code::SQUEEZE => copies::reshape(self),
            Code::RESIZE_NEAREST_NEIGHBOR => copies::resize(self),
            Code::QUANTIZE | Code::DEQUANTIZE => functions::conversion(self),
            Code::LOGISTIC
            | Code::TANH
            | Code::HARD_SWISH
            | Code::LEAKY_RELU
            | Code::RELU
            | Code::RELU6 => functions::activation(self),
            _ => Err(Refusal::new()),
        }
    }

    pub fn tensor(&self, index: usize) -> &'a Tensor<'a> {
        &self.model.tensors[index]
    }

    /// An input that the kernel reads as it runs.
    pub fn input(&self, position: usize) -> Result<usize, Refusal> {
        let index = self.operator.input(position).ok_or("without an input")?;
        let tensor = self.tensor(index);
        element_type(tensor)?;
        let is_there = tensor.is_activation() || tensor.constant().is_some_and(|c| !c.is_empty());
        require(is_there, "on an empty, sparse or variable tensor")?;
        Ok(index)
    }

    pub fn output(&self) -> Result<usize, Refusal> {
        match self.operator.outputs[..] {
            [index] if self.tensor(index).is_activation() => {
                element_type(self.tensor(index)).map(|_| index)
            }
            _ => Err("without exactly one output".into()),
        }
    }

    /// The first input and the output.
    pub fn ends(&self) -> Result<(usize, usize), Refusal> {
        Ok((self.input(0)?, self.output()?))
    }

    /// The values of an input that gives axes or lengths.
    pub fn integers(&self, position: usize) -> Result<Vec<i64>, Refusal> {
        let tensor = self.model.input_of(self.operator, position);
        let values = tensor.and_then(Tensor::integers);
        values.ok_or("with axes or sizes that are not constant".into())
    }

    /// The quantisation of a tensor that must be `i8`.
    pub fn int8(&self, index: usize) -> Result<Scale, Refusal> {
        let tensor = self.tensor(index);
        let other = || format!("on {}", tensor.element_type());
        (tensor.element == Type::INT8)
            .then_some(())
            .ok_or_else(other)?;
        scale(tensor)
    }

    /// The least and the greatest output that the fused activation leaves.
    pub fn bounds(&self, output: Scale) -> Result<[i8; 2], Refusal> {
        let reals = match self.operator.settings.activation {
            0 => [f32::NEG_INFINITY, f32::INFINITY],
            1 => [0.0, f32::INFINITY],
            2 => [-1.0, 1.0],
            3 => [0.0, 6.0],
            _ => return Err("with a fused activation that is no ReLU".into()),
        };
        Ok(reals.map(|real| output.quantize(real)))
    }

    pub fn view(&self, tensor: usize, rows: usize, window: Option<Window>) -> View {
        View::new(self.model, tensor, rows, window)
    }

    /// The window that spreads the first input's rows evenly over the steps.
    pub fn even_window(&self) -> Option<Window> {
        match (self.kind, self.rows) {
            (Kind::Whole, _) => None,
            (Kind::Fold, _) => Some(EACH_ROW),
            (_, [from, to]) if from > to => Some([from / to, from / to, 0, 1]),
            (_, [from, to]) => Some([1, 1, 0, to / from]),
        }
    }

    /// A layer that takes its one input and its output in the rows that the graph has.
    pub fn row_for_row(&self, operator: Operator) -> Result<Recipe, Refusal> {
        let (x, y) = self.ends()?;
        let input = self.view(x, self.rows[0], self.even_window());
        let output = self.view(y, self.rows[1], None);
        Ok(Recipe::new(operator, self.kind, [input].into(), output))
    }

    /// The axis of a tensor that the steps go along, unless there is one step.
    pub fn stepped_axis(&self, tensor: usize) -> Option<usize> {
        (self.tensor(tensor).row_axis()).filter(|_| self.kind != Kind::Whole)
    }
}

impl Scale {
    /// The nearest `i8`.
    pub fn quantize(self, real: f32) -> i8 {
        ((real / self.step).round() + self.zero as f32) as i8
    }
}

pub(super) fn require(holds: bool, otherwise: &str) -> Result<(), Refusal> {
    holds.then_some(()).ok_or_else(|| otherwise.into())
}

pub(super) fn shapes_agree(agree: bool) -> Result<(), Refusal> {
    require(agree, "with shapes that do not agree")
}

pub(super) fn element_type(tensor: &Tensor<'_>) -> Result<ElementType, Refusal> {
    match tensor.element {
        Type::INT8 => Ok(ElementType::Int8),
        Type::UINT8 => Ok(ElementType::UInt8),
        Type::FLOAT32 => Ok(ElementType::Float32),
        _ => Err(format!("on {}", tensor.element_type())),
    }
}

/// The quantisation of an `i8` or `u8` tensor.
pub(super) fn scale(tensor: &Tensor<'_>) -> Result<Scale, Refusal> {
    let zeros = match tensor.element {
        Type::INT8 => -128..128,
        Type::UINT8 => 0..256,
        _ => return Err(format!("on {}", tensor.element_type())),
    };
    match tensor.quantization() {
        Some((step, zero)) if step > 0.0 && step.is_finite() && zeros.contains(&zero) => {
            let zero = zero as i32;
            Ok(Scale { step, zero })
        }
        _ => Err("on a tensor without one valid scale and zero point".into()),
    }
}

/// A real factor as a multiplier and a shift.
pub(super) fn fixed(factor: impl Into<f64>) -> Result<(i32, i32), Refusal> {
    multiplier(factor.into()).ok_or("with scales too far apart".into())
}

/// What one step sees of a shape, if the steps go along `axis`.
pub(super) fn step_shape(shape: &[usize], axis: Option<usize>) -> Vec<usize> {
    let len = |(at, &len)| if Some(at) == axis { 1 } else { len };
    shape.iter().enumerate().map(len).collect()
}

/// The distance between neighbours along each axis of a packed tensor.
pub(super) fn strides(shape: &[usize], element: usize) -> Vec<usize> {
    let stride = |axis: usize| element * shape[axis + 1..].iter().product::<usize>();
    (0..shape.len()).map(stride).collect()
}
