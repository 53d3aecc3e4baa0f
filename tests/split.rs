mod model;
mod support;

use std::ops::Range;

use model::from_sizes;
use proptest::collection::vec;
use proptest::prelude::*;
use support::*;
use tileplan::prelude::*;
use tileplan::split::*;
use tileplan::{Argument, Error, Int, Interval, Quantity};

fn machine(devices: usize, tiles_per_device: usize) -> Topology {
    Topology::new(devices, tiles_per_device).unwrap()
}

#[test]
fn every_u8_and_i8_count_over_every_number_of_parts() {
    fn check<T: Int>(items: u64, count: usize, expected: &[Ranges; 5]) -> Option<()> {
        let items = narrow::<T>(items)?;
        assert_eq!(ranges(Balanced::new(items, count).unwrap()), expected[0]);
        assert_eq!(looked_up(Spread::new(items, count).unwrap()), expected[1]);
        assert_eq!(ranges(Workers::new(items, count).unwrap()), expected[2]);
        assert_eq!(ranges(Deal::new(items, count).unwrap()), expected[3]);
        assert_eq!(
            ranges(Tiles::new(items, machine(1, count)).unwrap()),
            expected[4]
        );
        Some(())
    }
    for items in 0..=255 {
        for count in 1..=257 {
            let expected = [
                model::split::balanced(items, count, 1),
                model::split::spread(items, count),
                model::split::workers(items, count),
                model::split::deal(items, count, 1, 0),
                model::split::tiles(items, 1, 1, count),
            ];
            let expected = expected.map(from_sizes);
            for_each_int!(check(items, count, &expected): u8, i8);
        }
    }
}

#[test]
fn every_u8_count_at_every_grain() {
    for items in 0..=u8::MAX {
        for grain in 1..=u8::MAX {
            let (wide_items, wide_grain) = (items.into(), grain.into());
            let balanced = Balanced::new(items, 3).unwrap().grain(grain).unwrap();
            assert_eq!(
                sizes(&parts(balanced)),
                model::split::balanced(wide_items, 3, wide_grain)
            );
            let deal = Deal::new(items, 3).unwrap().grain(grain).unwrap();
            assert_eq!(
                sizes(&parts(deal)),
                model::split::deal(wide_items, 3, wide_grain, 0)
            );
            let tiles = Tiles::new(items, machine(2, 2))
                .unwrap()
                .group(grain)
                .unwrap();
            assert_eq!(
                sizes(&parts(tiles)),
                model::split::tiles(wide_items, wide_grain, 2, 2)
            );
        }
    }
}

fn huge() -> impl Strategy<Value = u64> {
    prop_oneof![any::<u64>(), u64::MAX - 99..=u64::MAX, 0..99u64]
}

fn weights() -> impl Strategy<Value = Vec<u64>> {
    vec(
        prop_oneof![2 => Just(0), 8 => 0..9u64, 1 => 0..=u64::MAX / 10],
        0..=10,
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn closed_forms_match_their_models(
        items in 0..5000u64, grain in 1..20u64, min in 0..200u64, devices in 1..5usize, tiles in prop_oneof![1..20usize, 1..300usize],
    ) {
        fn check<T: Int>(items: u64, grain: u64, min: u64, devices: usize, tiles: usize) -> Option<()> {
            let (count, own_items, own_grain) = (devices * tiles, narrow::<T>(items)?, narrow(grain)?);
            let balanced = Balanced::new(own_items, count).unwrap().grain(own_grain).unwrap();
            assert_eq!(parts(balanced), from_sizes(model::split::balanced(items, count, grain)));
            assert_eq!(parts(Spread::new(own_items, count).unwrap()), from_sizes(model::split::spread(items, count)));
            let deal = Deal::new(own_items, count).unwrap().min_per_part(narrow(min)?).unwrap().grain(own_grain).unwrap();
            assert_eq!(parts(deal), from_sizes(model::split::deal(items, count, grain, min)));
            for channels in [items, items / grain * grain] {
                let split = Tiles::new(narrow(channels)?, machine(devices, tiles)).unwrap().group(own_grain).unwrap();
                let expected = model::split::tiles(channels, grain, devices, tiles);
                let by_device = from_sizes(expected.chunks(tiles).map(|device| device.iter().sum()));
                assert_eq!(ranges((0..=devices).map_while(|device| split.device(device))), by_device);
                assert_eq!(parts(split), from_sizes(expected));
            }
            Some(())
        }
        for_each_int!(check(items, grain, min, devices, tiles): u8, i16, u32, u64);
    }

    #[test]
    fn worker_tables_match_their_lookups(channels in 0..2000u32, workers in 1..400usize, inner_size in 0..99u32) {
        let split = Workers::new(channels, workers).unwrap().inner_size(inner_size).unwrap();
        let expected = from_sizes(model::split::workers(channels.into(), workers));
        prop_assert_eq!(&looked_up(split), &expected);
        for (worker, (share, part)) in entries(&split).into_iter().zip(expected).enumerate() {
            let start = if part.is_empty() { 0 } else { part.start as u32 };
            let expected = WorkerShare { count: part.count() as u32, channel_offset: start, data_offset: start * inner_size };
            prop_assert_eq!([Some(share), split.share(worker)], [Some(expected); 2]);
        }
        prop_assert_eq!(split.share(workers), None);
    }

    #[test]
    fn values_near_the_limit_do_not_overflow(items in huge(), grain in huge(), min in huge(), count in 1..400usize) {
        let grain = grain.max(1);
        let balanced = sizes(&parts(Balanced::new(items, count).unwrap().grain(grain).unwrap()));
        let grains: Vec<_> = balanced.iter().map(|size| size.div_ceil(grain)).collect();
        prop_assert!(grains.is_sorted_by(|a, b| a >= b) && grains[0] - grains[count - 1] <= 1);

        let start = |part: usize| (part as u128 * u128::from(items)).div_ceil(count as u128) as u64;
        let expected: Ranges = (0..count).map(|part| start(part)..start(part + 1)).collect();
        prop_assert_eq!(parts(Spread::new(items, count).unwrap()), expected);

        let deal = Deal::new(items, count).unwrap().grain(grain).unwrap().min_per_part(min).unwrap();
        prop_assert_eq!(sizes(&parts(deal)), model::split::deal(items, count, grain, min));

        let channels = items / grain * grain;
        let tiles = Tiles::new(channels, machine(3, count)).unwrap().group(grain).unwrap();
        prop_assert_eq!(sizes(&parts(tiles)), model::split::tiles(channels, grain, 3, count));
    }

    #[test]
    fn proportional_is_largest_remainder(items in huge(), shares in weights(), grain in 1..9u64) {
        match Proportional::new(items, &shares) {
            Ok(split) => {
                let split = split.grain(grain).unwrap();
                prop_assert_eq!(split.iter().len(), shares.len());
                prop_assert_eq!(ranges(entries(&split)), from_sizes(model::split::proportional(items, &shares, grain)));
            }
            Err(error) => prop_assert_eq!((error, shares.iter().sum()), (Error::NoPositiveShare, 0u64)),
        }
    }

    #[test]
    fn bottleneck_matches_exhaustive_search(weights in weights(), count in 1..13usize, base in 0..6u64) {
        let split = Bottleneck::new(&weights, count).unwrap();
        let plan: Vec<Range<usize>> = split.iter().map(Range::from).collect();
        prop_assert_eq!((plan.len(), split.iter().len()), (count, count));
        prop_assert_eq!(ranges(split), from_sizes(plan.iter().map(|part| part.len() as u64)));
        prop_assert_eq!(plan[count - 1].end, weights.len());
        prop_assert!(plan.iter().take(weights.len()).all(|part| !part.is_empty()));
        let best = model::split::bottleneck(&weights, count);
        prop_assert_eq!([split.heaviest(), model::split::heaviest(&weights, plan)], [best; 2]);

        let totals: Vec<_> = (0..=weights.len()).map(|len| base + weights[..len].iter().sum::<u64>()).collect();
        let from_totals = Bottleneck::from_totals(&totals, count).unwrap();
        prop_assert_eq!((from_totals.heaviest(), ranges::<i8>(entries(&from_totals))), (best, ranges(split)));
    }

    #[test]
    fn totals_out_of_order_are_refused(mut totals in vec(0..99i8, 2..70), at in any::<prop::sample::Index>(), fall in 1..9i8, count in 1..9usize) {
        totals.sort();
        let at = at.index(totals.len() - 1);
        totals[at + 1] = totals[at] - fall;
        let is_negative = totals[totals.len() - 1] < 0;
        let expected = if is_negative { Error::Negative(Argument::Totals) } else { Error::TotalsDecrease };
        prop_assert_eq!(Bottleneck::from_totals(&totals, count).err(), Some(expected));
    }
}

#[test]
fn tiles_leave_no_gap_after_a_short_last_tile() {
    assert_eq!(
        parts(Tiles::new(10, machine(2, 4)).unwrap()),
        from_sizes([2, 2, 1, 0, 2, 2, 1, 0])
    );
}

#[test]
fn the_second_device_takes_only_its_share() {
    assert_eq!(
        parts(Tiles::new(16, machine(4, 2)).unwrap()),
        from_sizes([2; 8])
    );
}

#[test]
fn a_data_offset_that_overflows_is_refused() {
    let split = Workers::new(1i32 << 16, 6).unwrap();
    assert_eq!(
        split.inner_size(1 << 15),
        Err(Error::Overflow(Quantity::DataLen))
    );
    assert_eq!(
        Workers::new(u64::MAX, 6).unwrap().inner_size(2),
        Err(Error::Overflow(Quantity::DataLen))
    );
    assert_eq!(
        Workers::new(5u8, 5)
            .unwrap()
            .inner_size(51)
            .unwrap()
            .share(4)
            .unwrap()
            .data_offset,
        204
    );
}

#[test]
fn lookups_need_no_table_however_many_parts_there_are() {
    let last = usize::MAX - 1;
    assert_eq!(
        Balanced::new(5u8, usize::MAX).unwrap().get(last).unwrap(),
        5..5
    );
    assert_eq!(Deal::new(5u8, usize::MAX).unwrap().get(last).unwrap(), 5..5);
    assert_eq!(
        Tiles::new(5u8, machine(usize::MAX, 1))
            .unwrap()
            .get(last)
            .unwrap(),
        5..5
    );
    let spread = Spread::new(5u8, usize::MAX).unwrap();
    assert_eq!(spread.owner(4), Some(usize::MAX / 5 * 4));
    assert_eq!(spread.get(usize::MAX / 5 * 4).unwrap(), 4..5);
    assert!(spread.iter().take(2).eq([0..1, 1..1]));
    assert_eq!(
        spread.write_to(&mut []),
        Err(Error::TableTooShort { needed: usize::MAX })
    );
    #[cfg(feature = "alloc")]
    assert_eq!(spread.to_vec(), Err(Error::OutOfMemory));
}

#[test]
fn bottleneck_at_the_edges() {
    assert_eq!(
        sizes(&ranges(Bottleneck::new(&[1u8; 5], 4).unwrap())),
        [2, 1, 1, 1]
    );
    assert_eq!(
        ranges(Bottleneck::new(&[0u8; 2], 4).unwrap()),
        [0..1, 1..2, 2..2, 2..2]
    );
    assert_eq!(Bottleneck::new(&[255u8; 4], 2).unwrap().heaviest(), 510);
    assert_eq!(
        Bottleneck::new(&[1, u64::MAX - 2, 1], 2)
            .unwrap()
            .heaviest(),
        u64::MAX - 1
    );
    assert_eq!(
        Bottleneck::new(&[1, 7, 1], usize::MAX).unwrap().heaviest(),
        7
    );
    assert_eq!(
        Bottleneck::new(&[u64::MAX, 1], 2),
        Err(Error::TotalTooLarge(Argument::Weights))
    );
    let narrow_table = &mut [Interval::<u8>::default(); 2];
    assert_eq!(
        Bottleneck::new(&[1; 255], 2)
            .unwrap()
            .write_to(narrow_table)
            .unwrap(),
        [0..128, 128..255]
    );
    assert_eq!(
        Bottleneck::new(&[1; 256], 2)
            .unwrap()
            .write_to(narrow_table),
        Err(Error::Overflow(Quantity::IntervalEnd))
    );
}

#[test]
fn trailing_zeros_leave_no_part_without_weight() {
    let expected = [0..2, 2..3, 3..5];
    assert_eq!(
        ranges(Bottleneck::new(&[1, 1, 1, 1, 0], 3).unwrap()),
        expected
    );
    assert_eq!(
        ranges(Bottleneck::from_totals(&[0, 1, 2, 3, 4, 4], 3).unwrap()),
        expected
    );
}

/// Where leaving any one item for each later part already gives every part some weight, or no plan
/// can, that plan is promised.
#[test]
fn every_part_gets_weight_while_there_is_enough_and_nothing_else_moves() {
    for len in 0..=7 {
        for digits in 0..3u64.pow(len) {
            let weights = Vec::from_iter((0..len).map(|at| digits / 3u64.pow(at) % 3));
            let totals = Vec::from_iter(
                (0..=weights.len()).map(|len| 5 + weights[..len].iter().sum::<u64>()),
            );
            let positive = weights.iter().filter(|&&weight| weight > 0).count();
            let all_have_weight = |plan: &Ranges| {
                plan.iter()
                    .all(|part| totals[part.start as usize] < totals[part.end as usize])
            };
            for count in 1..=weights.len() + 1 {
                let split = Bottleneck::new(&weights, count).unwrap();
                let plan = ranges(split);
                assert_eq!(
                    ranges(Bottleneck::from_totals(&totals, count).unwrap()),
                    plan
                );
                assert_eq!(
                    all_have_weight(&plan),
                    positive >= count,
                    "{weights:?} {plan:?}"
                );
                let greedy = from_sizes(model::split::greedy(&weights, count, split.heaviest()));
                if positive < count || all_have_weight(&greedy) {
                    assert_eq!(plan, greedy, "{weights:?}");
                }
            }
        }
    }
}

#[test]
fn data_is_cut_into_disjoint_parts() {
    let split = Spread::new(3i8, 4).unwrap();
    let mut data = [1, 2, 3, 4, 5, 6];
    let chunks = split.row_chunks_mut(&mut data, 2).unwrap();
    assert_eq!(chunks.len(), 4);
    assert_eq!(
        chunks.collect::<Vec<_>>(),
        [&[1, 2][..], &[3, 4], &[5, 6], &[]]
    );
    assert_eq!(
        split.chunks_mut(&mut data).unwrap_err(),
        Error::WrongLen {
            argument: Argument::Data,
            expected: 3
        }
    );
    assert_eq!(
        split.row_chunks_mut(&mut data, 0).unwrap_err(),
        Error::Zero(Argument::Width)
    );
    assert_eq!(
        split.row_chunks_mut(&mut data, usize::MAX).unwrap_err(),
        Error::Overflow(Quantity::Elements)
    );
}

#[test]
fn bad_arguments_are_named() {
    use Argument as A;
    use Error::{Negative, Zero};
    let (balanced, deal) = (Balanced::new(1, 1).unwrap(), Deal::new(1, 1).unwrap());
    let (tiles, shares) = (
        Tiles::new(1, machine(1, 1)).unwrap(),
        Proportional::new(1, &[1]).unwrap(),
    );
    assert_eq!([balanced.owner(-1), deal.owner(i32::MIN)], [None; 2]);
    for (found, expected) in [
        (Balanced::new(-1, 1).err(), Negative(A::Items)),
        (Balanced::new(1, 0).err(), Zero(A::Parts)),
        (balanced.grain(0).err(), Zero(A::Grain)),
        (balanced.grain(-1).err(), Negative(A::Grain)),
        (Spread::new(i8::MIN, 1).err(), Negative(A::Items)),
        (Spread::new(1, 0).err(), Zero(A::Parts)),
        (Workers::new(-1, 1).err(), Negative(A::Channels)),
        (Workers::new(1, 0).err(), Zero(A::Workers)),
        (
            Workers::new(1, 1).unwrap().inner_size(-1).err(),
            Negative(A::InnerSize),
        ),
        (Topology::new(0, 1).err(), Zero(A::Devices)),
        (Topology::new(1, 0).err(), Zero(A::TilesPerDevice)),
        (
            Topology::new(usize::MAX, 2).err(),
            Error::Overflow(Quantity::Tiles),
        ),
        (Topology::from_tiles(0, 1).err(), Zero(A::Tiles)),
        (Topology::from_tiles(1, 0).err(), Zero(A::TilesPerDevice)),
        (Topology::from_tiles(7, 2).err(), Error::PartialDevice),
        (Tiles::new(-1, machine(1, 1)).err(), Negative(A::Channels)),
        (tiles.group(0).err(), Zero(A::Group)),
        (tiles.group(-1).err(), Negative(A::Group)),
        (Deal::new(-1, 1).err(), Negative(A::Items)),
        (Deal::new(1, 0).err(), Zero(A::Parts)),
        (deal.grain(0).err(), Zero(A::Grain)),
        (deal.min_per_part(-1).err(), Negative(A::MinPerPart)),
        (Proportional::new(-1, &[1]).err(), Negative(A::Items)),
        (Proportional::new(1, &[2, -1]).err(), Negative(A::Shares)),
        (
            Proportional::new(1, &[u64::MAX, 1]).err(),
            Error::TotalTooLarge(A::Shares),
        ),
        (shares.grain(0).err(), Zero(A::Grain)),
        (Bottleneck::new(&[1], 0).err(), Zero(A::Parts)),
        (Bottleneck::new(&[1, -1i64], 1).err(), Negative(A::Weights)),
        (
            Bottleneck::from_totals(&[0, 5, 3, 8], 2).err(),
            Error::TotalsDecrease,
        ),
        (
            Bottleneck::<u8>::from_totals(&[], 1).err(),
            Error::Empty(A::Totals),
        ),
    ] {
        assert_eq!(found, Some(expected));
    }
}
