//! The ready-made layers, and the search against trying everything.

mod engine;
mod errors;
#[path = "../model/mod.rs"]
mod model;
mod run;
#[path = "../support/mod.rs"]
mod support;

use model::any_layer::any_layer;
use proptest::prelude::*;
use support::*;
use tileplan::tiling::image::{CHANNELS, DEPTH, INPUT_CHANNELS};
use tileplan::tiling::product::{K, M, N};
use tileplan::tiling::{
    ACCUMULATOR, BIAS, Dimension, INPUT, Kernel, MULTIPLIER, Nest, OUTPUT, Operand, SECOND_INPUT,
    SHIFT, Tiling, WEIGHTS,
};
use tileplan::{Argument, Error};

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
fn a_reduction_is_not_cut_once_its_accumulator_is_replaced() -> Result<(), Error> {
    let [m, n, k] = [M, N, K].map(Dimension::along);
    let product = Nest::<u32>::matrix_product([1, 256, 1024], 1, 4)?;
    let convolution = Nest::<u32>::convolution(&[1, 1024], 256, &[Kernel::new(1)], 1)?;
    let by_hand = Nest::<u32>::new(&[1, 256, 1024])?
        .operand(OUTPUT, Operand::output(&[m, n], 1))?
        .operand(WEIGHTS, Operand::input(&[n, k], 1))?;
    let is_cut = |nest: Nest<u32>| match Tiling::new(&nest, &[1, 256, 64], &[K]) {
        Ok(_) => nest.fit(1024).unwrap().order().contains(&K),
        Err(error) => {
            assert_eq!(error, Error::BadBlockSize { axis: K });
            assert!(!nest.fit(4096).unwrap().order().contains(&K));
            false
        }
    };
    for nest in [
        product,
        convolution.accumulator(4)?,
        by_hand.accumulator(4)?,
    ] {
        let transposed = nest.operand(ACCUMULATOR, Operand::scratch(&[n, m], 4))?;
        assert!(is_cut(nest) && is_cut(transposed));
        for other in [
            Operand::input(&[n], 4),
            Operand::input(&[m, n], 4),
            Operand::scratch(&[m], 4),
        ] {
            assert!(!is_cut(nest.operand(ACCUMULATOR, other)?));
            assert!(!is_cut(transposed.operand(ACCUMULATOR, other)?));
        }
    }
    Ok(())
}

#[test]
fn a_quantised_layer_has_its_values_for_each_output_channel() -> Result<(), Error> {
    type Int8 = Nest<i32, 4, 7>;
    let kernels = [Kernel::new(3).same(); 2];
    let deep = Int8::depthwise_multiplied(&[6, 6, 3], 8, &kernels, 1)?;
    for (nest, channels) in [
        (Int8::convolution(&[6, 6, 3], 5, &kernels, 1)?, &[5][..]),
        (Int8::depthwise(&[6, 6, 3], &kernels, 1)?, &[3]),
        (Int8::matrix_product([2, 7, 4], 1, 4)?, &[7]),
        (deep, &[3, 8]),
    ] {
        assert_eq!(nest.quantised(), nest.bias(4)?.multiplier(4)?.shift(4));
        let nest = nest.bias(8)?.multiplier(4)?.shift(1)?;
        for (operand, bytes) in [(BIAS, 8), (MULTIPLIER, 4), (SHIFT, 1)] {
            assert_eq!(nest.view(operand)?.shape(), channels);
            assert_eq!(
                nest.byte_len(operand)?,
                channels.iter().product::<i32>() * bytes
            );
        }
    }

    // TensorFlow Lite's output channel `c × 8 + d` reads input channel `c`.
    let tiling = Tiling::new(&deep.bias(4)?, &[6, 6, 1, 4], &[CHANNELS, DEPTH])?;
    let step = tiling.steps().get(5).unwrap();
    for (operand, first, shape) in [
        (INPUT, 2, &[6, 6, 1][..]),
        (WEIGHTS, 20, &[3, 3, 1, 4]),
        (BIAS, 20, &[1, 4]),
        (OUTPUT, 20, &[6, 6, 1, 4]),
    ] {
        let view = step.operand(operand)?.tensor_view();
        assert_eq!((view.offset(), view.shape()), (first, shape));
    }
    assert!(!step.operand(INPUT)?.is_loaded());
    assert_eq!(
        Int8::depthwise_multiplied(&[6, 6, 3], 0, &kernels, 1),
        Err(Error::Zero(Argument::DepthMultiplier))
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
