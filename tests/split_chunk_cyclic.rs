//! The two splits that match other libraries: `torch.chunk`'s and ScaLAPACK's.

mod model;
mod support;

use model::from_sizes;
use proptest::prelude::*;
use support::*;
use tileplan::prelude::*;
use tileplan::split::{Chunk, Cyclic};
use tileplan::{Argument, Error, Int};

#[test]
fn every_u8_count_is_chunked_at_every_grain() {
    for items in 0..=u8::MAX {
        for other in 1..=u8::MAX {
            let (wide_items, wide_other) = (items.into(), other.into());
            let split = Chunk::new(items, other.into()).unwrap();
            assert_eq!(split.iter().last().unwrap().end, items);
            assert_eq!(
                wide(split.get(0).unwrap().end),
                u64::div_ceil(wide_items, wide_other)
            );

            let split = Chunk::new(items, 3).unwrap().grain(other).unwrap();
            assert_eq!(
                sizes(&looked_up(split)),
                model::split::chunk(wide_items, 3, wide_other)
            );
        }
    }
}

#[test]
fn a_greatest_size_is_rounded_down_to_grains() {
    let split = Chunk::from_max_size(60, 20).unwrap();
    assert_eq!(sizes(&parts(split)), [20; 3]);
    assert_eq!(sizes(&parts(split.grain(8).unwrap())), [16, 16, 16, 12]);
    assert_eq!(split.grain(8).unwrap().grain(1), Ok(split));
    assert_eq!(split.grain(21), Err(Error::SizeBelowGrain));

    let nothing = Chunk::from_max_size(0, 20).unwrap();
    assert_eq!(parts(nothing.grain(8).unwrap()), []);
    assert_eq!(
        sizes(&parts(Chunk::from_max_size(255u8, 254).unwrap())),
        [254, 1]
    );
}

fn up_to_the_limit() -> impl Strategy<Value = u64> {
    let near = |limit: u64| limit - 9..=limit;
    prop_oneof![
        1..20u64,
        1..256u64,
        near(127),
        near(255),
        near(u32::MAX.into()),
        near(u64::MAX),
        1..=u64::MAX
    ]
}

fn check_cyclic<T: Int>(items: u64, grain: u64, parts: usize, first: usize) -> Option<()> {
    let split = Cyclic::<T>::new(narrow(items)?, parts).unwrap();
    let split = split.first_part(first).grain(narrow(grain)?).unwrap();
    assert_eq!((wide(split.items()), split.parts()), (items, parts));
    let expected = model::split::cyclic(items, grain, parts, first);
    assert_eq!(split.iter().len(), expected.len());
    for (number, (part, held)) in split.iter().zip(expected).enumerate() {
        assert_eq!(split.get(number), Some(part));
        assert_eq!(wide(part.count()), held.len() as u64);
        let intervals = ranges(entries(&part.intervals().unwrap()));
        assert!(
            intervals
                .iter()
                .map(|interval| interval.start)
                .eq(held.iter().copied().step_by(grain as usize))
        );
        assert!(intervals.into_iter().flatten().eq(held.iter().copied()));
        for (index, item) in (0..).zip(held) {
            let (index, item) = (narrow::<T>(index).unwrap(), narrow::<T>(item).unwrap());
            assert_eq!(part.item(index), Some(item));
            assert_eq!(
                (split.owner(item), split.local_index(item)),
                (Some(number), Some(index))
            );
        }
        assert_eq!(part.item(part.count()), None);
    }
    assert_eq!(
        (split.owner(split.items()), split.local_index(split.items())),
        (None, None)
    );
    assert_eq!(split.get(parts), None);
    Some(())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn chunks_match_the_model(items in up_to_the_limit(), grain in up_to_the_limit(), count in 1..400usize) {
        fn check<T: Int>(items: u64, grain: u64, count: usize) -> Option<()> {
            let split = Chunk::<T>::new(narrow(items)?, count).unwrap().grain(narrow(grain)?).unwrap();
            assert_eq!(parts(split), from_sizes(model::split::chunk(items, count, grain)));

            let max_size = (items / count as u64).max(grain);
            let split = Chunk::<T>::from_max_size(narrow(items)?, narrow(max_size)?).unwrap();
            let expected = model::split::chunk_from_max_size(items, max_size, grain);
            assert_eq!(parts(split.grain(narrow(grain)?).unwrap()), from_sizes(expected));
            Some(())
        }
        for_each_int!(check(items, grain, count): u8, i8, u32, u64);
    }

    #[test]
    fn cyclic_matches_the_model(
        items in prop_oneof![0..300u64, Just(127), Just(255)],
        grain in prop_oneof![1..9u64, 1..256u64],
        parts in prop_oneof![4 => 1..9usize, 1 => 1..300usize],
        first in prop_oneof![0..9usize, any::<usize>()],
    ) {
        for_each_int!(check_cyclic(items, grain, parts, first): u8, i8, u64);
    }

    #[test]
    fn cyclic_lookups_agree_near_the_limit(
        items in up_to_the_limit(), grain in up_to_the_limit(), parts in up_to_the_limit(), first in any::<usize>(), back in any::<u64>(),
    ) {
        let split = Cyclic::new(items, parts as usize).unwrap().grain(grain).unwrap().first_part(first);
        for item in [0, back % items, items - 1] {
            let owner = ((u128::from(item / grain) + first as u128) % u128::from(parts)) as usize;
            prop_assert_eq!(split.owner(item), Some(owner));
            let (part, index) = (split.get(owner).unwrap(), split.local_index(item).unwrap());
            prop_assert_eq!(part.item(index), Some(item));
            let intervals = part.intervals().unwrap();
            prop_assert!(intervals.get((index / grain) as usize).unwrap().contains(item));
            prop_assert_eq!(part.item(part.count() - 1), Some(intervals.iter().next_back().unwrap().end - 1));
        }
        if parts < 256 {
            prop_assert_eq!(split.iter().map(|part| part.count()).sum::<u64>(), items);
        }
    }
}

#[test]
fn bad_arguments_are_named() {
    use Argument as A;
    use Error::{Negative, Zero};
    let (chunk, cyclic) = (Chunk::new(1, 1).unwrap(), Cyclic::new(1, 1).unwrap());
    assert_eq!((cyclic.owner(-1), cyclic.local_index(-1)), (None, None));
    assert_eq!(cyclic.get(0).unwrap().item(-1), None);
    for (found, expected) in [
        (Chunk::new(-1, 1).err(), Negative(A::Items)),
        (Chunk::new(1, 0).err(), Zero(A::Parts)),
        (chunk.grain(0).err(), Zero(A::Grain)),
        (chunk.grain(-1).err(), Negative(A::Grain)),
        (Chunk::from_max_size(-1, 1).err(), Negative(A::Items)),
        (Chunk::from_max_size(1, -1).err(), Negative(A::MaxSize)),
        (Chunk::from_max_size(1, 0).err(), Zero(A::MaxSize)),
        (
            Chunk::from_max_size(1, 1).unwrap().grain(0).err(),
            Zero(A::Grain),
        ),
        (Cyclic::new(-1, 1).err(), Negative(A::Items)),
        (Cyclic::new(1, 0).err(), Zero(A::Parts)),
        (cyclic.grain(0).err(), Zero(A::Grain)),
        (cyclic.grain(-1).err(), Negative(A::Grain)),
    ] {
        assert_eq!(found, Some(expected));
    }
}
