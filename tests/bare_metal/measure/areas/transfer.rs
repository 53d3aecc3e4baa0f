use tileplan::Error;
use tileplan::layout::View;
use tileplan::prelude::*;
use tileplan::transfer::{Descriptor, Engine, Loop, Transfers};

/// A block of an image, and the same block by itself.
struct Job {
    source: View<u32, 4>,
    destination: View<u32, 4>,
    element_bytes: usize,
}

impl Job {
    fn new(image: &[u32], block: [core::ops::Range<u32>; 3]) -> Result<Self, Error> {
        let block = tileplan::layout::Block::new(block)?;
        Ok(Self {
            source: View::new(image)?.block(&block)?,
            destination: block.view(),
            element_bytes: 1,
        })
    }

    #[inline(always)]
    fn on<const LOOPS: usize>(
        &self,
        engine: &Engine<LOOPS>,
    ) -> Result<Transfers<u32, 4, LOOPS>, Error> {
        Transfers::new(&self.source, &self.destination, self.element_bytes, engine)
    }

    /// What a runtime has instead. It checks nothing, and takes it for granted that there are three
    /// axes, that the last is contiguous, and that the engine can step along the middle one.
    #[inline(always)]
    fn by_hand(&self, table: &mut [Descriptor<u32, 1>]) -> usize {
        let (&[rows, columns, channels], &[from_row, from_column, _], &[to_row, to_column, _]) = (
            self.source.shape(),
            self.source.strides(),
            self.destination.strides(),
        ) else {
            return 0;
        };
        let bytes = |elements: i64| (elements as u32).wrapping_mul(self.element_bytes as u32);
        let mut descriptor = Descriptor {
            source: bytes(self.source.offset().into()),
            destination: bytes(self.destination.offset().into()),
            len: bytes(channels.into()),
            loops: [Loop {
                count: columns,
                source_pitch: bytes(from_column) as i32,
                destination_pitch: bytes(to_column) as i32,
            }],
        };
        for slot in table.get_mut(..rows as usize).unwrap_or_default() {
            *slot = descriptor;
            descriptor.source += bytes(from_row);
            descriptor.destination += bytes(to_row);
        }
        rows as usize
    }
}

pub struct Input {
    block: Job,
    whole_rows: Job,
}

pub struct Buffers<'a> {
    one_loop: &'a mut [Descriptor<u32, 1>],
    two_loops: &'a mut [Descriptor<u32, 2>],
}

probes! { |input, out|
    table "Transfers" ("block {:?}, BCM2835", input.block.source.shape()) =>
        input.block.on(&Engine::BCM2835)?.write_to(out.one_loop)?.len();
    iterator "Transfers::iter" ("the same") => {
        let (transfers, mut slots) = (input.block.on(&Engine::BCM2835)?, out.one_loop.iter_mut());
        for descriptor in transfers {
            *slots.next().ok_or(Error::OutOfMemory)? = descriptor;
        }
        out.one_loop.len()
    };
    by_hand "transfers by hand" ("the same") => input.block.by_hand(out.one_loop);
    whole_rows "Transfers, merged" ("block {:?} of whole rows, BCM2835", input.whole_rows.source.shape()) =>
        input.whole_rows.on(&Engine::BCM2835)?.write_to(out.one_loop)?.len();
    two_loops "Transfers, two loops" ("block {:?}, EDMA3", input.block.source.shape()) =>
        input.block.on(&Engine::TI_EDMA3)?.write_to(out.two_loops)?.len();
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let scale = SCALE as u32;
    let image = [48 * scale, 48 * scale, 64];
    let input = Input {
        block: Job::new(&image, [1..1 + 18 * scale, 1..1 + 18 * scale, 16..32])?,
        whole_rows: Job::new(&image, [0..26 * scale, 0..48 * scale, 16..32])?,
    };
    let mut one_loop = [[Descriptor::default(); 128]; SCALE];
    let one_loop = one_loop.as_flattened_mut();

    let written = input.block.by_hand(one_loop);
    let planned = input.block.on(&Engine::BCM2835)?;
    assert!(planned.iter().eq(one_loop[..written].iter().copied()));

    measure(
        &input,
        &mut Buffers {
            one_loop,
            two_loops: [[Descriptor::default(); 32]; SCALE].as_flattened_mut(),
        },
    );
    Ok(())
}
