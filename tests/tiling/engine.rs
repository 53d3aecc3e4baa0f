//! Nests that are fitted for a DMA engine: every copy is possible, or there is no tiling.

use crate::model::any_layer::any_layer;
use crate::support::*;
use proptest::prelude::*;
use proptest::sample::select;
use tileplan::tiling::image::{COLUMNS, ROWS};
use tileplan::tiling::{Action, INPUT, Kernel, Nest, OUTPUT, Tiling};
use tileplan::transfer::{Engine, Side};
use tileplan::{Error, Quantity};

const WORDS: Engine<1> = Engine::STM32H7_MDMA.align(4);

/// The bytes of all descriptors of the schedule.
fn copied<const RANK: usize, const OPERANDS: usize, const LOOPS: usize>(
    tiling: &Tiling<u32, RANK, OPERANDS>,
    engine: &Engine<LOOPS>,
) -> Result<u64, Error> {
    let mut bytes = 0;
    for action in tiling.schedule() {
        if let Action::Load(piece) | Action::Store(piece) = action {
            let descriptors = piece.transfers(engine)?.into_iter();
            bytes += descriptors.map(|it| u64::from(it.bytes())).sum::<u64>();
        }
    }
    Ok(bytes)
}

prop_compose! {
    fn int8_layer()(
        kind in 0..4,
        shape in [1..13u32, 1..13u32, 1..9u32],
        channels in 1..13u32,
        (size, stride, is_padded) in (1..4u32, 1..4u32, any::<bool>()),
    ) -> Nest<u32, 4, 7> {
        let kernel = Kernel::new(size).stride(stride);
        let is_padded = is_padded || size > shape[0].min(shape[1]);
        let kernels = [if is_padded { kernel.same() } else { kernel }; 2];
        let nest = match kind {
            0 => Nest::convolution(&shape, channels, &kernels, 1).and_then(|it| it.accumulator(4)),
            1 => Nest::depthwise(&shape, &kernels, 1),
            2 => Nest::depthwise_multiplied(&shape, channels, &kernels, 1),
            _ => Nest::matrix_product(shape, 1, 4),
        };
        nest.and_then(|it| it.bias(4)?.multiplier(4)?.shift(4)).unwrap()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, ..seeded() })]

    #[test]
    fn every_tiling_that_is_accepted_can_be_copied(layer in any_layer(), align in select(&[1, 2, 2, 3, 4, 8][..])) {
        let engine = Engine::TI_EDMA3.align(align);
        let nest = layer.nest::<u32, 16>().unwrap().engine(&engine).unwrap();
        let mut least = None;
        for sizes in layer.all_sizes() {
            let order = &layer.all_orders(&sizes)[0];
            if let Ok(tiling) = Tiling::new(&nest, &narrow_all(&sizes).unwrap(), order) {
                prop_assert_eq!(copied(&tiling, &engine), tiling.bytes_moved());
                least = Some(tiling.footprint().min(least.unwrap_or(u32::MAX)));
            }
        }
        match least {
            Some(least) => {
                let tiling = nest.fit(least).unwrap();
                prop_assert_eq!(copied(&tiling, &engine), tiling.bytes_moved());
            }
            None => prop_assert!(matches!(nest.fit(u32::MAX), Err(Error::OperandMisaligned { .. })), "it fits"),
        }
    }

    #[test]
    fn every_piece_of_a_fitted_layer_gives_descriptors(
        plain in int8_layer(),
        align in select(&[2, 4, 4, 8][..]),
        spare in 0..400u64,
    ) {
        let engine = Engine::BCM2835.align(align).packed(Side::Destination);
        let nest = plain.engine(&engine).unwrap();
        match nest.fit(0).unwrap_err() {
            Error::OverLocalMemory { least_footprint } => {
                let tiling = nest.fit(least_footprint + spare).unwrap();
                prop_assert_eq!(copied(&tiling, &engine), tiling.bytes_moved());
                prop_assert_eq!(Tiling::new(&nest, &tiling.sizes(), &tiling.order()), Ok(tiling));
            }
            // A refusal is right only if the engine cannot even copy the layer uncut.
            Error::OperandMisaligned { .. } => {
                let plain = plain.align(align as usize).unwrap();
                let rank = plain.fit(u32::MAX).unwrap().sizes().len();
                let whole = Tiling::new(&plain, &[u32::MAX; 4][..rank], &[]).unwrap();
                prop_assert!(copied(&whole, &engine).is_err());
            }
            error => panic!("{error}"),
        }
    }
}

#[test]
fn an_image_of_three_channels_keeps_its_rows_whole() -> Result<(), Error> {
    let kernels = [Kernel::new(3).stride(2).same(); 2];
    let plain = Nest::<u32>::convolution(&[96, 96, 3], 8, &kernels, 1)?.bias(4)?;
    let nest = plain.inner_grain(4)?.engine(&WORDS)?;
    for budget in [2744, 4096] {
        let tiling = nest.fit(budget)?;
        assert_eq!(&*tiling.order(), [ROWS]);
        assert_eq!(copied(&tiling, &WORDS), tiling.bytes_moved());
    }
    assert_eq!(
        Tiling::new(&nest, &[4, 24, 8, 3], &[ROWS, COLUMNS]),
        Err(Error::BadBlockSize { axis: COLUMNS })
    );
    Ok(())
}

#[test]
fn an_engine_holds_whatever_is_set_before_or_after_it() -> Result<(), Error> {
    let nest = Nest::<u32>::elementwise(&[240], 1, 1)?;
    assert_eq!(
        nest.engine(&WORDS)?.bias(1)?.align(2),
        nest.bias(1)?.align(2)?.engine(&WORDS)
    );
    let thirds = Engine::FLAT.align(3);
    let tiling = nest.engine(&WORDS)?.engine(&thirds)?.fit(100)?;
    assert_eq!(tiling.sizes()[0], 24);
    assert_eq!(
        [copied(&tiling, &WORDS)?, copied(&tiling, &thirds)?],
        [480; 2]
    );
    Ok(())
}

#[test]
fn what_no_tiling_can_copy_is_refused_by_its_cause() -> Result<(), Error> {
    let fit = |nest: Nest<u32>| nest.engine(&WORDS)?.fit(1 << 20).map(drop);
    let misaligned = |operand| Err(Error::OperandMisaligned { operand, align: 4 });
    assert_eq!(
        fit(Nest::matrix_product([1, 2, 256], 1, 4)?),
        misaligned(OUTPUT)
    );
    // Without padding, the stride leaves each row's last pixel unread.
    let valid = [Kernel::new(3).stride(2); 2];
    assert_eq!(
        fit(Nest::convolution(&[96, 96, 3], 8, &valid, 1)?),
        misaligned(INPUT)
    );
    assert_eq!(
        fit(Nest::elementwise(&[1 << 30], 1, 4)?),
        Err(Error::Overflow(Quantity::ByteOffset))
    );
    assert_eq!(fit(Nest::matrix_product([0, 3, 3], 1, 4)?), Ok(()));
    let broken = WORDS.align(0);
    assert_eq!(
        Nest::<u32>::new(&[1])?.engine(&broken).map(drop),
        broken.check()
    );
    Ok(())
}
