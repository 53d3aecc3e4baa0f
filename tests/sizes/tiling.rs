use tileplan::tiling::{Blocks, Overlapping};
use tileplan::{Error, Plan};

#[test]
fn tables() -> Result<(), Error> {
    pinned! {
        Overlapping::new(1920u32, 1056, 105)?.table_len() => 2,
        Overlapping::new(0u8, 4, 1)?.table_len() => 1,
        Blocks::<u32>::new(&[100, 64], &[48, 32])?.table_len() => 6,
        Blocks::<u64>::new(&[100, 0], &[48, 32])?.table_len() => 0,
    }
    Ok(())
}
