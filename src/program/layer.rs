use super::format::{Record, header, layer, operand};
use super::{Operand, Weights};

macro_rules! operators {
    ($($(#[$doc:meta])+ $variant:ident = $code:literal $name:literal,)+) => {
        /// What a layer computes. `docs/program.md` gives each one's parameters.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        #[repr(u32)]
        pub enum Operator {
            $($(#[$doc])+ $variant = $code,)+
        }

        impl Operator {
            /// The operator with this number, which is `operator as u32`.
            #[must_use]
            pub const fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)+
                    _ => None,
                }
            }

            /// Its name in capitals, which is also that of its kernel in the `kernels` module.
            #[must_use]
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

operators! {
    /// No kernel: the caller writes a row of the input whose number is [`Layer::origin`].
    Input = 0 "INPUT",
    /// A convolution, which may have groups.
    Conv = 1 "CONV",
    /// A depthwise convolution, which may have a multiplier.
    Depthwise = 2 "DEPTHWISE",
    /// A dense layer over each pixel's channels or, as a fold, over the whole input.
    Dense = 3 "DENSE",
    /// The average of the taps inside the input.
    AveragePool = 4 "AVERAGE_POOL",
    /// The greatest of the taps inside the input.
    MaxPool = 5 "MAX_POOL",
    /// A mean over any axes.
    Mean = 6 "MEAN",
    /// A sum, with broadcasting.
    Add = 7 "ADD",
    /// A difference, with broadcasting.
    Sub = 8 "SUB",
    /// A product, with broadcasting.
    Mul = 9 "MUL",
    /// A copy into the middle of a filled output.
    Pad = 10 "PAD",
    /// Copies of several inputs, side by side.
    Concatenation = 11 "CONCATENATION",
    /// A resize to the nearest neighbour.
    Resize = 12 "RESIZE",
    /// A copy with the axes in another order.
    Transpose = 13 "TRANSPOSE",
    /// A plain copy.
    Reshape = 14 "RESHAPE",
    /// A softmax over the channels.
    Softmax = 15 "SOFTMAX",
    /// Any function from a byte to a byte: an activation, or a change of quantisation.
    Table = 16 "TABLE",
    /// From floats to integers.
    Quantize = 17 "QUANTIZE",
    /// From integers to floats.
    Dequantize = 18 "DEQUANTIZE",
}

impl Operator {
    /// Whether its layers have a [`Filter`].
    pub(crate) const fn slides(self) -> bool {
        matches!(
            self,
            Self::Conv | Self::Depthwise | Self::AveragePool | Self::MaxPool
        )
    }
}

/// How a layer is cut into steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[repr(u32)]
pub enum Kind {
    /// One step, whose operands all have their rows together.
    Whole = 0,
    /// A step for each row of the output.
    Rows = 1,
    /// A step for each row of the one input. Scratch lasts through them all, and the last writes the
    /// output.
    Fold = 2,
}

/// How a convolution's or a pool's taps move. Each pair is for rows and then columns.
///
/// Tap `k` of output `o` reads input `o × stride + k × dilation − padding`, if that exists. The check
/// of a program ensures that only padding is 0, and that these sums fit an `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Filter {
    /// The number of taps.
    pub size: [usize; 2],
    /// The distance between outputs.
    pub stride: [usize; 2],
    /// The distance between taps.
    pub dilation: [usize; 2],
    /// The padding above and to the left.
    pub padding: [usize; 2],
}

/// An operator with its operands and parameters. Each accessor takes constant time.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Layer<'a> {
    pub(super) record: Record<'a>,
    pub(super) index: usize,
}

impl<'a> Layer<'a> {
    /// Its number in the program.
    #[must_use]
    pub const fn index(&self) -> usize {
        self.index
    }

    /// What it computes.
    #[must_use]
    pub fn operator(&self) -> Operator {
        let [code, ..] = self.record.bytes(layer::TAGS);
        Operator::from_code(code.into()).unwrap_or(Operator::Input)
    }

    /// How it is cut into steps.
    #[must_use]
    pub fn kind(&self) -> Kind {
        match self.record.bytes(layer::TAGS) {
            [_, 1, ..] => Kind::Rows,
            [_, 2, ..] => Kind::Fold,
            _ => Kind::Whole,
        }
    }

    /// The number of the model's operator that it comes from or, for [`Operator::Input`], of the input.
    /// A batch of images has a layer for each image.
    #[must_use]
    pub fn origin(&self) -> usize {
        self.record.get(layer::ORIGIN)
    }

    /// The least and the greatest output, which is how an activation is fused.
    #[must_use]
    pub fn bounds(&self) -> [i8; 2] {
        let [.., least, greatest] = self.record.bytes(layer::TAGS);
        [least as i8, greatest as i8]
    }

    /// The number of its steps.
    #[must_use]
    pub fn step_count(&self) -> usize {
        match self.kind() {
            Kind::Whole => 1,
            Kind::Rows => self.output().rows(),
            Kind::Fold => self.input_unchecked(0).rows(),
        }
    }

    /// What it writes.
    #[must_use]
    pub fn output(&self) -> Operand<'a> {
        Operand(self.record.follow(layer::OPERANDS))
    }

    /// The number of operands that it reads. Weights are not among them.
    #[must_use]
    pub fn input_count(&self) -> usize {
        self.record.get(layer::READS)
    }

    /// An operand that it reads.
    #[must_use]
    pub fn input(&self, index: usize) -> Option<Operand<'a>> {
        (index < self.input_count()).then(|| self.input_unchecked(index))
    }

    /// Every layer but an [`Operator::Input`] has an input 0.
    pub(crate) fn input_unchecked(&self, index: usize) -> Operand<'a> {
        let earlier = index.wrapping_mul(operand::READ_LEN);
        Operand(self.output().0.skip(earlier.wrapping_add(operand::LEN)))
    }

    /// How its taps move. A layer that is no convolution or pool has one tap.
    #[must_use]
    pub fn filter(&self) -> Filter {
        let record = self.record.follow(layer::FILTER);
        Filter {
            size: [record.get(0), record.get(1)],
            stride: [record.get(2), record.get(3)],
            dilation: [record.get(4), record.get(5)],
            padding: [record.get(6), record.get(7)],
        }
    }

    /// The bytes of scratch that each step has for its kernel.
    #[must_use]
    pub fn scratch_len(&self) -> usize {
        self.record.get(layer::SCRATCH)
    }

    /// Its parameters, in the form that `docs/program.md` gives for its operator.
    #[must_use]
    pub fn parameters(&self) -> &'a [u8] {
        let rest = self.record.follow(layer::PARAMETERS).rest().as_flattened();
        let len = self.record.get(layer::PARAMETER_BYTES);
        rest.get(..len).unwrap_or_default()
    }

    /// The weights of a convolution or a dense layer, if the program was compiled for the caller's
    /// kernels and they match the layer's shapes.
    #[must_use]
    pub fn weights(&self) -> Option<Weights<'a>> {
        Weights::of(self)
    }

    /// Whether weights are in the plain form, and not packed for this crate's kernels.
    pub(crate) fn is_plain(&self) -> bool {
        self.record.jump(0).get(header::PLAIN) != 0
    }
}
