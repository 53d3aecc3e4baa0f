use tileplan::split::{Chunk, Cyclic, Pack, Stages};

use super::*;

vectors!(chunk(items: u64, parts: usize, grain: u64, sizes: Vec<Pair>) {
    let split = Chunk::<T>::new(narrow(items)?, parts).unwrap().grain(narrow(grain)?).unwrap();
    assert_eq!(support::parts(split), expand(&sizes));
});

vectors!(cyclic(items: u64, block: u64, parts: usize, first: usize, counts: Vec<u64>) {
    let split = Cyclic::<T>::new(narrow(items)?, parts).unwrap().grain(narrow(block)?).unwrap();
    let split = split.first_part(first);
    assert_eq!(Vec::from_iter(split.iter().map(|part| wide(part.count()))), counts);
    let listed = split.iter().map(|part| sizes(&ranges(part.intervals().unwrap())).iter().sum());
    assert_eq!(listed.collect::<Vec<u64>>(), counts);
});

vectors!(stages(costs: Vec<u64>, bytes: Vec<u64>, speeds: Vec<u64>, caps: Vec<u64>, time: Option<Pair>) {
    let (own_costs, own_bytes) = (narrow_all::<T>(&costs)?, narrow_all::<T>(&bytes)?);
    let machine = model::unequal::Machine { costs, bytes, speeds, caps };
    let stages = Stages::new(&own_costs, &machine.speeds).unwrap();
    match (stages.memory(&own_bytes, &machine.caps).unwrap().solve(), time) {
        (Ok(pipeline), Some(time)) => {
            assert_eq!((pipeline.time().numerator(), pipeline.time().denominator()), time);
            let taken = machine.time(&positions(entries(&pipeline))).unwrap();
            assert!(!model::unequal::is_quicker(time, taken));
        }
        (Err(Error::OverCaps { .. }), None) => {}
        (found, _) => panic!("{found:?}"),
    }
});

vectors!(pack(loads: Vec<u64>, parts: usize, max_items: usize, at_most: Option<u64>) {
    let own_loads = narrow_all::<T>(&loads)?;
    match (Pack::new(&own_loads, parts).unwrap().max_items(max_items), at_most) {
        (Ok(pack), Some(at_most)) => {
            let mut arena = dirty_arena(pack.arena_len());
            assert_eq!(pack.effort(0).solve(&mut arena[..]).unwrap().heaviest(), at_most);
            let packing = pack.solve(&mut arena[..]).unwrap();
            let heaviest = model::unequal::heaviest(&loads, &entries(&packing), parts, max_items);
            assert_eq!(heaviest, Some(packing.heaviest()));
            assert!([packing.lower_bound(), packing.heaviest(), at_most].is_sorted());
        }
        (Err(Error::TooManyItems { needed }), None) => assert!(needed > max_items),
        (found, _) => panic!("{found:?}"),
    }
});
