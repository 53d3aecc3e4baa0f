//! Skipping runs, and stepping over views with no elements.

use proptest::collection::vec;
use proptest::prelude::*;
use tileplan::Word;
use tileplan::layout::{Concat, Runs, Span, View};
use tileplan::prelude::*;
use tileplan::regions::{Regions, RegionsByTile, linear_mapping};

use crate::model::tensor::{Address, runs};
use crate::model::views::{joint, pieces, recipe};
use crate::support::*;
use crate::transposed;

fn check_skipping(layout: &impl Layout<u32>, addresses: &[Address], margins: (usize, usize)) {
    let start = margins.0.min(addresses.len());
    let end = addresses.len().saturating_sub(margins.1).max(start);
    let expected: Vec<_> = runs(&addresses[start..end])
        .into_iter()
        .map(|((buffer, offset), len)| Span {
            buffer,
            offset: offset as u32,
            len: len as u32,
        })
        .collect();
    let mut iter = Runs::new(layout, start as u32..end as u32).unwrap().iter();
    for taken in 0..3 {
        let rest = &expected[expected.len().min(taken)..];
        assert_eq!(
            (iter.clone().count(), iter.clone().last()),
            (rest.len(), rest.last().copied())
        );
        for skipped in [
            0,
            1,
            64,
            65,
            66,
            99,
            rest.len().saturating_sub(1),
            rest.len(),
            usize::MAX,
        ] {
            let mut later = iter.clone();
            let found = [later.nth(skipped), later.next()];
            assert_eq!(
                found,
                [skipped, skipped.saturating_add(1)].map(|at| rest.get(at).copied())
            );
        }
        iter.next();
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, ..seeded() })]

    #[test]
    fn nth_last_and_count_match_the_model(recipe in recipe(), joint in joint(), margins in (0..9usize, 0..9usize)) {
        let (view, array) = recipe.build::<u32>();
        check_skipping(&view, &array.iter().copied().collect::<Vec<_>>(), margins);
        if let Some((views, axis, array)) = pieces(view, &array, &joint) {
            check_skipping(&Concat::new(&views, axis).unwrap(), &array.iter().copied().collect::<Vec<_>>(), margins);
        }
    }

    /// Small strides make lines meet often, and there are enough runs for `nth` to search.
    #[test]
    fn skipping_joins_lines_that_meet(
        views in vec((vec(-3..9i64, 3), 0..3u32, 0..3u32), 1..4), axis in 0..3usize, margins in (0..9usize, 0..9usize),
    ) {
        let view = |(strides, offset, buffer): &(Vec<i64>, u32, u32)| {
            View::<u32, 3>::from_raw(&[20, 3, 2], strides, 99 + offset).unwrap().in_buffer(*buffer)
        };
        let views: Vec<_> = views.iter().map(view).collect();
        let joined = Concat::new(&views, axis).unwrap();
        let addresses = (0..joined.elements()).map(|element| joined.address(element).unwrap());
        check_skipping(&joined, &addresses.map(|at| (at.buffer, at.offset.into())).collect::<Vec<_>>(), margins);
    }

    /// There are more stretches of empty views than a concatenation notes.
    #[test]
    fn empty_views_change_nothing(gaps in vec(0..5usize, 1..20)) {
        let columns = |width| View::<u32, 2>::new(&[3, width]).unwrap();
        let (mut padded, mut plain) = (Vec::new(), Vec::new());
        for (buffer, &gap) in (0..).zip(&gaps) {
            plain.push(columns(2).in_buffer(buffer));
            padded.extend(vec![columns(0); gap].iter().chain(plain.last()));
        }
        padded.push(columns(0));
        let [padded, plain] = [padded, plain].map(|views| {
            let joined = Concat::new(&views, 1).unwrap();
            entries(&Runs::new(&joined, 1..joined.elements()).unwrap())
        });
        prop_assert_eq!(padded, plain);
    }
}

#[test]
fn a_trillion_runs_are_skipped_and_counted() {
    const SIDE: u64 = 1 << 20;
    let span = |buffer, offset| {
        Some(Span {
            buffer,
            offset,
            len: 1,
        })
    };
    let view = transposed(SIDE, SIDE);
    let runs = Runs::new(&view, 0..SIDE * SIDE).unwrap();
    assert_eq!(runs.iter().count(), 1 << 40);
    assert_eq!(runs.iter().nth(1 << 39), span(0, SIDE / 2));
    assert_eq!(runs.iter().last(), span(0, SIDE * SIDE - 1));

    let views = [view, view.in_buffer(1)];
    let joined = Concat::new(&views, 1).unwrap();
    let runs = Runs::new(&joined, 0..joined.elements()).unwrap();
    assert_eq!(runs.iter().count(), 1 << 41);
    assert_eq!(runs.iter().nth((1 << 40) + (1 << 20)), span(1, SIDE / 2));
    assert_eq!(runs.iter().last(), span(1, SIDE * SIDE - 1));
}

/// A step per empty view and row would be ten billion steps.
#[test]
fn empty_views_cost_nothing_per_row() {
    const ROWS: u32 = 50_000;
    let columns = |width| View::<u32, 2>::new(&[ROWS, width]).unwrap();
    let mut views = vec![columns(0); 200_000];
    (views[100_000], views[199_990]) = (columns(2), columns(2).in_buffer(1));
    let joined = Concat::new(&views, 1).unwrap();
    let runs = Runs::new(&joined, 0..4 * ROWS).unwrap();
    assert_eq!(runs.iter().map(|run| run.len).sum::<u32>(), 4 * ROWS);
    assert_eq!(joined.address(2).unwrap().buffer, 1);

    let mapping = linear_mapping(&joined, ROWS as usize).unwrap();
    let planner = RegionsByTile::new(&joined, &mapping).unwrap();
    let mut arena = vec![Word::ZERO; planner.arena_len()];
    assert!(
        planner
            .solve(&mut arena[..])
            .unwrap()
            .iter()
            .all(|tile| tile.len() == 2)
    );
    assert_eq!(
        Regions::new(&joined, 0..4)
            .unwrap()
            .solve(&mut arena[..])
            .unwrap()
            .len(),
        2
    );
}
