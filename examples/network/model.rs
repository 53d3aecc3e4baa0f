//! The layers of two of MLPerf Tiny's architectures in int8, with seeded constants.
//!
//! Activations are `[rows, columns, channels]`. The final softmax is left out.

use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::rand_core::{Rng, SeedableRng};
use tileplan::tiling::{BIAS, INPUT, Kernel, MULTIPLIER, Nest, OUTPUT, SHIFT, WEIGHTS};
use tileplan::{Error, heapless};

use crate::machine::{Byte, ENGINE, WORD_BYTES};

pub const OPERANDS: usize = 7;
/// The operands that have an `i32` for each channel.
pub const PER_CHANNEL: [usize; 3] = [BIAS, MULTIPLIER, SHIFT];
pub const MAX_ACTIVATIONS: usize = 32;
/// Enough for either network's image and constants.
pub const CONSTANT_BYTES: usize = 288 << 10;
/// The activation that a network reads first.
pub const IMAGE: Tensor = Tensor::Activation(0);

pub const MODELS: [&str; 2] = ["vww", "resnet8"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Convolution,
    Depthwise,
    Pooling,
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
    pub nest: Nest<u32, 4, OPERANDS>,
    /// By operand number.
    pub tensors: [Tensor<'m>; OPERANDS],
}

impl Layer<'_> {
    pub fn activations(&self) -> impl Iterator<Item = usize> {
        self.tensors.iter().filter_map(|tensor| match *tensor {
            Tensor::Activation(number) => Some(number),
            Tensor::Constant(_) => None,
        })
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

impl<'m> Network<'m> {
    /// One of [`MODELS`]. It writes its image and constants to `constants`.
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
        let mut x = self.convolution(image, 8, (3, 2))?;
        let strides = [1, 2, 1, 2, 1, 2, 1, 1, 1, 1, 1, 2, 1];
        let channels = [16, 32, 32, 64, 64, 128, 128, 128, 128, 128, 128, 256, 256];
        for (stride, channels) in strides.into_iter().zip(channels) {
            x = self.depthwise(x, stride)?;
            x = self.convolution(x, channels, (1, 1))?;
        }
        self.classify(x, 2)
    }

    /// Image classification: three residual blocks.
    fn resnet8(&mut self) -> Result<(), Error> {
        let image = self.image(32);
        let mut x = self.convolution(image, 16, (3, 1))?;
        for (stride, channels) in [(1, 16), (2, 32), (2, 64)] {
            let y = self.convolution(x, channels, (3, stride))?;
            let y = self.convolution(y, channels, (3, 1))?;
            if stride > 1 {
                x = self.convolution(x, channels, (1, stride))?;
            }
            let nest = Nest::elementwise(&x.1, 2, 1)?;
            x = self.push(Kind::Add, (1, 1), nest, &[x, y])?;
        }
        self.classify(x, 10)
    }

    fn image(&mut self, side: u32) -> Activation {
        let bytes = side * side * 3;
        self.image = self.constant(bytes);
        self.activations.push(bytes).expect("it is the first");
        (0, [side, side, 3])
    }

    fn convolution(
        &mut self,
        x: Activation,
        channels: u32,
        kernel: (u32, u32),
    ) -> Result<Activation, Error> {
        let kernels = [Kernel::new(kernel.0).stride(kernel.1).same(); 2];
        let nest = Nest::convolution(&x.1, channels, &kernels, 1)?;
        self.push(Kind::Convolution, kernel, nest.quantised()?, &[x])
    }

    fn depthwise(&mut self, x: Activation, stride: u32) -> Result<Activation, Error> {
        let nest = Nest::depthwise(&x.1, &[Kernel::new(3).stride(stride).same(); 2], 1)?;
        self.push(Kind::Depthwise, (3, stride), nest.quantised()?, &[x])
    }

    /// A global average, and a dense layer on its one pixel.
    fn classify(&mut self, x: Activation, classes: u32) -> Result<(), Error> {
        let side = x.1[0];
        let nest = Nest::pooling(&x.1, &[Kernel::new(side); 2], 1)?;
        let x = self.push(Kind::Pooling, (side, side), nest, &[x])?;
        // QEMU's engine cannot store less than a word.
        self.convolution(x, classes.next_multiple_of(WORD_BYTES), (1, 1))
            .map(drop)
    }

    fn push(
        &mut self,
        kind: Kind,
        kernel: (u32, u32),
        nest: Nest<u32, 4, OPERANDS>,
        inputs: &[Activation],
    ) -> Result<Activation, Error> {
        let output = (
            self.activations.len(),
            nest.view(OUTPUT)?
                .shape()
                .try_into()
                .expect("it is an image"),
        );
        let mut tensors = [Tensor::Constant(&[]); OPERANDS];
        tensors[OUTPUT] = Tensor::Activation(output.0);
        for (tensor, input) in tensors[INPUT..].iter_mut().zip(inputs) {
            *tensor = Tensor::Activation(input.0);
        }
        if matches!(kind, Kind::Convolution | Kind::Depthwise) {
            for operand in [WEIGHTS].into_iter().chain(PER_CHANNEL) {
                tensors[operand] = Tensor::Constant(self.constant(nest.byte_len(operand)?));
            }
        }
        let layer = Layer {
            kind,
            kernel,
            nest: nest.engine(&ENGINE)?,
            tensors,
        };
        let has_room = self.activations.push(nest.byte_len(OUTPUT)?).is_ok()
            && self.layers.push(layer).is_ok();
        assert!(has_room, "raise `MAX_ACTIVATIONS`");
        Ok(output)
    }

    fn constant(&mut self, bytes: u32) -> &'m [Byte] {
        let constant = self
            .unused_constants
            .split_off(..bytes as usize)
            .expect("raise `CONSTANT_BYTES`");
        for byte in constant {
            byte.set(self.rng.next_u32() as i8);
        }
        constant
    }
}
