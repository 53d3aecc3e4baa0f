mod model;
mod support;

use std::collections::{BTreeSet, HashMap};
use std::convert::Infallible;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::RangeInclusive;

use proptest::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use support::*;
use tileplan::rand_core::{Rng, SeedableRng, TryRng};
use tileplan::sparse::{Buckets, Ids, VertexType};
use tileplan::{Argument, Error, Int, Quantity, Word};

fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

fn ids<T: Int>(
    rng: &mut impl Rng,
    count: usize,
    range: RangeInclusive<T>,
) -> Result<Vec<T>, Error> {
    let planner = Ids::new(count, range)?;
    in_exact_arena(planner.arena_len(), |arena| {
        let ids = planner.solve(rng, arena)?;
        assert_eq!(
            entries(&ids),
            [vec![ids.processed()], entries(&ids.others())].concat()
        );
        Ok(entries(&ids))
    })
}

/// Each bucket's sizes and the slots of its splits.
type Layout = Vec<(Vec<u64>, Vec<usize>)>;

fn buckets<T: Int>(
    rng: &mut impl Rng,
    indices: u64,
    buckets: usize,
    splits: usize,
    (others, elements): (usize, u64),
) -> Option<Layout> {
    let planner = Buckets::<T>::new(narrow(indices)?, buckets)
        .unwrap()
        .splits(splits)
        .unwrap();
    let planner = planner.others(others, narrow(elements)?).unwrap();
    let layout = in_exact_arena(planner.arena_len(), |arena| {
        let solved = planner.solve(rng, arena)?;
        let rows = solved.iter().map(|bucket| {
            (
                entries(&bucket.sizes).into_iter().map(wide).collect(),
                entries(&bucket.split_slots),
            )
        });
        Ok(rows.collect())
    });
    Some(layout.unwrap())
}

fn sorted(mut sizes: Vec<u64>) -> Vec<u64> {
    sizes.sort();
    sizes
}

/// A chi-squared test, with a limit four standard deviations above its mean.
fn assert_uniform<X: Debug + Eq + Hash>(outcomes: usize, mut draw: impl FnMut() -> X) {
    const EXPECTED: usize = 200;
    let mut counts = HashMap::new();
    for _ in 0..outcomes * EXPECTED {
        *counts.entry(draw()).or_insert(0usize) += 1;
    }
    assert_eq!(counts.len(), outcomes, "{counts:?}");
    let statistic = counts
        .values()
        .map(|count| count.abs_diff(EXPECTED).pow(2))
        .sum::<usize>()
        / EXPECTED;
    assert!(
        statistic <= outcomes + 4 * (2 * outcomes).isqrt() + 4,
        "{statistic}: {counts:?}"
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn ids_are_distinct_in_range_and_alike_in_every_type(seed: u64, count in 1..100usize, min in 0..20u64, spare in prop_oneof![0..3u64, 0..999u64, 0..1u64 << 40]) {
        fn draw<T: Int>(seed: u64, count: usize, min: u64, max: u64) -> Option<Vec<u64>> {
            let ids = ids::<T>(&mut rng(seed), count, narrow(min)?..=narrow(max)?).unwrap();
            Some(ids.into_iter().map(wide).collect())
        }
        let max = min + count as u64 - 1 + spare;
        let results: BTreeSet<_> = for_each_int!(draw(seed, count, min, max)).into_iter().flatten().collect();
        prop_assert_eq!(results.len(), 1);
        let distinct: BTreeSet<_> = results.first().unwrap().iter().collect();
        prop_assert_eq!(distinct.len(), count);
        prop_assert!(distinct.into_iter().all(|id| (min..=max).contains(id)));
    }

    #[test]
    fn buckets_hold_every_index_and_are_alike_in_every_type(
        seed: u64, indices in prop_oneof![0..300u64, any::<u64>()], count in 1..6usize, splits in 1..6usize, others in 0..30usize,
        elements in prop_oneof![0..300u64, 0..1u64 << 32, u64::MAX - 9..=u64::MAX],
    ) {
        let elements = if others == 0 { 0 } else { elements };
        let results = for_each_int!(buckets(&mut rng(seed), indices, count, splits, (others, elements)));
        let results: BTreeSet<_> = results.into_iter().flatten().collect();
        prop_assert_eq!((results.len(), results.first().unwrap().len()), (1, count));

        let mut other_sizes = BTreeSet::new();
        for ((sizes, slots), own) in results.first().unwrap().iter().zip(model::split::in_turn(indices, count)) {
            prop_assert!(sizes.len() == splits + others && slots.is_sorted_by(|a, b| a < b));
            prop_assert_eq!(sorted(slots.iter().map(|&slot| sizes[slot]).collect()), sorted(model::split::in_turn(own, splits)));
            other_sizes.insert(sorted((0..sizes.len()).filter(|slot| !slots.contains(slot)).map(|slot| sizes[slot]).collect()));
        }
        prop_assert_eq!((other_sizes.len(), other_sizes.first().unwrap().iter().sum()), (1, elements));
    }
}

#[test]
fn ids_are_uniform() {
    let rng = &mut rng(1);
    assert_uniform(5 * 4 * 3, || ids(rng, 3, -2..=2i8).unwrap());
    assert_uniform(4 * 3 * 2, || ids(rng, 4, 0..=3u8).unwrap());
    assert_uniform(16, || ids(rng, 2, 0..=u64::MAX).unwrap()[0] >> 60);
    assert_uniform(16, || ids(rng, 2, i32::MIN..=i32::MAX).unwrap()[0] >> 28);
    // Without rejection, a range of three quarters of a word favours every third id.
    assert_uniform(3, || ids(rng, 1, 0..=(3u32 << 30) - 1).unwrap()[0] % 3);
    assert_uniform(3, || ids(rng, 1, 0..=(3u64 << 62) - 1).unwrap()[0] % 3);
}

#[test]
fn slots_are_shuffled_uniformly() {
    let rng = &mut rng(2);
    // Splits of 2 and 1, and two empty others.
    assert_uniform(4 * 3, || buckets::<u8>(rng, 3, 1, 2, (2, 0)));
    // Enough slots for the shuffle to take several draws.
    assert_uniform(40, || buckets::<u8>(rng, 1, 1, 1, (39, 0)));
    assert_uniform(3 * 3, || buckets::<u8>(rng, 2, 2, 1, (2, 0)));
}

#[test]
fn other_sizes_follow_their_weights() {
    // Of the nine pairs of weights in 1..=3, only 3 and 1 scale to 2 and 0. The first then gets the last one.
    let rng = &mut rng(3);
    let lopsided = (0..1800)
        .filter(|_| sorted(buckets::<u8>(rng, 0, 1, 1, (2, 3)).unwrap().remove(0).0) == [0, 0, 3]);
    assert!((150..250).contains(&lopsided.count()));
}

/// Users rely on a seed giving the same plan in every release.
#[test]
fn a_seed_gives_these_plans() {
    assert_eq!(ids(&mut rng(7), 5, 10..=19), Ok(vec![10, 12, 17, 15, 19]));
    assert_eq!(
        ids(&mut rng(7), 2, 0..=u64::MAX),
        Ok(vec![1021219803524665661, 3174977118032272916])
    );
    assert_eq!(
        ids(&mut rng(7), 2, 0..=u32::MAX),
        Ok(vec![237771264, 739231965])
    );
    assert_eq!(
        buckets::<u32>(&mut rng(7), 21, 2, 3, (11, 300)).unwrap(),
        [
            (
                vec![11, 3, 4, 43, 4, 58, 6, 43, 58, 26, 4, 4, 19, 28],
                vec![1, 2, 11]
            ),
            (
                vec![19, 58, 6, 4, 11, 2, 28, 58, 4, 43, 26, 4, 43, 4],
                vec![5, 8, 11]
            )
        ]
    );
}

#[test]
fn a_range_can_be_taken_whole() {
    let all: BTreeSet<_> = ids(&mut rng(4), 256, i8::MIN..=i8::MAX)
        .unwrap()
        .into_iter()
        .collect();
    assert_eq!(all.len(), 256);
    let many: BTreeSet<_> = ids(&mut rng(4), 50_000, i64::MIN..=i64::MAX)
        .unwrap()
        .into_iter()
        .collect();
    assert_eq!(many.len(), 50_000);
}

#[test]
fn buckets_correct_the_original() {
    let sizes = |indices, splits, others| {
        sorted(
            buckets::<u32>(&mut rng(5), indices, 1, splits, others)
                .unwrap()
                .remove(0)
                .0,
        )
    };
    assert_eq!(sizes(5, 4, (0, 0)), [0, 1, 2, 2]);
    assert_eq!(sizes(0, 1, (3, 0)), [0; 4]);
    assert_eq!(sizes(0, 1, (1, 1 << 31)), [0, 1 << 31]);
}

struct Zeros;

impl TryRng for Zeros {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(0)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(0)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(0);
        Ok(())
    }
}

#[test]
fn bad_arguments_are_named() {
    use Error::{Negative, Overflow, Zero};
    let planner = Buckets::new(1, 1).unwrap();
    let mut arena = [Word::ZERO; 99];
    for (found, expected) in [
        (Ids::new(0, 0..=9).err(), Zero(Argument::Count)),
        (
            Ids::new(11, -5..=4).err(),
            Error::TooManyIds { available: 10 },
        ),
        (
            Ids::new(257, i8::MIN..=i8::MAX).err(),
            Error::TooManyIds { available: 256 },
        ),
        (
            Ids::new(1, RangeInclusive::new(1, 0)).err(),
            Error::Reversed(Argument::Range),
        ),
        (
            Ids::new(usize::MAX, 0..=u64::MAX)
                .unwrap()
                .solve(&mut Zeros, &mut arena)
                .err(),
            Overflow(Quantity::ArenaLen),
        ),
        (ids(&mut Zeros, 1, 0..=2).err(), Error::StuckGenerator),
        (
            ids(&mut Zeros, 1, 0..=1u64 << 40).err(),
            Error::StuckGenerator,
        ),
        (
            planner
                .splits(3)
                .unwrap()
                .solve(&mut Zeros, &mut arena)
                .err(),
            Error::StuckGenerator,
        ),
        (Buckets::new(-1, 1).err(), Negative(Argument::Indices)),
        (Buckets::new(1, 0).err(), Zero(Argument::Buckets)),
        (planner.splits(0).err(), Zero(Argument::Splits)),
        (planner.others(0, 1).err(), Zero(Argument::Others)),
        (
            planner.others(1, -1).err(),
            Negative(Argument::OtherElements),
        ),
        (
            planner.others(usize::MAX, 1).err(),
            Overflow(Quantity::Slots),
        ),
        (
            planner.others(1, 1).unwrap().splits(usize::MAX).err(),
            Overflow(Quantity::Slots),
        ),
    ] {
        assert_eq!(found, Some(expected));
    }
}

#[test]
fn vertex_types_display_and_parse() {
    let names = ["Forward", "GradA", "Transposed", "GradW", "GradWAmp"];
    assert!(VertexType::ALL.iter().map(VertexType::to_string).eq(names));
    for (&kind, name) in VertexType::ALL.iter().zip(names) {
        assert_eq!(
            [
                name.parse(),
                format!("\t{}\u{a0}\n", name.to_uppercase()).parse()
            ],
            [Ok(kind); 2]
        );
    }
    for text in ["", "Grad", "Grad W", "GradWAmps"] {
        let message = text.parse::<VertexType>().unwrap_err().to_string();
        assert!(names.iter().all(|name| message.contains(name)), "{message}");
    }
}
