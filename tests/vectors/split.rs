use tileplan::split::{Chunk, Cyclic};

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
