//! The board as a machine, and its memories.

use tileplan::Error;
use tileplan::tiling::OUTPUT;
use tileplan::transfer::Descriptor;

use crate::machine::{self, Byte, Machine, NO_BYTES, copy, digest};
use crate::model::{CONSTANT_BYTES, IMAGE, MODELS, Network};
use crate::pi::{self, Board, println};
use crate::runtime::{Runtime, place};

#[repr(align(4))]
struct Memory<const BYTES: usize>([Byte; BYTES]);

static CONSTANTS: Memory<CONSTANT_BYTES> = Memory([const { Byte::new(0) }; CONSTANT_BYTES]);
static ARENA: Memory<{ 54 << 10 }> = Memory([const { Byte::new(0) }; 54 << 10]);
static LOCAL: Memory<{ 16 << 10 }> = Memory([const { Byte::new(0) }; 16 << 10]);

const _: () = assert!(machine::CORES == pi::CORES);

impl Machine<'static> for Board {
    fn start(
        &mut self,
        descriptors: impl IntoIterator<Item = Descriptor<u32, 1>>,
        source: &'static [Byte],
        destination: &'static [Byte],
    ) {
        let (from, to) = (
            source.as_ptr().cast(),
            destination.as_ptr().cast_mut().cast(),
        );
        // SAFETY: both memories are static and may be written through a shared reference. The
        // descriptors lie within them, and the schedule keeps the cores off those bytes.
        unsafe { self.dma.start(descriptors, from, to) }.expect("the engine takes the descriptors");
    }

    fn wait(&mut self) {
        self.dma.wait().expect("the engine finishes");
    }

    fn on_each_core(&mut self, job: impl Fn(usize) + Sync) {
        self.cores.run(job);
    }
}

pub fn run(mut board: Board) {
    match pi::with_argument(|model| run_network(model.unwrap_or(MODELS[0]), &mut board)) {
        Ok(hash) => println!("digest: {hash}"),
        Err(error) => panic!("{error}"),
    }
}

fn run_network(model: &str, board: &mut Board) -> Result<u32, Error> {
    let network = Network::new(model, &CONSTANTS.0)?;
    let runtime = Runtime {
        activations: &place(&network)?,
        arena: &ARENA.0,
        local: &LOCAL.0,
    };
    copy(network.image, runtime.memory(IMAGE)?);
    let mut hash = NO_BYTES;
    for layer in &network.layers {
        let _ = runtime.run(layer, board)?;
        hash = digest(hash, runtime.memory(layer.tensors[OUTPUT])?);
    }
    Ok(hash)
}
