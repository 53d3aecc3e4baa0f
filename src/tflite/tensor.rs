use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use super::schema::Type;

/// The most elements or bytes in a tensor, so that the product of two lengths fits an `i64`.
pub(super) const MAX_LEN: usize = i32::MAX as usize;
pub(super) const MAX_RANK: usize = 16;

/// One of a [`Model`](super::Model)'s tensors.
#[derive(Clone, Debug)]
pub struct Tensor<'a> {
    pub(super) name: String,
    /// The true shape, which is not always the stored one.
    pub(super) shape: Vec<usize>,
    pub(super) element: Type,
    /// Empty without quantisation. These two are as the file has them, unchecked.
    pub(super) scales: Vec<f32>,
    pub(super) zero_points: Vec<i64>,
    /// A constant's bytes, which may be sparse or compressed: see [`Self::constant`].
    pub(super) data: Option<Cow<'a, [u8]>>,
    pub(super) sparse: bool,
    /// The elements of its stored shape, if an interpreter gives it room among the activations.
    pub(super) allocated: Option<usize>,
    /// State that an operator keeps from run to run.
    pub(super) variable: bool,
    /// A bit for each axis whose length the converter did not know.
    pub(super) open_axes: u32,
    /// Whether an empty shape is known to mean a scalar.
    pub(super) has_rank: bool,
}

impl Tensor<'_> {
    /// The name that the converter gave it, with control characters replaced.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The length of each axis. Where the file leaves one open, it is worked out for a batch of 1.
    #[must_use]
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// TensorFlow Lite's name for the type of its elements, such as `INT8` or `FLOAT32`.
    #[must_use]
    pub fn element_type(&self) -> &'static str {
        self.element.variant_name().unwrap_or("UNKNOWN")
    }

    /// Its size in bytes, with its elements packed.
    #[must_use]
    pub fn bytes(&self) -> usize {
        let bits = self.elements() as u64 * self.bits().unwrap_or(0);
        usize::try_from(bits.div_ceil(8)).unwrap_or(usize::MAX)
    }

    /// The scale and the zero point, if the whole tensor has one of each.
    #[must_use]
    pub fn quantization(&self) -> Option<(f32, i64)> {
        match (&self.scales[..], &self.zero_points[..]) {
            (&[scale], &[zero_point]) => Some((scale, zero_point)),
            _ => None,
        }
    }

    pub(super) fn elements(&self) -> usize {
        self.shape.iter().product()
    }

    /// The bits in an element, if the type fixes them.
    pub(super) fn bits(&self) -> Option<u64> {
        Some(match self.element {
            Type::INT2 => 2,
            Type::INT4 | Type::UINT4 => 4,
            Type::INT8 | Type::UINT8 | Type::BOOL | Type::FLOAT8_E4M3FN | Type::FLOAT8_E5M2 => 8,
            Type::INT16 | Type::UINT16 | Type::FLOAT16 | Type::BFLOAT16 => 16,
            Type::INT32 | Type::UINT32 | Type::FLOAT32 | Type::RESOURCE => 32,
            Type::INT64 | Type::UINT64 | Type::FLOAT64 | Type::COMPLEX64 => 64,
            Type::COMPLEX128 => 128,
            _ => return None,
        })
    }

    /// A dense constant's elements: exactly [`Self::bytes`] of them, little-endian.
    pub(super) fn constant(&self) -> Option<&[u8]> {
        let data = self.data.as_deref()?;
        (!self.sparse && data.len() == self.bytes()).then_some(data)
    }

    /// The values of a short integer constant, such as a shape, axes or paddings.
    pub(super) fn integers(&self) -> Option<Vec<i64>> {
        let data = self
            .constant()
            .filter(|_| self.elements() <= 4 * MAX_RANK)?;
        let (words, longs) = (data.as_chunks().0.iter(), data.as_chunks().0.iter());
        match self.element {
            Type::INT32 => Some(words.map(|&w| i32::from_le_bytes(w).into()).collect()),
            Type::INT64 => Some(longs.map(|&w| i64::from_le_bytes(w)).collect()),
            _ => None,
        }
    }

    /// Whether it takes memory while the model runs, and none between runs.
    pub(super) fn is_activation(&self) -> bool {
        self.data.is_none() && !self.variable && self.elements() > 0
    }

    /// The first axis longer than 1, unless that is the batch or the last axis.
    pub(super) fn row_axis(&self) -> Option<usize> {
        let axis = self.shape.iter().position(|&len| len > 1)?;
        let whole_bytes = self.bits().is_some_and(|bits| bits >= 8);
        (axis > 0 && axis + 1 < self.shape.len() && whole_bytes).then_some(axis)
    }

    pub(super) fn rows(&self) -> usize {
        self.row_axis().map_or(1, |axis| self.shape[axis])
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Tensor<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{=str} {=[?]}", self.element_type(), self.shape());
    }
}

/// The lengths as a shape, if they are within the limits.
pub(super) fn checked_shape(lengths: impl IntoIterator<Item = i64>) -> Option<Vec<usize>> {
    let lengths = lengths.into_iter().take(MAX_RANK + 1);
    let shape: Vec<usize> = lengths.map(|n| n.try_into().ok()).collect::<Option<_>>()?;
    let product = (shape.iter()).try_fold(1usize, |all, &len| all.checked_mul(len.max(1)))?;
    (shape.len() <= MAX_RANK && product <= MAX_LEN).then_some(shape)
}
