//! The whole runtime. `tileplan` does its planning, so it has no index or offset arithmetic.

use tileplan::placement::{Buffer, Placed, Placement};
use tileplan::split::{Balanced, Split};
use tileplan::tiling::{Action, OUTPUT, Piece, Tiling};
use tileplan::{Error, Word, heapless};

use crate::kernels::compute;
use crate::machine::{Byte, CORES, ENGINE, Machine, WORD_BYTES};
use crate::model::{Layer, MAX_ACTIVATIONS, Network, OPERANDS, Tensor};

const WORDS: usize = Placement::arena_bound(MAX_ACTIVATIONS);
pub type Activations = Placed<u32, [Word; WORDS]>;

/// Gives each activation its bytes of one arena.
pub fn place(network: &Network) -> Result<Activations, Error> {
    let buffer = |&bytes| Buffer::unused(bytes).align(WORD_BYTES);
    let mut buffers: heapless::Vec<_, MAX_ACTIVATIONS> =
        network.activations.iter().map(buffer).collect();
    for (step, layer) in network.layers.iter().enumerate() {
        for activation in layer.activations() {
            buffers[activation].use_at(step);
        }
    }
    Placement::new(&buffers)?.solve([Word::ZERO; WORDS])
}

pub struct Runtime<'a, 'm> {
    pub activations: &'a Activations,
    pub arena: &'m [Byte],
    pub local: &'m [Byte],
}

impl<'m> Runtime<'_, 'm> {
    pub fn memory(&self, tensor: Tensor<'m>) -> Result<&'m [Byte], Error> {
        match tensor {
            Tensor::Constant(bytes) => Ok(bytes),
            Tensor::Activation(number) => self.activations.bytes(number)?.slice(self.arena),
        }
    }

    /// Runs one layer, and returns how it was tiled.
    pub fn run(
        &self,
        layer: &Layer<'m>,
        machine: &mut impl Machine<'m>,
    ) -> Result<Tiling<u32, 4, OPERANDS>, Error> {
        let tiling = layer.nest.fit(self.local.len())?;
        let tensor = |piece: Piece<u32, 4, OPERANDS>| self.memory(layer.tensors[piece.operand()]);
        for action in tiling.schedule() {
            match action {
                Action::Load(piece) => {
                    machine.start(piece.transfers(&ENGINE)?, tensor(piece)?, self.local)
                }
                Action::Store(piece) => {
                    machine.start(piece.transfers(&ENGINE)?, self.local, tensor(piece)?)
                }
                Action::Wait(_) => machine.wait(),
                Action::Compute(step) => {
                    let shares = Balanced::new(step.operand(OUTPUT)?.block().elements(), CORES)?;
                    machine.on_each_core(|core| {
                        let share = shares.get(core).unwrap_or_default();
                        compute(layer.kind, step, self.local, share)
                            .expect("the blocks are in local memory");
                    });
                }
            }
        }
        Ok(tiling)
    }
}
