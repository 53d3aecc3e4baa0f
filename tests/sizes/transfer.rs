use tileplan::layout::View;
use tileplan::transfer::{Engine, Side, Transfers};
use tileplan::{Error, Plan};

#[test]
fn tables() -> Result<(), Error> {
    let image = View::<u32, 3>::new(&[48, 48, 64])?;
    let block = image.slice(0, 0..18)?.slice(1, 0..18)?.slice(2, 0..16)?;
    let local = View::new(block.shape())?;
    let small = Engine::TI_EDMA3.packed(Side::Destination).max_bytes(1024);
    pinned! {
        Transfers::new(&block, &local, 1, &Engine::FLAT)?.table_len() => 324,
        Transfers::new(&block, &local, 1, &Engine::BCM2835)?.table_len() => 18,
        Transfers::new(&block, &local, 1, &Engine::TI_EDMA3)?.table_len() => 1,
        Transfers::new(&block, &local, 1, &small)?.table_len() => 6,
        Transfers::new(&image, &image, 4, &Engine::BCM2835)?.table_len() => 2,
        Transfers::new(&image, &image, 4, &Engine::STM32H7_MDMA)?.table_len() => 1,
        Transfers::new(&image, &image, 4, &Engine::TI_EDMA3)?.table_len() => 2,
    }
    Ok(())
}
