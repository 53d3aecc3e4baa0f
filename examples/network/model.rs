//! Two of MLPerf Tiny's architectures in int8, with seeded weights and a seeded image.
//!
//! Activations are `[rows, columns, channels]`. Channels are padded to whole words, and the final
//! softmax is left out, since it does not change which class wins.

use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::rand_core::{Rng, SeedableRng};
use tileplan::tiling::{BIAS, INPUT, Kernel, Nest, OUTPUT, SECOND_INPUT, WEIGHTS};
use tileplan::{Error, heapless};

use crate::machine::Byte;

pub const WORD_BYTES: u32 = 4;
pub const MAX_ACTIVATIONS: usize = 32;
/// Enough for either network's image, weights and biases.
pub const CONSTANT_BYTES: usize = 256 << 10;
/// The activation that a network reads first.
pub const IMAGE: Tensor = Tensor::Activation(0);

pub const MODELS: [&str; 2] = ["vww", "resnet8"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Convolution,
    Depthwise,
    Average,
    Add,
}

#[derive(Clone, Copy)]
pub enum Tensor<'m> {
    Activation(usize),
    Constant(&'m [Byte]),
}

pub struct Layer<'m> {
    pub kind: Kind,
    /// The side of the square kernel, and its stride.
    #[cfg_attr(
        target_os = "none",
        allow(dead_code, reason = "only the host checks layers")
    )]
    pub kernel: (u32, u32),
    pub nest: Nest<u32>,
    /// By operand number.
    pub tensors: [Tensor<'m>; 4],
    divisor: i32,
    least: i32,
}

impl Layer<'_> {
    pub fn activations(&self) -> impl Iterator<Item = usize> {
        self.tensors.iter().filter_map(|tensor| match *tensor {
            Tensor::Activation(number) => Some(number),
            Tensor::Constant(_) => None,
        })
    }

    /// Scales a sum back to int8, and applies the ReLU if there is one.
    pub fn requantise(&self, sum: i32) -> i8 {
        (sum / self.divisor).clamp(self.least, i8::MAX.into()) as i8
    }
}

pub struct Network<'m> {
    pub image: &'m [Byte],
    /// The bytes of each activation.
    pub activations: heapless::Vec<u32, MAX_ACTIVATIONS>,
    pub layers: heapless::Vec<Layer<'m>, MAX_ACTIVATIONS>,
    unused_constants: &'m [Byte],
    rng: Xoshiro128PlusPlus,
}

/// An activation's number and shape.
type Activation = (usize, [u32; 3]);

const RELU: i32 = 0;
const LINEAR: i32 = i8::MIN as i32;

impl<'m> Network<'m> {
    /// One of [`MODELS`]. It writes its image, weights and biases to `constants`.
    pub fn new(model: &str, constants: &'m [Byte]) -> Result<Self, Error> {
        let mut network = Self {
            image: &[],
            activations: heapless::Vec::new(),
            layers: heapless::Vec::new(),
            unused_constants: constants,
            rng: Xoshiro128PlusPlus::seed_from_u64(1),
        };
        match model {
            "vww" => network.mobilenet_v1()?,
            "resnet8" => network.resnet8()?,
            _ => panic!("the model must be one of {MODELS:?}"),
        }
        Ok(network)
    }

    /// Visual wake words: MobileNetV1 at a quarter of its width.
    fn mobilenet_v1(&mut self) -> Result<(), Error> {
        let image = self.image(96);
        let mut x = self.convolution(image, 8, (3, 2), RELU)?;
        let strides = [1, 2, 1, 2, 1, 2, 1, 1, 1, 1, 1, 2, 1];
        let channels = [16, 32, 32, 64, 64, 128, 128, 128, 128, 128, 128, 256, 256];
        for (stride, channels) in strides.into_iter().zip(channels) {
            x = self.depthwise(x, stride)?;
            x = self.convolution(x, channels, (1, 1), RELU)?;
        }
        self.classify(x, 2)
    }

    /// Image classification: three residual blocks.
    fn resnet8(&mut self) -> Result<(), Error> {
        let image = self.image(32);
        let mut x = self.convolution(image, 16, (3, 1), RELU)?;
        for (stride, channels) in [(1, 16), (2, 32), (2, 64)] {
            let y = self.convolution(x, channels, (3, stride), RELU)?;
            let y = self.convolution(y, channels, (3, 1), LINEAR)?;
            if stride > 1 {
                x = self.convolution(x, channels, (1, stride), LINEAR)?;
            }
            let nest = Nest::elementwise(&x.1, 2, 1)?;
            x = self.push(Kind::Add, (1, 1), nest, &[x, y], RELU)?;
        }
        self.classify(x, 10)
    }

    /// Three colours, and one channel of padding.
    fn image(&mut self, side: u32) -> Activation {
        let bytes = side * side * WORD_BYTES;
        self.image = self.constant(bytes, |random| random & 0x00FF_FFFF);
        self.activations.push(bytes).expect("it is the first");
        (0, [side, side, WORD_BYTES])
    }

    fn convolution(
        &mut self,
        x: Activation,
        channels: u32,
        kernel: (u32, u32),
        least: i32,
    ) -> Result<Activation, Error> {
        let kernels = [Kernel::new(kernel.0).stride(kernel.1).same(); 2];
        let nest = Nest::convolution(&x.1, channels.next_multiple_of(WORD_BYTES), &kernels, 1)?;
        self.push(Kind::Convolution, kernel, nest.bias(4)?, &[x], least)
    }

    fn depthwise(&mut self, x: Activation, stride: u32) -> Result<Activation, Error> {
        let nest = Nest::depthwise(&x.1, &[Kernel::new(3).stride(stride).same(); 2], 1)?;
        self.push(Kind::Depthwise, (3, stride), nest.bias(4)?, &[x], RELU)
    }

    /// A global average, and a dense layer on its one pixel.
    fn classify(&mut self, x: Activation, classes: u32) -> Result<(), Error> {
        let side = x.1[0];
        let nest = Nest::pooling(&x.1, &[Kernel::new(side); 2], 1)?;
        let x = self.push(Kind::Average, (side, side), nest, &[x], LINEAR)?;
        self.convolution(x, classes, (1, 1), LINEAR).map(drop)
    }

    fn push(
        &mut self,
        kind: Kind,
        kernel: (u32, u32),
        nest: Nest<u32>,
        inputs: &[Activation],
        least: i32,
    ) -> Result<Activation, Error> {
        let output = (
            self.activations.len(),
            nest.view(OUTPUT)?
                .shape()
                .try_into()
                .expect("it is an image"),
        );
        let mut tensors = [Tensor::Constant(&[]); 4];
        for (operand, (number, _)) in [OUTPUT, INPUT, SECOND_INPUT]
            .into_iter()
            .zip([&output].into_iter().chain(inputs))
        {
            tensors[operand] = Tensor::Activation(*number);
        }
        let divisor = match kind {
            Kind::Add => 1,
            Kind::Average => kernel.0 * kernel.0,
            Kind::Convolution | Kind::Depthwise => {
                let bias = |random| (random as i32 >> 20) as u32;
                tensors[WEIGHTS] =
                    Tensor::Constant(self.constant(nest.byte_len(WEIGHTS)?, |random| random));
                tensors[BIAS] = Tensor::Constant(self.constant(nest.byte_len(BIAS)?, bias));
                // This keeps the activations' spread steady from layer to layer.
                let [_, _, channels] = output.1;
                52 * (nest.byte_len(WEIGHTS)? / channels).isqrt()
            }
        };
        let layer = Layer {
            kind,
            kernel,
            nest: nest.inner_grain(WORD_BYTES)?,
            tensors,
            divisor: divisor as i32,
            least,
        };
        let has_room = self.activations.push(nest.byte_len(OUTPUT)?).is_ok()
            && self.layers.push(layer).is_ok();
        assert!(has_room, "raise `MAX_ACTIVATIONS`");
        Ok(output)
    }

    /// Words that `word` makes from random ones.
    fn constant(&mut self, bytes: u32, word: impl Fn(u32) -> u32) -> &'m [Byte] {
        let constant = self
            .unused_constants
            .split_off(..bytes as usize)
            .expect("raise `CONSTANT_BYTES`");
        for bytes in constant.as_chunks::<4>().0 {
            for (byte, value) in bytes.iter().zip(word(self.rng.next_u32()).to_le_bytes()) {
                byte.set(value as i8);
            }
        }
        constant
    }
}
