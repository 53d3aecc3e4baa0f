//! DMA descriptors: where long runs and axes are cut, and limits on jumps.

use tileplan::Error;
use tileplan::layout::View;
use tileplan::transfer::{Engine, LoopLimit, Side, Transfers};

#[test]
fn a_long_run_is_cut_between_elements() -> Result<(), Error> {
    let view = View::<u32, 1>::new(&[40_000])?;
    let (source, mut destination) = (Vec::from_iter(0..40_000u16), vec![0; 40_000]);
    let transfers = Transfers::new(&view, &view, 2, &Engine::BCM2835)?;
    assert!(transfers.len() <= 2);
    for descriptor in transfers {
        descriptor.copy(&source, &mut destination)?;
    }
    assert_eq!(destination, source);
    Ok(())
}

#[test]
fn an_axis_that_is_a_product_of_two_counts_takes_one_descriptor() -> Result<(), Error> {
    let count = |rows: u32, most: u32| -> Result<usize, Error> {
        let engine = Engine::new(4092, [LoopLimit::new(most, 0..=1 << 19); 2]);
        let source = View::<u32, 2>::new(&[rows, 16])?.slice(1, 0..8)?;
        let transfers = Transfers::new(&source, &View::new(&[rows, 8])?, 1, &engine)?;
        assert_eq!(transfers.iter().map(|it| it.bytes()).sum::<u32>(), rows * 8);
        Ok(transfers.len())
    };
    for rows in [1024, 2048, 1021 * 1019, 3 * 1021] {
        assert_eq!(count(rows, 1023)?, 1, "{rows}");
    }
    for rows in 1..=400 {
        let is_product = (1..=20).any(|inner| rows % inner == 0 && rows / inner <= 20);
        assert_eq!(count(rows, 20)?, if is_product { 1 } else { 2 }, "{rows}");
    }
    Ok(())
}

#[test]
fn jumps_are_within_their_limit() -> Result<(), Error> {
    let source = View::<u32, 3>::new(&[64, 64, 16])?.permute(&[1, 0, 2])?;
    let destination = View::new(source.shape())?;
    let transfers = Transfers::new(&source, &destination, 1, &Engine::TI_EDMA3.jumps())?;
    assert!(transfers.len() <= 2);
    let bytes = Vec::from_iter((0..4096u128).flat_map(u128::to_le_bytes));
    let mut moved = vec![0xFF; bytes.len()];
    for descriptor in transfers {
        let jumps = [Side::Source, Side::Destination].map(|side| descriptor.jumps(side));
        assert!(
            jumps
                .as_flattened()
                .iter()
                .all(|&jump| i16::try_from(jump).is_ok())
        );
        descriptor.copy(&bytes, &mut moved)?;
    }
    let transposed = (0..4096u128).map(|at| at % 64 * 64 + at / 64);
    assert!(transposed.flat_map(u128::to_le_bytes).eq(moved));
    Ok(())
}
