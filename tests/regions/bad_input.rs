//! Bad input is named before a plan's arena is asked for.

use proptest::collection::vec;
use proptest::prelude::*;
use tileplan::layout::View;
use tileplan::regions::*;
use tileplan::split::{Balanced, Cyclic};
use tileplan::{Argument, Error, Interval, Word};

use crate::support::*;
use crate::{lowest_fault, own_lists, transposed};

const ELEMENTS: u64 = 8192 * 8192;
const SMALL: [Word; 64] = [Word::ZERO; 64];

/// What `solve` gives in 64 words, once it has given the same without growing a `Vec` past them.
macro_rules! in_small_arenas {
    ($planner:expr) => {{
        let planner = $planner.unwrap();
        assert!(planner.arena_len() <= SMALL.len());
        let found = planner.solve(SMALL).map(drop);
        #[cfg(feature = "alloc")]
        {
            let mut vector = Vec::new();
            assert_eq!(planner.solve(&mut vector).map(drop), found);
            assert!(vector.capacity() <= SMALL.len());
        }
        found.unwrap_err()
    }};
}

fn out_of_range(argument: Argument, element: u64) -> Error {
    Error::ElementOutOfRange { argument, element }
}

#[test]
fn one_tile_is_refused_at_once() {
    let (view, argument) = (transposed(8192, 8192), Argument::Intervals);
    let past_end = out_of_range(argument, ELEMENTS);
    assert_eq!(
        in_small_arenas!(Regions::new(&view, 0..ELEMENTS + 1)),
        past_end
    );
    assert_eq!(
        in_small_arenas!(Spans::new(&view, 1..ELEMENTS + 1)),
        past_end
    );

    let backwards = [9..ELEMENTS + 1, 0..5].map(Interval::from);
    assert_eq!(in_small_arenas!(Regions::new(&view, &backwards)), past_end);

    let twice = [0..ELEMENTS + 1, 5..6].map(Interval::from);
    let repeated = Error::RepeatedElement {
        argument,
        element: 5,
    };
    assert_eq!(in_small_arenas!(Regions::new(&view, &twice)), repeated);

    let part = Cyclic::new(2 * ELEMENTS, 2)
        .unwrap()
        .grain(1 << 20)
        .unwrap()
        .get(1)
        .unwrap();
    let first_outside = out_of_range(argument, ELEMENTS + (1 << 20));
    assert_eq!(in_small_arenas!(Spans::new(&view, &part)), first_outside);
}

#[test]
fn a_mapping_is_refused_at_once() {
    fn check(mapping: &(impl Mapping<u64> + ?Sized), expected: Error) {
        let (view, whole) = (transposed(8192, 8192), [Interval::new(0, ELEMENTS)]);
        let found = [
            in_small_arenas!(RegionsByTile::new(&view, mapping)),
            in_small_arenas!(RegionsFromSorted::new(&whole, mapping)),
            in_small_arenas!(MappingCheck::new(mapping, ELEMENTS)),
        ];
        assert_eq!(found, [expected; 3]);
    }
    let argument = Argument::Mapping;
    let missing = |element| Error::MissingElement { argument, element };
    let past_end = out_of_range(argument, ELEMENTS);
    check(&Balanced::new(ELEMENTS + 1, 1472).unwrap(), past_end);
    check(
        &Balanced::new(ELEMENTS - 1, 1472).unwrap(),
        missing(ELEMENTS - 1),
    );
    check(&Cyclic::new(u64::MAX, 1472).unwrap(), past_end);
    check(&Cyclic::new(0, 3).unwrap(), missing(0));
    check(&[9..ELEMENTS + 1, 0..8].map(Interval::from), missing(8));
    check(&[0..8, 9..ELEMENTS].map(Interval::from), missing(8));
}

#[test]
fn a_fault_that_only_a_sort_shows_does_not_take_the_arena_of_a_plan() {
    let view = transposed(8192, 8192);
    let mapping = [7..ELEMENTS, 0..8].map(Interval::from);
    let planner = RegionsByTile::new(&view, &mapping).unwrap();
    let (argument, element) = (Argument::Mapping, 7);
    assert_eq!(
        planner.solve(SMALL).unwrap_err(),
        Error::RepeatedElement { argument, element }
    );

    let needed = planner.arena_len();
    assert_eq!(
        planner.solve([Word::ZERO; 8]).unwrap_err(),
        Error::ArenaTooShort { needed }
    );
}

#[test]
fn faults_in_the_regions_come_first_if_the_arena_can_show_them() {
    let regions = [[3u8..6, 0..4].map(Interval::from)];
    let mapping = [Interval::new(0, 7)];
    let planner = RegionsFromSorted::new(&regions, &mapping).unwrap();
    let (argument, element) = (Argument::Regions, 3);
    assert_eq!(
        planner.solve(SMALL).unwrap_err(),
        Error::RepeatedElement { argument, element }
    );
    assert_eq!(
        planner.solve([Word::ZERO; 0]).unwrap_err(),
        out_of_range(Argument::Mapping, 6)
    );
}

#[test]
fn one_arena_serves_spans_under_either_policy() {
    let view = transposed(8192, 8192)
        .broadcast(&[2, 8192, 8192])
        .unwrap()
        .in_buffer(4);
    let spans = Spans::new(&view, 0..2 * ELEMENTS).unwrap();
    let mut arena = vec![Word::ZERO; spans.arena_len()];
    assert_eq!(
        spans.solve(&mut arena[..]).unwrap_err(),
        Error::Aliased {
            buffer: 4,
            offset: 0
        }
    );
    let keeping = spans.aliases(tileplan::regions::Aliases::KeepLowest);
    assert_eq!(keeping.solve(&mut arena[..]).unwrap().len(), 1);
}

#[test]
fn no_list_made_without_a_layout_has_spans() {
    let (regions, mapping) = ([Interval::new(0u8, 1)], Balanced::new(1, 2).unwrap());
    let tiles = RegionsFromSorted::new(&regions, &mapping)
        .unwrap()
        .solve(SMALL)
        .unwrap();
    let view = View::<u8, 1>::new(&[0]).unwrap();
    let with_layout = Regions::new(&view, 0..0).unwrap().solve(SMALL).unwrap();
    for tile in &tiles {
        assert_eq!(tile.spans().unwrap_err(), Error::NoAddresses);
        for share in Work::new(tile, 2).unwrap() {
            assert_eq!(share.spans().unwrap_err(), Error::NoAddresses);
        }
    }
    assert!(with_layout.list().spans().unwrap().is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, ..seeded() })]

    #[test]
    fn ascending_intervals_need_no_arena_and_others_that_of_a_check(
        elements in 0..12u64, pieces in vec((0..14u64, 0..7u64), 0..6), is_ascending: bool,
    ) {
        let mut pieces: Ranges = pieces.iter().map(|&(start, len)| start..start + len).collect();
        let mut arena = dirty_arena(MappingCheck::<u8>::arena_bound(pieces.len()));
        if is_ascending {
            pieces.sort_by_key(|piece| piece.start);
            arena.clear();
        }
        let lists = [pieces];
        let (view, mapping) = (View::<u8, 1>::new(&[elements as u8]).unwrap(), own_lists::<u8>(&lists));
        let unless_short = |found: Result<(), Error>| match found {
            Err(Error::ArenaTooShort { .. }) => Ok(()),
            _ => found,
        };

        let expected = lowest_fault(&lists, elements, Argument::Mapping);
        let found = MappingCheck::new(&mapping[..], elements as u8).unwrap().solve(&mut arena[..]);
        prop_assert_eq!(unless_short(found), expected);
        let found = RegionsByTile::new(&view, &mapping[..]).unwrap().solve(&mut arena[..]).map(drop);
        prop_assert_eq!(unless_short(found), expected);
        let found = Regions::new(&view, &mapping[0]).unwrap().solve(&mut arena[..]).map(drop);
        prop_assert_eq!(unless_short(found), lowest_fault(&lists, elements, Argument::Intervals));
    }

    /// Moving one interval keeps the count, the lengths and their total, so only the proofs can tell.
    #[test]
    fn a_shifted_interval_is_found_among_equal_or_unequal_ones(
        lens in prop_oneof![vec(1..4u64, 2..25), (1..4u64, 2..25usize).prop_map(|(len, count)| vec![len; count])],
        moved: prop::sample::Index, by in 0..7u64,
    ) {
        let elements = lens.iter().sum();
        let mut pieces = crate::model::from_sizes(lens);
        pieces.reverse();
        let piece = moved.get_mut(&mut pieces[1..]);
        *piece = piece.start + by..piece.end + by;
        let lists = [pieces];
        let found = MappingCheck::new(&own_lists::<u32>(&lists)[..], elements as u32).unwrap().solve(&mut dirty_arena(999)[..]);
        prop_assert_eq!(found, lowest_fault(&lists, elements, Argument::Mapping));
    }
}
