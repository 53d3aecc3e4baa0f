use tileplan::layout::{Concat, Runs, View};
use tileplan::{Error, Plan};

#[test]
fn tables() -> Result<(), Error> {
    let whole = View::<u32, 3>::new(&[4, 3, 8])?;
    let heads = whole.permute(&[1, 0, 2])?;
    let views = [whole, whole.in_buffer(1)];
    let joined = Concat::new(&views, 1)?;
    pinned! {
        Runs::new(&whole, 5..90)?.table_len() => 1,
        Runs::new(&heads, 5..90)?.table_len() => 12,
        Runs::new(&heads, 8..16)?.table_len() => 1,
        Runs::new(&heads, 5..5)?.table_len() => 0,
        Runs::new(&whole.reverse(2)?, 5..90)?.table_len() => 85,
        Runs::new(&joined, 5..190)?.table_len() => 8,
    }
    Ok(())
}
