//! The ready-made layers, and the search against trying everything.

mod model;
mod support;

use model::tiling::{Dim, Layer, Role, Slide};
use proptest::prelude::*;
use support::*;
use tileplan::Error;
use tileplan::tiling::image::{CHANNELS, INPUT_CHANNELS};
use tileplan::tiling::{
    ACCUMULATOR, BIAS, INPUT, Kernel, Nest, OUTPUT, SECOND_INPUT, Tiling, WEIGHTS,
};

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
    fn any_layer()(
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
            layer.operands.push(model::tiling::Operand { role, bytes, slots, dims });
        }
        layer
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..seeded() })]

    #[test]
    fn fit_finds_the_cheapest_of_all_tilings(layer in any_layer(), pick: prop::sample::Index) {
        let nest = layer.nest::<u32, 16>().unwrap();
        let mut all = vec![];
        for sizes in layer.all_sizes() {
            for order in layer.all_orders(&sizes) {
                let own = Tiling::new(&nest, &narrow_all(&sizes).unwrap(), &order).unwrap();
                all.push((layer.footprint(&sizes), own.cost().unwrap(), sizes.clone(), order));
            }
        }
        // Walking every tiling would be slow, so the closed form is held to the walk on a sample.
        let (_, _, sizes, order) = pick.get(&all);
        layer.check(&Tiling::new(&nest, &narrow_all(sizes).unwrap(), order).unwrap());

        all.sort();
        let (least_footprint, mut best) = (all[0].0, u64::MAX);
        for same in all.chunk_by(|one, other| one.0 == other.0) {
            let (budget, cost, ..) = same[0];
            best = best.min(cost);
            let found = nest.fit(budget).unwrap();
            prop_assert_eq!((budget, found.cost()), (budget, Ok(best)));
            prop_assert!(wide(found.footprint()) <= budget);
        }
        layer.check(&nest.fit(least_footprint).unwrap());
        if let Some(budget) = least_footprint.checked_sub(1) {
            prop_assert_eq!(nest.fit(budget), Err(Error::OverLocalMemory { least_footprint }));
        }
    }
}

#[test]
fn the_least_footprint_need_not_have_the_smallest_blocks() -> Result<(), Error> {
    // Whole, each operand takes one slot of 4 bytes. Cut, it takes two of them.
    let nest = Nest::<u32>::elementwise(&[4], 1, 1)?;
    assert_eq!(Tiling::new(&nest, &[1], &[0])?.footprint(), 16);
    assert_eq!(
        nest.fit(7),
        Err(Error::OverLocalMemory { least_footprint: 8 })
    );
    Ok(())
}

fn shapes<const RANK: usize>(nest: &Nest<u32, RANK>) -> Vec<Option<Vec<u32>>> {
    let shape = |operand| Some(nest.view(operand).ok()?.shape().to_vec());
    [OUTPUT, INPUT, WEIGHTS, BIAS, ACCUMULATOR]
        .map(shape)
        .into()
}

#[test]
fn ready_made_layers_have_the_documented_shapes() -> Result<(), Error> {
    let given = |shapes: [&[u32]; 5]| shapes.map(|it| (!it.is_empty()).then(|| it.to_vec()));
    let kernels = [Kernel::new(3).stride(2).same(), Kernel::new(5)];
    let (input, output) = (&[9, 12, 6][..], &[5, 8, 6][..]);
    let nest = Nest::<u32>::convolution(input, 7, &kernels, 2)?
        .bias(4)?
        .accumulator(4)?;
    assert_eq!(
        shapes(&nest),
        given([&[5, 8, 7], input, &[7, 3, 5, 6], &[7], &[5, 8, 7]])
    );
    assert_eq!((nest.byte_len(OUTPUT)?, nest.byte_len(BIAS)?), (560, 28));
    let nest = Nest::<u32>::depthwise(input, &kernels, 1)?.bias(12)?;
    assert_eq!(
        shapes(&nest),
        given([output, input, &[3, 5, 6], &[6, 3], &[]])
    );
    assert_eq!(shapes(&nest.operand_bytes(BIAS, 8)?)[BIAS], Some(vec![6]));
    assert_eq!(
        shapes(&Nest::<u32>::pooling(input, &kernels, 1)?),
        given([output, input, &[], &[], &[]])
    );
    assert_eq!(
        shapes(&Nest::<u32>::elementwise(input, 2, 1)?),
        given([input, input, input, &[], &[]])
    );
    let nest = Nest::<u32>::matrix_product([2, 3, 5], 1, 4)?.bias(4)?;
    assert_eq!(
        shapes(&nest),
        given([&[2, 3], &[2, 5], &[3, 5], &[3], &[2, 3]])
    );

    let nest = Nest::<u32>::convolution(&[40, 2], 3, &[Kernel::new(4).causal()], 1)?;
    assert_eq!(
        shapes(&nest),
        given([&[40, 3], &[40, 2], &[3, 4, 2], &[], &[]])
    );
    let nest = Nest::<u32, 5>::convolution(&[5, 6, 7, 2], 3, &[Kernel::new(2); 3], 1)?;
    assert_eq!(
        shapes(&nest),
        given([&[4, 5, 6, 3], &[5, 6, 7, 2], &[3, 2, 2, 2, 2], &[], &[]])
    );
    Ok(())
}

#[test]
fn a_convolution_cuts_its_sum_only_with_an_accumulator() -> Result<(), Error> {
    let nest =
        Nest::<u32>::convolution(&[1, 1, 1000], 4, &[Kernel::new(1); 2], 1)?.inner_grain(4)?;
    assert_eq!(
        nest.fit(500),
        Err(Error::OverLocalMemory {
            least_footprint: 5004
        })
    );
    for nest in [nest.accumulator(4)?, nest.may_cut(INPUT_CHANNELS, true)?] {
        let tiling = nest.fit(500)?;
        assert_eq!(
            (tiling.sizes()[INPUT_CHANNELS], &*tiling.order()),
            (48, &[INPUT_CHANNELS][..])
        );
    }
    let error = Error::BadBlockSize {
        axis: INPUT_CHANNELS,
    };
    assert_eq!(
        Tiling::new(&nest, &[1, 1, 4, 48], &[INPUT_CHANNELS]),
        Err(error)
    );
    Ok(())
}

#[test]
fn slots_are_set_for_all_or_for_one() -> Result<(), Error> {
    let nest = Nest::<u32>::elementwise(&[64], 2, 1)?
        .slots(3)?
        .bias(1)?
        .accumulator(1)?;
    let tiling = Tiling::new(&nest.operand_slots(SECOND_INPUT, 1)?, &[8], &[0])?;
    assert_eq!((tiling.slot_count(), tiling.footprint()), (11, 88));
    Ok(())
}

#[test]
fn an_empty_output_has_no_steps_and_an_empty_sum_has_one() -> Result<(), Error> {
    let nest = Nest::<u32>::matrix_product([0, 900, 900], 1, 4)?;
    let idle = nest.fit(0)?;
    assert!(idle.steps().is_empty() && idle.schedule().next().is_none());
    assert_eq!((idle.footprint(), idle.cost()?), (0, 0));
    assert_eq!(Tiling::new(&nest, &idle.sizes(), &idle.order()), Ok(idle));

    let zeros = Nest::<u32>::matrix_product([4, 4, 0], 1, 4)?.fit(80)?;
    let step = zeros.steps().get(0).unwrap();
    assert!(step.starts_reduction() && step.ends_reduction() && zeros.steps().len() == 1);
    assert!(step.operand(INPUT)?.block().is_empty() && zeros.bytes_moved() == Ok(16));
    Ok(())
}

#[test]
fn huge_nests_are_searched_and_stepped_without_a_walk() -> Result<(), Error> {
    let tiling = Nest::<u64>::matrix_product([1 << 20; 3], 1, 4)?.fit(1 << 20)?;
    let last = tiling.steps().iter().next_back().unwrap();
    assert!(last.index() > 1 << 30 && last.intervals().iter().all(|axis| axis.end == 1 << 20));

    // The padded input is longer than `u32` can count.
    let kernel = Kernel::new(3).stride(4).padding(u32::MAX, u32::MAX);
    let cost = Nest::<u32>::pooling(&[u32::MAX, 1], &[kernel], 1)?
        .fit(1 << 30)?
        .cost()?;
    let kernel = Kernel::new(3)
        .stride(4)
        .padding(u32::MAX.into(), u32::MAX.into());
    assert_eq!(
        Nest::<u64>::pooling(&[u32::MAX.into(), 1], &[kernel], 1)?
            .fit(1 << 30)?
            .cost(),
        Ok(cost)
    );
    Ok(())
}

#[test]
fn a_later_setting_keeps_an_earlier_restriction() -> Result<(), Error> {
    let nest = Nest::<u8>::convolution(&[1, 1, 8], 24, &[Kernel::new(1); 2], 1)?;
    let (forbidden, lifted) = (nest.may_cut(INPUT_CHANNELS, false)?, nest.accumulator(1)?);
    assert_eq!(
        forbidden.accumulator(1),
        lifted.may_cut(INPUT_CHANNELS, false)
    );
    let error = Err(Error::BadBlockSize {
        axis: INPUT_CHANNELS,
    });
    assert_eq!(
        Tiling::new(
            &forbidden.accumulator(1)?,
            &[1, 1, 24, 4],
            &[INPUT_CHANNELS]
        ),
        error
    );

    let cuts = |nest: Nest<u8>| {
        let is_cut = |&size: &u8| {
            Tiling::new(&nest, &[1, 1, size, 8], &[CHANNELS])
                != Err(Error::BadBlockSize { axis: CHANNELS })
        };
        (1..24).filter(is_cut).collect::<Vec<_>>()
    };
    assert_eq!(cuts(nest.grain(CHANNELS, 8)?.inner_grain(2)?), [8, 16]);
    assert_eq!(cuts(nest.inner_grain(4)?.grain(CHANNELS, 6)?), [12]);
    assert_eq!(cuts(nest.grain(CHANNELS, 16)?.grain(CHANNELS, 17)?), [0; 0]);

    assert_eq!(
        nest.operand_slots(INPUT, 1)?.slots(3),
        nest.slots(3)?.operand_slots(INPUT, 1)
    );
    Ok(())
}
