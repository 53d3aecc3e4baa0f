use tileplan::shard::{Cut, Mesh, MeshAxis, Reshard, Sharding, TensorAxis};
use tileplan::{Error, Plan};

#[test]
fn tables() -> Result<(), Error> {
    let cuts = [0, 1].map(|axis| Cut::chunk(TensorAxis(axis), MeshAxis(axis)));
    let old = Sharding::<u32, 2>::new(&[64, 60], Mesh::new(&[8, 2])?, &cuts[..1])?;
    let new = Sharding::new(&[64, 60], Mesh::new(&[2, 3])?, &cuts)?;
    let reshard = Reshard::new(&old, &new)?;
    pinned! {
        Sharding::table_len(&old) => 16,
        old.owners(&[9, 0]).unwrap().table_len() => 2,
        reshard.iter().table_len() => 24,
        reshard.incoming(0)?.table_len() => 4,
        reshard.outgoing(14)?.table_len() => 1,
        reshard.involving(14)?.table_len() => 1,
    }
    Ok(())
}
