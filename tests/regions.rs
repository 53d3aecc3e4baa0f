#[path = "regions/bad_input.rs"]
mod bad_input;
#[path = "regions/computed.rs"]
mod computed;
mod model;
#[path = "regions/runs.rs"]
mod runs;
mod support;

use std::ops::Range;

use model::tensor::Address;
use model::views::{Joint, Recipe, joint, pieces, recipe};
use proptest::collection::vec;
use proptest::prelude::*;
use support::*;
use tileplan::layout::{Concat, Runs, Span, View};
use tileplan::matrix::Grid;
use tileplan::prelude::*;
use tileplan::regions::*;
use tileplan::split::{Balanced, Chunk, Deal, Spread, Tiles, Topology, Workers};
use tileplan::{Argument, Error, Int, Interval, Quantity, Word};

const TILES: usize = 3;

/// Where to cut the elements, and for each piece its tile and its rank in that tile's list.
type Cuts = Vec<(u64, usize, u8)>;

fn cuts() -> impl Strategy<Value = Cuts> {
    prop_oneof![
        vec((any::<u64>(), 0..TILES, any::<u8>()), 1..4),
        vec((any::<u64>(), 0..TILES, any::<u8>()), 1..30)
    ]
}

fn mapping(elements: u64, cuts: &Cuts) -> Vec<Ranges> {
    let mut ends: Vec<_> = cuts[1..]
        .iter()
        .map(|cut| cut.0 % (elements + 1))
        .chain([0, elements])
        .collect();
    ends.sort();
    let mut pieces: Vec<_> = ends.windows(2).zip(cuts).collect();
    pieces.sort_by_key(|(_, cut)| cut.2);
    let of_tile = |tile| {
        pieces
            .iter()
            .filter(|(_, cut)| cut.1 == tile)
            .map(|(ends, _)| ends[0]..ends[1])
            .collect()
    };
    (0..TILES).map(of_tile).collect()
}

fn own_lists<T: Int>(lists: &[Ranges]) -> Vec<Vec<Interval<T>>> {
    lists.iter().map(|list| intervals(list).unwrap()).collect()
}

fn start<T: Int>(span: Span<T>) -> Address {
    (span.buffer, wide(span.offset))
}

/// The regions in the model's terms, once their other accessors have agreed.
fn described<T: Int>(regions: RegionList<T>) -> Vec<(Address, Ranges)> {
    let spans = regions.spans().unwrap();
    assert_eq!(
        entries(&spans),
        regions
            .iter()
            .map(|region| region.span().unwrap())
            .collect::<Vec<_>>()
    );
    assert_eq!(
        [regions.elements(), spans.elements()].map(wide),
        [spans.iter().map(|span| wide(span.len)).sum(); 2]
    );
    let describe = |region: Region<T>| {
        let stored = entries(&region);
        let width = narrow(4).unwrap();
        assert_eq!(
            Grid::new(region, width).map(|grid| (grid.height(), entries(&grid))),
            Grid::new(&stored, width).map(|grid| (grid.height(), entries(&grid)))
        );
        let intervals = ranges(stored);
        assert_eq!(wide(region.elements()), sizes(&intervals).iter().sum());
        (start(region.span().unwrap()), intervals)
    };
    regions.iter().map(describe).collect()
}

/// `None` for aliases.
fn unless_aliased<R>(result: Result<R, Error>) -> Option<R> {
    result
        .inspect_err(|error| assert!(matches!(error, Error::Aliased { .. }), "{error}"))
        .ok()
}

/// Each worker's share is a stretch of the tile's elements in address order.
fn check_work<T: Int>(
    regions: RegionList<T>,
    addresses: &[Address],
    (workers, grain, min): (usize, u64, u64),
) {
    let work = Work::new(regions, workers)
        .unwrap()
        .grain(narrow(grain).unwrap())
        .unwrap()
        .min_per_worker(narrow(min).unwrap())
        .unwrap();
    let in_order: Vec<_> = region_ranges(regions)
        .into_iter()
        .flatten()
        .flatten()
        .collect();
    let shares = model::from_sizes(model::split::deal(
        in_order.len() as u64,
        workers,
        grain,
        min,
    ));
    assert_eq!(
        (work.len(), work.active_workers()),
        (
            workers,
            shares.iter().filter(|share| !share.is_empty()).count()
        )
    );
    for (found, share) in work.iter().zip(shares) {
        let elements: Ranges = share
            .map(|position| in_order[position as usize])
            .map(|element| element..element + 1)
            .collect();
        assert_eq!(
            Some(described(found)),
            model::tensor::regions(addresses, &elements, false)
        );
        let halves = Work::new(found.spans().unwrap(), 2).unwrap();
        let covered = halves.iter().flatten().flat_map(|span| {
            (0..wide(span.len)).map(move |i| (span.buffer, wide(span.offset) + i))
        });
        assert!(
            covered.eq(elements
                .iter()
                .map(|element| addresses[element.start as usize]))
        );
    }
}

fn check_layout<T: Int>(
    layout: &impl Layout<T>,
    addresses: &[Address],
    cuts: &Cuts,
    work: (usize, u64, u64),
) {
    let lists = mapping(addresses.len() as u64, cuts);
    let mapping = own_lists::<T>(&lists);
    for aliases in [Aliases::Reject, Aliases::KeepLowest] {
        let keeps_lowest = aliases == Aliases::KeepLowest;
        let expected: Vec<_> = lists
            .iter()
            .map(|list| model::tensor::regions(addresses, list, keeps_lowest))
            .collect();
        let lines =
            |interval: &Interval<T>| Runs::new(layout, interval).unwrap().table_len() as u64;
        let runs = |elements: u64| elements as usize * (1 + usize::from(keeps_lowest));

        for (intervals, expected) in mapping.iter().zip(&expected) {
            let planner = Regions::new(layout, intervals).unwrap().aliases(aliases);
            assert!(
                planner.arena_len()
                    <= Regions::<T>::arena_bound(runs(intervals.iter().map(lines).sum()))
            );
            let found = in_exact_arena(planner.arena_len(), |arena| {
                let regions = planner.solve(arena)?;
                assert_eq!(
                    regions.iter().map(ranges).collect::<Vec<_>>(),
                    region_ranges(regions.list())
                );
                check_work(regions.list(), addresses, work);
                Ok(described(regions.list()))
            });
            assert_eq!(&unless_aliased(found), expected);

            let spans = Spans::new(layout, intervals).unwrap().aliases(aliases);
            assert!(spans.arena_len() <= planner.arena_len());
            let found = in_exact_arena(spans.arena_len(), |arena| {
                Ok(entries(&spans.solve(arena)?)
                    .into_iter()
                    .map(|span| (start(span), wide(span.len)))
                    .collect::<Vec<_>>())
            });
            let span =
                |(start, intervals): &(Address, Ranges)| (*start, sizes(intervals).iter().sum());
            assert_eq!(
                unless_aliased(found),
                expected
                    .as_ref()
                    .map(|regions| regions.iter().map(span).collect())
            );
        }

        let planner = RegionsByTile::new(layout, &mapping[..])
            .unwrap()
            .aliases(aliases);
        assert!(
            planner.arena_len()
                <= RegionsByTile::<T>::arena_bound(TILES, runs(addresses.len() as u64))
        );
        let found = in_exact_arena(planner.arena_len(), |arena| {
            Ok(planner
                .solve(arena)?
                .iter()
                .map(described)
                .collect::<Vec<_>>())
        });
        assert_eq!(unless_aliased(found), expected.into_iter().collect());
    }

    let all = 0..addresses.len() as u64;
    if let Some(whole) = model::tensor::regions(addresses, &[all], false) {
        let intervals_only = |regions: Vec<(Address, Ranges)>| {
            regions
                .into_iter()
                .map(|region| region.1)
                .collect::<Vec<_>>()
        };
        let expected = lists
            .iter()
            .map(|list| intervals_only(model::tensor::regions(addresses, list, false).unwrap()));
        assert_eq!(
            from_sorted::<T>(&intervals_only(whole), &lists),
            Ok(expected.collect())
        );
    }
}

fn from_sorted<T: Int>(regions: &[Ranges], mapping: &[Ranges]) -> Result<Vec<Vec<Ranges>>, Error> {
    let intervals = regions.iter().chain(mapping).flatten().count();
    let (regions, mapping) = (own_lists::<T>(regions), own_lists::<T>(mapping));
    let planner = RegionsFromSorted::new(&regions[..], &mapping[..])?;
    assert!(planner.arena_len() <= RegionsFromSorted::<T>::arena_bound(mapping.len(), intervals));
    in_exact_arena(planner.arena_len(), |arena| {
        Ok(planner.solve(arena)?.iter().map(region_ranges).collect())
    })
}

/// The error for the lowest element that is not held exactly once, or at most once.
fn lowest_fault(lists: &[Ranges], elements: u64, argument: Argument) -> Result<(), Error> {
    for element in 0..99 {
        match lists
            .iter()
            .flatten()
            .filter(|range| range.contains(&element))
            .count()
        {
            1.. if element >= elements => {
                return Err(Error::ElementOutOfRange { argument, element });
            }
            0 if element < elements && argument != Argument::Intervals => {
                return Err(Error::MissingElement { argument, element });
            }
            2.. => return Err(Error::RepeatedElement { argument, element }),
            _ => {}
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, ..seeded() })]

    #[test]
    fn every_planner_matches_the_model(recipe in recipe(), joint in joint(), cuts in cuts(), work in (1..5usize, 1..4u64, 0..9u64)) {
        fn check<T: Int>(recipe: &Recipe, joint: &Joint, cuts: &Cuts, work: (usize, u64, u64)) {
            let (view, array) = recipe.build::<T>();
            check_layout(&view, &array.iter().copied().collect::<Vec<_>>(), cuts, work);
            if let Some((views, axis, array)) = pieces(view, &array, joint) {
                check_layout(&Concat::new(&views, axis).unwrap(), &array.iter().copied().collect::<Vec<_>>(), cuts, work);
            }
        }
        for_each_int!(check(&recipe, &joint, &cuts, work): i16, u64);
    }

    #[test]
    fn errors_name_the_lowest_element_at_fault(
        elements in 0..20u64, cuts in cuts(), dropped in 0..6usize, added in vec((0..24u64, 0..5u64), 0..3),
    ) {
        let mut lists = mapping(elements, &cuts);
        if let Some(list) = lists.get_mut(dropped) {
            list.pop();
        }
        lists[0].extend(added.iter().map(|&(start, len)| start..start + len));
        let (view, mapping) = (View::<u8, 1>::new(&[elements as u8]).unwrap(), own_lists::<u8>(&lists));
        let mut arena = dirty_arena(999);

        let expected = lowest_fault(&lists, elements, Argument::Mapping);
        let check = MappingCheck::new(&mapping[..], view.elements()).unwrap();
        prop_assert!(check.arena_len() <= MappingCheck::<u8>::arena_bound(lists.concat().len()));
        prop_assert_eq!(check.solve(&mut arena[..check.arena_len()]), expected);
        prop_assert_eq!(RegionsByTile::new(&view, &mapping[..]).unwrap().solve(&mut arena[..]).map(drop), expected);
        let whole = |end| [vec![Range { start: 0, end }]];
        prop_assert_eq!(from_sorted::<u8>(&whole(elements), &lists).map(drop), expected);

        let found = Spans::new(&view, &mapping[0]).unwrap().solve(&mut arena[..]).map(drop);
        prop_assert_eq!(found, lowest_fault(&lists[..1], elements, Argument::Intervals));

        let end = lists.concat().iter().filter(|range| !range.is_empty()).map(|range| range.end).max().unwrap_or(0);
        prop_assert_eq!(from_sorted::<u8>(&lists, &whole(end)).map(drop), lowest_fault(&lists, end, Argument::Regions));
    }

    /// Sizes this uneven crowd the index's buckets, and the first round of the check's table.
    #[test]
    fn uneven_intervals_are_cut_by_tile(lens in vec(prop_oneof![9 => 1..4u64, 1 => 1..1u64 << 56], 1..60), stride in 1..7usize) {
        let pieces = model::from_sizes(lens);
        let lists: Vec<Ranges> = (0..stride).map(|tile| pieces.iter().skip(tile).step_by(stride).rev().cloned().collect()).collect();
        let backwards: Vec<Ranges> = pieces.iter().rev().map(|piece| vec![piece.clone()]).collect();
        let expected = lists.iter().map(|list| list.iter().map(|piece| vec![piece.clone()]).collect());
        prop_assert_eq!(from_sorted::<u64>(&backwards, &lists), Ok(expected.collect()));
    }
}

fn transposed(rows: u64, columns: u64) -> View<u64, 3> {
    View::new(&[rows, columns])
        .unwrap()
        .permute(&[1, 0])
        .unwrap()
}

fn by_tile(layout: &impl Layout<u64>, mapping: &(impl Mapping<u64> + ?Sized)) -> String {
    format!(
        "{:?}",
        RegionsByTile::new(layout, mapping)
            .unwrap()
            .solve([Word::ZERO; 999])
            .unwrap()
    )
}

#[test]
fn nothing_is_dropped_after_the_last_tile_boundary() {
    let found = from_sorted::<u8>(
        &[vec![0..1, 2..3, 1..2, 3..4]],
        &[vec![0..1, 1..2], vec![3..4, 2..3]],
    );
    assert_eq!(
        format!("{found:?}"),
        "Ok([[[0..1], [1..2]], [[2..3], [3..4]]])"
    );
}

#[test]
fn adjoining_intervals_join_within_a_region_only() {
    let found = from_sorted::<u8>(
        &[vec![0..1, 1..1, 1..3], vec![], vec![3..4, 4..5]],
        &[vec![2..5, 0..2]],
    );
    assert_eq!(format!("{found:?}"), "Ok([[[0..3], [3..5]]])");
}

#[test]
fn an_interval_held_three_times_is_not_mistaken_for_one() {
    let thrice = [0..2, 0..2, 0..2, 2..4].map(Interval::<u32>::from);
    let found = MappingCheck::new(&thrice, 4)
        .unwrap()
        .solve([Word::ZERO; 99]);
    assert_eq!(
        found,
        Err(Error::RepeatedElement {
            argument: Argument::Mapping,
            element: 0
        })
    );
}

#[test]
fn every_split_and_every_table_is_a_mapping() {
    let (view, split) = (transposed(2, 2), Balanced::new(4, 2).unwrap());
    let table: tileplan::heapless::Vec<_, 2> = split.to_heapless().unwrap();
    let found = [
        by_tile(&view, &split),
        by_tile(&view, &Chunk::new(4, 2).unwrap()),
        by_tile(&view, &Spread::new(4, 2).unwrap()),
        by_tile(&view, &Workers::new(4, 2).unwrap()),
        by_tile(&view, &Deal::new(4, 2).unwrap()),
        by_tile(&view, &Tiles::new(4, Topology::new(1, 2).unwrap()).unwrap()),
        by_tile(&view, &linear_mapping(&view, 2).unwrap()),
        by_tile(&view, &table),
        by_tile(&view, &table[..]),
    ];
    assert_eq!(found, ["[[[0..1], [1..2]], [[2..3], [3..4]]]"; 9]);
}

#[test]
fn spans_do_not_store_the_intervals_of_a_transposed_tensor() {
    let view = transposed(1 << 20, 1 << 20)
        .reverse(0)
        .unwrap()
        .reverse(1)
        .unwrap();
    let thirds = [5..1 << 30, 0..5, 7..7, 1 << 30..1 << 40].map(Interval::from);
    let spans = Spans::new(&view, &thirds)
        .unwrap()
        .solve([Word::ZERO; Spans::<u64>::arena_bound(3)])
        .unwrap();
    assert_eq!(
        entries(&spans),
        [Span {
            buffer: 0,
            offset: 0,
            len: 1 << 40
        }]
    );
    let regions = Regions::new(&view, &thirds)
        .unwrap()
        .solve([Word::ZERO; 99]);
    assert_eq!(regions.unwrap_err(), Error::Overflow(Quantity::ArenaLen));
}

#[test]
fn a_broadcast_axis_costs_nothing() {
    const LONG: u64 = 1 << 28;
    let view = View::<u64, 3>::new(&[3, 1])
        .unwrap()
        .broadcast(&[LONG, 3, LONG])
        .unwrap();
    let mine = Interval::new(LONG + 5, view.elements() - 7);
    let planner = Regions::new(&view, mine)
        .unwrap()
        .aliases(Aliases::KeepLowest);
    let regions = planner.solve([Word::ZERO; 999]).unwrap();
    assert_eq!(
        region_ranges(regions.list()),
        [[3 * LONG, LONG + 5, 2 * LONG].map(|element| element..element + 1)]
    );

    let column = View::<u64, 3>::new(&[])
        .unwrap()
        .broadcast(&[LONG * LONG, 1])
        .unwrap();
    let columns = [column, column.in_buffer(1)];
    let (joined, all) = (
        Concat::new(&columns, 1).unwrap(),
        Interval::new(0, 2 * LONG * LONG),
    );
    let regions = Regions::new(&joined, all)
        .unwrap()
        .aliases(Aliases::KeepLowest)
        .solve([Word::ZERO; 99])
        .unwrap();
    assert_eq!(format!("{regions:?}"), "[[0..1], [1..2]]");
}

#[test]
fn aliases_are_an_error_that_names_their_address() {
    let view = View::<u8, 3>::from_raw(&[2, 2, 10], &[11, 10, 1], 0)
        .unwrap()
        .in_buffer(3);
    let all = Interval::new(0, 40);
    let found = Regions::new(&view, all).unwrap().solve([Word::ZERO; 99]);
    assert_eq!(
        found.unwrap_err(),
        Error::Aliased {
            buffer: 3,
            offset: 11
        }
    );
}

#[test]
fn max_lines_is_the_worst_case() {
    for line_len in 1..6 {
        let view = View::<usize, 2>::new(&[99, 9])
            .unwrap()
            .slice(1, 0..line_len)
            .unwrap();
        for len in 0..20 {
            let lines =
                (0..9).map(|start| Runs::new(&view, start..start + len).unwrap().table_len());
            assert_eq!(lines.max(), Some(max_lines(len, line_len)));
        }
    }
    assert_eq!([max_lines(7, 0), max_lines(usize::MAX, 1)], [7, usize::MAX]);
}

#[test]
fn one_tile_needs_only_its_own_share() {
    let view = transposed(1 << 30, 1 << 30);
    let mine = Interval::new(1 << 50, (1 << 50) + 3);
    assert_eq!(
        Regions::new(&view, mine).unwrap().arena_len(),
        Regions::<u64>::arena_bound(3)
    );
}

#[test]
fn a_million_intervals_take_under_64_bytes_each() {
    const INTERVALS: usize = 1_000_000;
    let view = View::<u32, 2>::new(&[1000, 1000])
        .unwrap()
        .permute(&[1, 0])
        .unwrap();
    let one_tile = linear_mapping(&view, 1).unwrap();
    let planner = RegionsByTile::new(&view, &one_tile)
        .unwrap()
        .aliases(Aliases::KeepLowest);
    let mut arena = vec![Word::ZERO; planner.arena_len()];
    assert_eq!(
        planner
            .solve(&mut arena[..])
            .unwrap()
            .iter()
            .flatten()
            .flatten()
            .count(),
        INTERVALS
    );
    for words in [
        arena.len(),
        RegionsFromSorted::<u32>::arena_bound(1472, INTERVALS + 1472),
    ] {
        assert!(words * size_of::<Word>() < 64 * INTERVALS);
    }
}

#[test]
fn bad_arguments_are_named() {
    use Error::{Negative, Reversed, Zero};
    let view = View::<i32, 1>::new(&[4]).unwrap();
    let (all, reversed, negative) = (
        [Interval::new(0, 4)],
        [Interval::new(4, 0)],
        [Interval::new(-1, 4)],
    );
    let sorted = RegionsFromSorted::new(&all, &all)
        .unwrap()
        .solve([Word::ZERO; 99])
        .unwrap();
    let regions = sorted.get(0).unwrap();
    let work = Work::new(regions, 2).unwrap();
    assert_eq!(
        format!("{:?}", work.iter().collect::<Vec<_>>()),
        "[[[0..2]], [[2..4]]]"
    );
    assert_eq!(regions.get(0).unwrap().span(), None);
    for (found, expected) in [
        (
            Regions::new(&view, &reversed).err(),
            Reversed(Argument::Intervals),
        ),
        (
            Spans::new(&view, &negative).err(),
            Negative(Argument::Intervals),
        ),
        (
            RegionsByTile::new(&view, &reversed).err(),
            Reversed(Argument::Mapping),
        ),
        (
            RegionsByTile::new(&view, &linear_mapping(&view, usize::MAX).unwrap()).err(),
            Error::Overflow(Quantity::ArenaLen),
        ),
        (
            RegionsFromSorted::new(&negative, &all).err(),
            Negative(Argument::Regions),
        ),
        (
            RegionsFromSorted::new(&all, &negative).err(),
            Negative(Argument::Mapping),
        ),
        (
            MappingCheck::new(&all, -1).err(),
            Negative(Argument::Elements),
        ),
        (linear_mapping(&view, 0).err(), Zero(Argument::Tiles)),
        (regions.spans().err(), Error::NoAddresses),
        (Work::new(regions, 0).err(), Zero(Argument::Workers)),
        (work.grain(0).err(), Zero(Argument::Grain)),
        (
            work.min_per_worker(-1).err(),
            Negative(Argument::MinPerWorker),
        ),
    ] {
        assert_eq!(found, Some(expected));
    }
}
