//! Every split's iterator skips, counts and reverses as a slice's does, and without walking.

mod support;

use std::fmt::Debug;

use proptest::collection::vec;
use proptest::prelude::*;
use support::*;
use tileplan::Error;
use tileplan::prelude::*;
use tileplan::split::*;

/// Whether to step from the back, and how many to skip first.
type Move = (bool, usize);
type Skip<I> = fn(&mut I, usize) -> Option<<I as Iterator>::Item>;

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let skipped = prop_oneof![20 => Just(0), 10 => 1..5usize, 1 => Just(usize::MAX)];
    vec((any::<bool>(), skipped), 0..12)
}

/// Compares the `moves`, and then `count` and `last`, with those on a list made by `next` alone.
fn check<I: ExactSizeIterator<Item: Debug + PartialEq>>(
    new: impl Fn() -> I,
    moves: &[Move],
    nth_back: Option<Skip<I>>,
) {
    let moved = || {
        let (mut found, mut stepped) = (new(), new());
        let mut expected = Vec::from_iter(std::iter::from_fn(|| stepped.next())).into_iter();
        for &(is_from_back, skipped) in moves {
            match nth_back.filter(|_| is_from_back) {
                Some(nth_back) => {
                    assert_eq!(nth_back(&mut found, skipped), expected.nth_back(skipped))
                }
                None => assert_eq!(found.nth(skipped), expected.nth(skipped)),
            }
            assert_eq!(found.len(), expected.len());
            assert_eq!(found.size_hint(), expected.size_hint());
        }
        (found, expected)
    };
    let (found, expected) = moved();
    assert_eq!(found.count(), expected.len());
    let (found, mut expected) = moved();
    assert_eq!(found.last(), expected.next_back());
    let (found, expected) = moved();
    assert!(found.eq(expected));
}

fn check_both_ways<I>(new: impl Fn() -> I, moves: &[Move])
where
    I: DoubleEndedIterator<Item: Debug + PartialEq> + ExactSizeIterator,
{
    check(&new, moves, Some(I::nth_back));
    assert!(new().rev().eq(Vec::from_iter(new()).into_iter().rev()));
}

fn check_split(split: impl Split<u8>, moves: &[Move]) {
    check_both_ways(|| split.iter(), moves);
    let numbered_rows = || Vec::from_iter(0..usize::from(split.items()) * 3).leak();
    check_both_ways(|| split.row_chunks_mut(numbered_rows(), 3).unwrap(), moves);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn closed_forms(items in prop_oneof![0..30u8, any::<u8>()], grain in 1..5u8, devices in 1..4usize, tiles in 1..9usize, moves in moves()) {
        let parts = devices * tiles;
        check_split(Balanced::new(items, parts).unwrap().grain(grain).unwrap(), &moves);
        check_split(Chunk::new(items, parts).unwrap().grain(grain).unwrap(), &moves);
        check_split(Deal::new(items, parts).unwrap().grain(grain).unwrap(), &moves);
        check_split(Spread::new(items, parts).unwrap(), &moves);
        check_split(Workers::new(items, parts).unwrap(), &moves);
        let machine = Topology::new(devices, tiles).unwrap();
        check_split(Tiles::new(items, machine).unwrap().group(grain).unwrap(), &moves);
    }

    #[test]
    fn splits_of_lists(items in 0..60u8, values in vec(0..3u8, 0..16), parts in 1..20usize, moves in moves()) {
        check(|| Bottleneck::new(&values, parts).unwrap().iter(), &moves, None);
        let speeds = vec![1; parts];
        check(|| Stages::new(&values, &speeds).unwrap().solve().unwrap().iter(), &moves, None);
        if values.iter().all(|&share| share == 0) {
            prop_assert_eq!(Proportional::new(items, &values).err(), Some(Error::NoPositiveShare));
        } else {
            let split = Proportional::new(items, &values).unwrap();
            check_both_ways(|| split.iter(), &moves);
            let earlier = Vec::from_iter(values.iter().rev().copied());
            check_both_ways(|| split.after(&earlier).unwrap().grain(2).unwrap().iter(), &moves);
        }
    }
}

#[test]
fn the_far_end_of_a_huge_split_is_reached_at_once() {
    fn check(split: impl Split<u32>) {
        let (last, middle) = (usize::MAX - 1, usize::MAX / 2);
        assert_eq!(split.iter().count(), usize::MAX);
        assert_eq!(
            [split.iter().last(), split.iter().nth(last)],
            [split.get(last); 2]
        );
        assert_eq!(split.iter().rev().nth(last), split.get(0));
        assert!(
            split
                .iter()
                .step_by(middle)
                .map(Some)
                .eq([0, middle, last].map(|part| split.get(part)))
        );

        let len = |part| split.get(part).map(|part| part.len() as usize);
        let data = &mut [0; 10];
        assert_eq!(split.chunks_mut(data).unwrap().count(), usize::MAX);
        assert_eq!(
            split
                .chunks_mut(data)
                .unwrap()
                .last()
                .map(|chunk| chunk.len()),
            len(last)
        );
        assert_eq!(
            split
                .chunks_mut(data)
                .unwrap()
                .nth(middle)
                .map(|chunk| chunk.len()),
            len(middle)
        );
        assert_eq!(
            split
                .chunks_mut(data)
                .unwrap()
                .nth_back(last)
                .map(|chunk| chunk.len()),
            len(0)
        );
    }
    check(Balanced::new(10, usize::MAX).unwrap());
    check(Chunk::new(10, usize::MAX).unwrap());
    check(Deal::new(10, usize::MAX).unwrap());
    check(Spread::new(10, usize::MAX).unwrap());
    check(Workers::new(10, usize::MAX).unwrap());
    check(Tiles::new(10, Topology::new(usize::MAX / 3, 3).unwrap()).unwrap());

    let split = Bottleneck::new(&[1, 7, 1], usize::MAX).unwrap();
    assert_eq!(split.iter().count(), usize::MAX);
    assert_eq!(
        [split.iter().last(), split.iter().nth(1 << 30)],
        [Some((3..3).into()); 2]
    );

    let cyclic = Cyclic::new(10u32, usize::MAX)
        .unwrap()
        .first_part(usize::MAX - 1);
    assert_eq!(cyclic.iter().count(), usize::MAX);
    assert_eq!(cyclic.iter().last().unwrap().item(0), Some(0));
    let whole = Cyclic::new(usize::MAX, 1).unwrap().get(0).unwrap();
    assert_eq!(
        whole.intervals().unwrap().iter().last().unwrap(),
        usize::MAX - 1..usize::MAX
    );
}
