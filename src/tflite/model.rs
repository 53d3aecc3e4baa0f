use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::operator::{Operator, Sweep, axis_index};
use super::schema::{self, Code};
use super::tensor::Tensor;

/// A TensorFlow Lite model, checked once. It borrows its weights from the file's bytes.
#[derive(Clone)]
pub struct Model<'a> {
    pub(super) file: &'a [u8],
    pub(super) root: schema::Model<'a>,
    /// These four are the main subgraph's.
    pub(super) tensors: Vec<Tensor<'a>>,
    pub(super) operators: Vec<Operator<'a>>,
    pub(super) inputs: Vec<usize>,
    pub(super) outputs: Vec<usize>,
}

impl<'a> Model<'a> {
    /// The tensors of the main subgraph, constants included, in the file's order.
    #[must_use]
    pub fn tensors(&self) -> &[Tensor<'a>] {
        &self.tensors
    }

    /// The model's inputs, as indices into [`tensors`](Self::tensors).
    #[must_use]
    pub fn inputs(&self) -> &[usize] {
        &self.inputs
    }

    /// The model's outputs, as indices into [`tensors`](Self::tensors).
    #[must_use]
    pub fn outputs(&self) -> &[usize] {
        &self.outputs
    }

    pub(super) fn input_of(&self, operator: &Operator, position: usize) -> Option<&Tensor<'a>> {
        Some(&self.tensors[operator.input(position)?])
    }

    /// The window of a 2D convolution or pool, along the height and along the width.
    pub(super) fn sweeps(&self, operator: &Operator) -> Option<[Sweep; 2]> {
        let taps = match operator.code {
            Code::CONV_2D | Code::DEPTHWISE_CONV_2D => {
                match self.input_of(operator, 1)?.shape[..] {
                    [_, height, width, _] => [height, width],
                    _ => return None,
                }
            }
            Code::AVERAGE_POOL_2D | Code::MAX_POOL_2D | Code::L2_POOL_2D => {
                (operator.settings.filter).map(|taps| usize::try_from(taps).unwrap_or(0))
            }
            _ => return None,
        };
        let [_, height, width, _] = self.input_of(operator, 0)?.shape[..] else {
            return None;
        };
        Some([
            Sweep::new(&operator.settings, 0, taps[0], height)?,
            Sweep::new(&operator.settings, 1, taps[1], width)?,
        ])
    }

    /// A bit for each axis that a mean, or the like, reduces.
    pub(super) fn reduced_axes(&self, operator: &Operator) -> Option<u32> {
        let rank = self.input_of(operator, 0)?.shape.len();
        let mut axes = self.input_of(operator, 1)?.integers()?.into_iter();
        axes.try_fold(0, |bits, axis| Some(bits | 1 << axis_index(axis, rank)?))
    }

    /// In older files, a scalar and a tensor of unknown rank look alike.
    pub(super) fn records_ranks(&self) -> bool {
        self.tensors.iter().any(|tensor| tensor.has_rank)
    }

    /// How a message names a tensor.
    pub(super) fn describe(&self, tensor: usize) -> String {
        format!("tensor {tensor} \"{}\"", self.tensors[tensor].name)
    }
}

impl fmt::Debug for Model<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("tensors", &self.tensors.len())
            .field("operators", &self.operators.len())
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Model<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Model of {} operators", self.operators.len());
    }
}
