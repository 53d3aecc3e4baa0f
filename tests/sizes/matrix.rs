use tileplan::matrix::{Grid, Rows};
use tileplan::{Error, Interval, Plan};

#[test]
fn tables() -> Result<(), Error> {
    let region = [8u32..10, 16..18, 32..34, 10..13, 18..21, 34..37].map(Interval::from);
    pinned! {
        Rows::new(3u32..50, 8)?.table_len() => 7,
        Rows::new(8u64..24, 8)?.table_len() => 2,
        Rows::new(3u8..3, 8)?.table_len() => 0,
        Grid::new(&region, 8)?.table_len() => 2,
        Grid::new(&region[..1], 8)?.table_len() => 1,
    }
    Ok(())
}
