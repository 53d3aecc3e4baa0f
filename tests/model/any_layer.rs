//! Random nests.

use proptest::prelude::*;

use super::tiling::{Dim, Layer, Operand, Role, Slide};

/// A window with this many outputs, whose padding may be most of what it reads.
fn windowed(axis: usize, outputs: u64, [kernel, stride, dilation, before, after]: [u64; 5]) -> Dim {
    let mut slide = Slide {
        kernel: kernel % 4 + 1,
        stride: stride % 4 + 1,
        dilation: dilation % 2 + 1,
        pad: (0, 0),
    };
    let padded = (outputs - 1) * slide.stride + slide.span() + after % slide.stride;
    slide.pad.0 = (before % 7).min(padded);
    slide.pad.1 = (after / 4 % 7).min(padded - slide.pad.0);
    Dim {
        axis,
        len: padded - slide.pad.0 - slide.pad.1,
        window: Some(slide),
    }
}

prop_compose! {
    /// Any operands over any axes, and not only those of the usual layers.
    pub fn any_layer()(
        axes in prop::collection::vec((1..8u64, 1..3u64), 1..5),
        operands in prop::collection::vec(
            (0..8u8, 1..10usize, 1..4usize, Just(vec![0, 1, 2, 3]).prop_shuffle(), 0..5usize, any::<[[u8; 6]; 4]>()),
            2..6,
        ),
        align in prop::sample::select(vec![1, 4, 6, 16]),
        row_cost in prop::sample::select(vec![0, 1, 16]),
        tile_cost in prop::sample::select(vec![0, 1, 50]),
    ) -> Layer {
        let mut layer = Layer { axes, operands: vec![], align, row_cost, tile_cost };
        for (role, bytes, slots, mut used, rank, draws) in operands {
            used.retain(|&axis| axis < layer.axes.len());
            used.truncate(rank);
            let (role, slots) = match role {
                _ if layer.operands.is_empty() => (Role::Output, slots),
                0 => (Role::Scratch, 1),
                1 => {
                    used = layer.output().dims.iter().rev().map(|dim| dim.axis).collect();
                    (Role::Output, slots)
                }
                _ => (Role::Input, slots),
            };
            let dim = |(axis, [chance, draws @ ..]): (usize, [u8; 6])| match role {
                Role::Input if chance % 2 == 0 => windowed(axis, layer.axes[axis].0, draws.map(u64::from)),
                _ => Dim { axis, len: 0, window: None },
            };
            let dims = used.into_iter().zip(draws).map(dim).collect();
            layer.operands.push(Operand { role, bytes, slots, dims });
        }
        layer
    }
}
