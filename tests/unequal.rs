//! Stages, packing and carried shares against exhaustive models, up to the limits of each type.

mod model;
mod support;

use std::ops::Range;

use model::unequal::{Machine, is_quicker};
use proptest::collection::vec;
use proptest::prelude::*;
use support::*;
use tileplan::prelude::*;
use tileplan::split::{Pack, Proportional, Stages};
use tileplan::{Argument, Error, Int, Interval, Quantity, Word};

/// Up to `len` values of one scale, whose sum fits `u64`.
fn amounts(len: impl Into<proptest::sample::SizeRange> + Clone) -> impl Strategy<Value = Vec<u64>> {
    let most = u64::MAX / len.clone().into().end_incl().max(1) as u64;
    prop_oneof![
        vec(0..9u64, len.clone()),
        vec(prop_oneof![0..=127u64, Just(127)], len.clone()),
        vec(prop_oneof![0..=255u64, Just(255)], len.clone()),
        vec(0..=u64::from(u32::MAX), len.clone()),
        vec(most - 9..=most, len.clone()),
        vec(prop_oneof![0..9u64, 0..=most], len),
    ]
}

fn machines(items: Range<usize>, devices: Range<usize>) -> impl Strategy<Value = Machine> {
    let machine = |(items, devices): (usize, usize)| {
        let any_speed = prop_oneof![1..9u64, 1..=u64::MAX, u64::MAX - 9..=u64::MAX];
        let speeds = prop_oneof![vec(1..=127u64, devices), vec(any_speed, devices)];
        let percents = vec(prop_oneof![0..80u64, Just(100)], devices);
        (amounts(items), amounts(items), speeds, percents)
    };
    (items, devices)
        .prop_flat_map(machine)
        .prop_map(|(costs, bytes, speeds, percents)| {
            let total = u128::from(bytes.iter().sum::<u64>());
            let cap = |percent| (total * u128::from(percent) / 100) as u64;
            let caps = percents.into_iter().map(cap).collect();
            Machine {
                costs,
                bytes,
                speeds,
                caps,
            }
        })
}

/// The least time, once the plan has been seen to take that long.
fn staged<T: Int>(machine: &Machine) -> Option<Result<(u64, u64), Error>> {
    let (costs, bytes) = (
        narrow_all::<T>(&machine.costs)?,
        narrow_all::<T>(&machine.bytes)?,
    );
    let speeds = narrow_all::<T>(&machine.speeds)?;
    let stages = Stages::new(&costs, &speeds).unwrap();
    Some(
        stages
            .memory(&bytes, &machine.caps)
            .unwrap()
            .solve()
            .map(|pipeline| {
                let plan: Vec<Interval> = entries(&pipeline);
                assert!(pipeline.iter().eq(plan.iter().copied()));
                let time = (pipeline.time().numerator(), pipeline.time().denominator());
                let taken = machine
                    .time(&Vec::from_iter(plan.into_iter().map(Range::from)))
                    .unwrap();
                assert!(!is_quicker(time, taken) && !is_quicker(taken, time));
                time
            }),
    )
}

/// Each item's part and the lower bound, once every way to read the packing has agreed.
fn packed<T: Int>(pack: Pack<T>, loads: &[u64], parts: usize) -> (Vec<usize>, u64) {
    assert!(pack.arena_len() <= Pack::arena_bound(loads.len(), parts));
    let mut arena = dirty_arena(pack.arena_len());
    let packing = pack.solve(&mut arena[..]).unwrap();
    let owners = entries(&packing);
    assert!(
        (0..)
            .map_while(|item| packing.owner(item))
            .eq(owners.iter().copied())
    );
    assert_eq!(packing.len(), parts);
    for (number, part) in packing.iter().enumerate() {
        let items = entries(&part);
        assert!(
            (0..loads.len())
                .filter(|&item| owners[item] == number)
                .eq(items.iter().copied())
        );
        assert_eq!(part.weight(), items.iter().map(|&item| loads[item]).sum());
    }
    assert!(packing.iter().is_sorted_by_key(|part| part.is_empty()));
    assert_eq!(
        packing.iter().map(|part| part.weight()).max(),
        Some(packing.heaviest())
    );
    assert_eq!(
        packing.is_optimal(),
        packing.heaviest() == packing.lower_bound()
    );
    (owners, packing.lower_bound())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn stages_match_exhaustive_search(machine in machines(0..9, 1..5)) {
        let best = machine.least_time();
        for found in for_each_int!(staged(&machine): u8, i8, u32, u64).into_iter().flatten() {
            match (found, best) {
                (Ok(time), Some(best)) => prop_assert!(!is_quicker(best, time)),
                (Err(Error::OverCaps { item }), None) => {
                    let first = |len: usize| Machine { costs: vec![0; len], bytes: machine.bytes[..len].to_vec(), ..machine.clone() };
                    prop_assert!(first(item).least_time().is_some() && first(item + 1).least_time().is_none());
                }
                _ => prop_assert!(false, "{found:?} against {best:?}"),
            }
        }
    }

    #[test]
    fn long_stages_match_a_search_over_the_one_cut(machine in machines(30..130, 2..3)) {
        let cut_at = |cut| machine.time(&[0..cut, cut..machine.costs.len()]);
        let mut times = (0..=machine.costs.len()).filter_map(cut_at);
        match staged::<u64>(&machine).unwrap() {
            Ok(time) => prop_assert!(times.all(|other| !is_quicker(other, time))),
            Err(error) => prop_assert!(matches!(error, Error::OverCaps { .. }) && times.next().is_none(), "{}", error),
        }
    }

    #[test]
    fn stages_without_caps_are_those_with_room_to_spare(machine in machines(0..99, 1..9)) {
        let stages = Stages::new(&machine.costs, &machine.speeds).unwrap();
        let caps = vec![u64::MAX; machine.speeds.len()];
        let roomy = stages.memory(&machine.bytes, &caps).unwrap();
        prop_assert_eq!(ranges(stages.solve().unwrap()), ranges(roomy.solve().unwrap()));
    }

    #[test]
    fn a_packing_lies_between_the_best_and_largest_first(loads in amounts(0..=7), parts in 1..4usize, max_items in 0..8usize) {
        fn found<T: Int>(loads: &[u64], parts: usize, max_items: usize) -> Option<Result<(Vec<usize>, u64), Error>> {
            let own_loads = narrow_all::<T>(loads)?;
            Some(Pack::new(&own_loads, parts).unwrap().max_items(max_items).map(|pack| packed(pack, loads, parts)))
        }
        let results = Vec::from_iter(for_each_int!(found(&loads, parts, max_items): u8, i8, u32, u64).into_iter().flatten());
        prop_assert!(results.iter().all(|result| *result == results[0]));
        let heaviest = |owners: &[usize]| model::unequal::heaviest(&loads, owners, parts, max_items).unwrap();
        match (&results[0], model::unequal::best_packing(&loads, parts, max_items)) {
            (Ok((owners, lower_bound)), Some(best)) => {
                let largest_first = model::unequal::largest_first(&loads, parts, max_items);
                prop_assert!([*lower_bound, best, heaviest(owners), heaviest(&largest_first)].is_sorted());
            }
            (found, best) => {
                prop_assert_eq!((found, best), (&Err(Error::TooManyItems { needed: loads.len().div_ceil(parts) }), None));
            }
        }
    }

    #[test]
    fn effort_leads_from_largest_first_to_where_no_move_or_swap_helps(loads in amounts(0..=40), parts in 1..12usize, room in 0..3usize) {
        let max_items = loads.len().div_ceil(parts) + room;
        let pack = Pack::new(&loads, parts).unwrap().max_items(max_items).unwrap();
        let owners = [0, 1, 30, 100, u64::MAX].map(|effort| packed(pack.effort(effort), &loads, parts).0);
        prop_assert_eq!(&owners[0], &model::unequal::largest_first(&loads, parts, max_items));
        let heaviest = |owners: &Vec<usize>| model::unequal::heaviest(&loads, owners, parts, max_items);
        let results = owners.each_ref().map(|owners| heaviest(owners).unwrap());
        prop_assert!(results.iter().rev().is_sorted());

        let last = &owners[4];
        for item in 0..loads.len() {
            let swaps = (0..item).map(|other| (last[other], Some(other)));
            for (part, returned) in swaps.chain((0..parts).map(|part| (part, None))) {
                let mut changed = last.clone();
                changed[returned.unwrap_or(item)] = last[item];
                changed[item] = part;
                prop_assert!(heaviest(&changed).is_none_or(|load| load >= results[4]));
            }
        }
    }

    #[test]
    fn carried_shares_match_a_grain_at_a_time(
        (shares, earlier) in (1..7usize).prop_flat_map(|parts| (amounts(parts), amounts(parts))),
        grain in prop_oneof![4 => 1..9u64, 1 => 1..=u64::MAX / 50],
        grains in 0..50u64,
        short in prop_oneof![Just(0), any::<u64>()],
    ) {
        fn found<T: Int>(items: u64, shares: &[u64], grain: u64, earlier: &[u64]) -> Option<Result<Vec<u64>, Error>> {
            let (shares, earlier) = (narrow_all::<T>(shares)?, narrow_all::<T>(earlier)?);
            let (split, grain) = (Proportional::<T, T>::new(narrow(items)?, &shares).unwrap(), narrow(grain)?);
            Some(split.after(&earlier).map(|carried| {
                let carried = carried.grain(grain).unwrap();
                assert_eq!(split.grain(grain).unwrap().after(&earlier), Ok(carried));
                sizes(&ranges(entries(&carried)))
            }))
        }
        prop_assume!(shares.iter().any(|&share| share > 0));
        let items = grains * grain + short % grain;
        for found in for_each_int!(found(items, &shares, grain, &earlier): u8, i8, u32, u64).into_iter().flatten() {
            let expected = items.checked_add(earlier.iter().sum()).map(|_| model::unequal::carried(items, &shares, grain, &earlier));
            prop_assert_eq!(found, expected.ok_or(Error::TotalTooLarge(Argument::Earlier)));
        }
    }
}

#[test]
fn a_slow_device_is_left_idle_where_proportional_would_use_it() {
    let speeds = [10u8, 4, 10];
    assert_eq!(
        sizes(&ranges(Proportional::new(4, &speeds).unwrap())),
        [2, 1, 1]
    );
    let pipeline = Stages::new(&[1u8; 4], &speeds).unwrap().solve().unwrap();
    assert_eq!(ranges(pipeline), [0..2, 2..2, 2..4]);
}

#[test]
fn times_that_differ_in_their_128th_bit_are_told_apart() {
    const MAX: u64 = u64::MAX;
    for (speeds, expected) in [
        ([MAX - 1, MAX], [0..0, 0..1]),
        ([MAX, MAX - 1], [0..1, 1..1]),
    ] {
        let pipeline = Stages::new(&[MAX - 1], &speeds).unwrap().solve().unwrap();
        assert_eq!(ranges(pipeline), expected);
    }
    // The first item can go to either device, for (MAX - 2) / (MAX - 1) or (MAX - 1) / MAX.
    let pipeline = Stages::new(&[MAX - 2, 1], &[MAX - 1, MAX])
        .unwrap()
        .solve()
        .unwrap();
    assert_eq!(ranges(pipeline), [0..1, 1..2]);
    assert_eq!(
        (pipeline.time().numerator(), pipeline.time().denominator()),
        (MAX - 2, MAX - 1)
    );

    let slowest = Stages::new(&[MAX], &[1u8, 1]).unwrap().solve().unwrap();
    assert_eq!(
        (slowest.time().numerator(), slowest.time().denominator()),
        (MAX, 1)
    );
    assert!(pipeline.time() < slowest.time());
}

#[test]
fn a_pipeline_needs_a_table_that_holds_its_items() {
    let table = &mut [Interval::<u8>::default(); 2];
    let pipeline = |costs| {
        Stages::<u8, u8>::new(costs, &[1, 1])
            .unwrap()
            .solve()
            .unwrap()
    };
    assert_eq!(
        pipeline(&[1; 255]).write_to(table).unwrap(),
        [0..128, 128..255]
    );
    assert_eq!(
        pipeline(&[1; 256]).write_to(table),
        Err(Error::Overflow(Quantity::IntervalEnd))
    );
}

#[test]
fn each_reason_for_a_lower_bound_proves_a_packing_optimal() {
    for (loads, parts, max_items, best) in [
        (&[3u8, 3, 2, 2, 2][..], 2, 5, 6), // The mean.
        (&[6, 6, 4, 4, 2], 2, 5, 12),      // Every load is even.
        (&[9, 1, 1], 2, 3, 9),             // The heaviest item.
        (&[9, 8, 7, 0], 2, 4, 15),         // Two of the three heaviest share a part.
        (&[20, 3, 2, 1], 2, 2, 21),        // The heaviest item cannot be alone.
    ] {
        let pack = Pack::new(loads, parts)
            .unwrap()
            .max_items(max_items)
            .unwrap();
        let packing = pack.solve([Word::ZERO; 20]).unwrap();
        assert_eq!(
            [packing.lower_bound(), packing.heaviest()],
            [best; 2],
            "{loads:?}"
        );
    }
}

#[test]
fn idle_parts_cost_a_packing_nothing() {
    let pack = Pack::new(&[1, u64::MAX - 1], usize::MAX).unwrap();
    let found = in_exact_arena(Pack::arena_bound(2, 2), |arena| {
        let packing = pack.solve(arena)?;
        Ok((
            entries(&packing),
            packing.iter().last().map(|part| part.len()),
        ))
    });
    assert_eq!(found, Ok((vec![1, 0], Some(0))));
}

#[test]
fn carried_shares_do_not_go_grain_by_grain() {
    let split = Proportional::new(u64::MAX - 90, &[1u8, 0, 2]).unwrap();
    let third = u64::MAX / 3;
    assert_eq!(
        sizes(&ranges(split.after(&[80u8, 0, 10]).unwrap())),
        [third - 80, 0, 2 * third - 10]
    );
}

#[test]
fn rounding_does_not_pile_up_even_with_short_grains() {
    let (shares, mut rows) = ([49, 0, 20, 31], [0u64; 4]);
    for tensor in 1..=300 {
        let split = Proportional::new(4000, &shares)
            .unwrap()
            .grain(128)
            .unwrap();
        let added = sizes(&ranges(split.after(&rows).unwrap()));
        for part in 0..4 {
            rows[part] += added[part];
            assert!(rows[part].abs_diff(tensor * 40 * shares[part]) < 2 * 128);
        }
    }
    assert_eq!(rows[1], 0);
}

#[test]
fn errors_name_the_item_or_the_device() {
    use Argument as A;
    let negative = |argument, position| Error::NegativeAt { argument, position };
    let wrong_len = |argument, expected| Error::WrongLen { argument, expected };
    let stages = Stages::new(&[1, 1], &[1, 1, 1]).unwrap();
    let (shares, huge) = (Proportional::new(1, &[1, 1]).unwrap(), [u64::MAX, 1]);
    for (found, expected) in [
        (Stages::new(&[1, -1], &[1]).err(), negative(A::Costs, 1)),
        (
            Stages::new(&huge, &[1]).err(),
            Error::TotalTooLarge(A::Costs),
        ),
        (
            Stages::<u8, u8>::new(&[], &[]).err(),
            Error::Empty(A::Speeds),
        ),
        (Stages::new(&[1], &[1, 1, -1]).err(), negative(A::Speeds, 2)),
        (
            Stages::new(&[1], &[1, 0, -1]).err(),
            Error::ZeroAt {
                argument: A::Speeds,
                position: 1,
            },
        ),
        (stages.memory(&[1], &[1; 3]).err(), wrong_len(A::Bytes, 2)),
        (stages.memory(&[1; 2], &[1; 2]).err(), wrong_len(A::Caps, 3)),
        (
            stages.memory(&[1, -1], &[1; 3]).err(),
            negative(A::Bytes, 1),
        ),
        (
            stages.memory(&huge, &[1; 3]).err(),
            Error::TotalTooLarge(A::Bytes),
        ),
        (
            stages.memory(&[1, 5], &[5, 4, 4]).unwrap().solve().err(),
            Error::OverCaps { item: 1 },
        ),
        (
            stages.memory(&[1, 1], &[1, 1, -1]).err(),
            negative(A::Caps, 2),
        ),
        (Pack::new(&[1, 1, -1], 1).err(), negative(A::Weights, 2)),
        (Pack::new(&huge, 1).err(), Error::TotalTooLarge(A::Weights)),
        (Pack::new(&[1], 0).err(), Error::Zero(A::Parts)),
        (
            Pack::new(&[1; 7], 3).unwrap().max_items(2).err(),
            Error::TooManyItems { needed: 3 },
        ),
        (shares.after(&[1]).err(), wrong_len(A::Earlier, 2)),
        (shares.after(&[1, -1]).err(), negative(A::Earlier, 1)),
        (
            shares.after(&[u64::MAX, 0]).err(),
            Error::TotalTooLarge(A::Earlier),
        ),
        (
            shares.after(&[0, 0]).unwrap().grain(0).err(),
            Error::Zero(A::Grain),
        ),
    ] {
        assert_eq!(found, Some(expected));
    }
}

#[test]
fn iterators_count_the_parts_that_are_left() {
    let stages = Stages::new(&[5u32, 1, 1], &[1u32; 4])
        .unwrap()
        .solve()
        .unwrap();
    let mut parts = stages.iter();
    assert_eq!(parts.clone().count(), 4);
    parts.next();
    assert_eq!((parts.len(), parts.count()), (3, 3));
}
