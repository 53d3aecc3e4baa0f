use tileplan::layout::{Block, Concat, Runs, Span, View};
use tileplan::prelude::*;
use tileplan::{Error, Interval};

use crate::inputs::{ORDER, shape, third_of, view};

pub struct Input<'a> {
    shape: &'a [u32],
    order: &'a [usize],
    view: View<u32, 4>,
    block: &'a [Interval<u32>],
    views: &'a [View<u32, 4>],
    tile: Interval<u32>,
}

pub struct Buffers<'a> {
    spans: &'a mut [Span<u32>],
    view: View<u32, 4>,
}

probes! { |input, out|
    permuted "View::new(..)?.permute" ("shape {:?}, order {:?}", input.shape, input.order) => {
        out.view = View::new(input.shape)?.permute(input.order)?;
        out.view.rank()
    };
    block "Block::new, View::block" ("{} axes of that view", input.block.len()) => {
        out.view = input.view.block(&Block::<u32, 4>::new(input.block)?)?;
        out.view.rank()
    };
    concat "Concat" ("{} such views", input.views.len()) =>
        Concat::new(input.views, 0)?.elements() as usize;
    runs "Runs" ("{} elements of that view", input.tile.len()) =>
        Runs::new(&input.view, input.tile)?.write_to(out.spans)?.len();
}

fn with_input<const SCALE: usize>(measure: fn(&Input, &mut Buffers)) -> Result<(), Error> {
    let view = view::<SCALE>()?;
    measure(
        &Input {
            shape: &shape::<SCALE>(),
            order: &ORDER,
            view,
            block: &[1..3, 0..2, 2..7, 1..2].map(Interval::from),
            views: [[view; 2]; SCALE].as_flattened(),
            tile: third_of(&view),
        },
        &mut Buffers {
            spans: [[Span::default(); 64]; SCALE].as_flattened_mut(),
            view,
        },
    );
    Ok(())
}
