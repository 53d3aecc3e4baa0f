mod model;
mod support;

use std::collections::HashSet;

use model::views::{joint, pieces, recipe};
use ndarray::ArrayD;
use proptest::prelude::*;
use support::*;
use tileplan::layout::{Concat, Runs, Span, View};
use tileplan::prelude::*;
use tileplan::{Argument, Error, Int, Interval, Quantity};

fn check_addresses<T: Int>(
    layout: &impl Layout<T>,
    shape: &[T],
    array: &ArrayD<model::tensor::Address>,
    ends: (u64, u64),
) {
    let (addresses, count): (Vec<_>, _) = (array.iter().copied().collect(), array.len() as u64);
    assert!(
        shape
            .iter()
            .map(|&len| wide(len) as usize)
            .eq(array.shape().iter().copied())
    );
    assert_eq!(wide(layout.elements()), count);
    let address = |element| {
        layout
            .address(narrow(element).unwrap())
            .map(|address| (address.buffer, wide(address.offset)))
    };
    assert_eq!(
        (0..=count).map_while(address).collect::<Vec<_>>(),
        addresses
    );

    let (a, b) = (ends.0 % (count + 1), ends.1 % (count + 1));
    for range in [0..count, a.min(b)..a.max(b)] {
        let runs = Runs::new(
            layout,
            intervals::<T>(std::slice::from_ref(&range)).unwrap()[0],
        )
        .unwrap();
        let found: Vec<_> = entries(&runs)
            .iter()
            .map(|run| ((run.buffer, wide(run.offset)), wide(run.len)))
            .collect();
        assert_eq!(
            found,
            model::tensor::runs(&addresses[range.start as usize..range.end as usize])
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, ..seeded() })]

    #[test]
    fn addresses_and_runs_match_ndarray(recipe in recipe(), joint in joint(), ends: (u64, u64)) {
        fn check<T: Int>(recipe: &model::views::Recipe, joint: &model::views::Joint, ends: (u64, u64)) {
            let (view, array) = recipe.build::<T>();
            check_addresses(&view, view.shape(), &array, ends);
            assert_eq!(View::from_raw(view.shape(), view.strides(), view.offset()), Ok(view));
            let needed = array.iter().map(|address| address.1 + 1).max().unwrap_or(0);
            assert_eq!(view.within(needed), Ok(view));
            if needed > 0 {
                assert_eq!(view.within(needed - 1), Err(Error::OutsideBuffer { needed }));
            }
            if let Some((views, axis, array)) = pieces(view, &array, joint) {
                let joined = Concat::new(&views, axis).unwrap();
                check_addresses(&joined, joined.shape(), &array, ends);
            }
        }
        for_each_int!(check(&recipe, &joint, ends): i16, u64);
    }
}

fn all_runs<T: Int>(layout: &impl Layout<T>) -> Vec<(T, T)> {
    let runs = entries(&Runs::new(layout, T::zero()..layout.elements()).unwrap());
    runs.iter().map(|run| (run.offset, run.len)).collect()
}

#[test]
fn a_contiguous_tensor_is_one_run_however_large() {
    const TRILLION: u64 = 1_000_000_000_000;
    let view = View::<u64, 4>::new(&[10_000, 1, 10_000, 10_000]).unwrap();
    assert_eq!(all_runs(&view), [(0, TRILLION)]);
    let columns =
        [0..0, 0..1, 1..2, 2..2, 2..10_000].map(|columns| view.slice(3, columns).unwrap());
    assert_eq!(
        all_runs(&Concat::new(&columns, 3).unwrap()),
        [(0, TRILLION)]
    );
    assert_eq!(
        all_runs(&View::<u8, 3>::new(&[3, 5, 17]).unwrap()),
        [(0, 255)]
    );
    assert_eq!(
        all_runs(&View::<u32, 2>::new(&[65_535, 65_537]).unwrap()),
        [(0, u32::MAX)]
    );
    assert_eq!(
        all_runs(&View::<u64, 2>::new(&[1, u64::MAX]).unwrap()),
        [(0, u64::MAX)]
    );
}

#[test]
fn too_many_runs_for_a_table_is_a_quick_error() {
    let view = View::<u64, 2>::new(&[1 << 20, 1 << 20])
        .unwrap()
        .permute(&[1, 0])
        .unwrap();
    let runs = Runs::new(&view, 0..1 << 40).unwrap();
    assert_eq!(
        runs.write_to(&mut [Span::default(); 9]),
        Err(Error::TableTooShort { needed: 1 << 40 })
    );
}

#[test]
fn strides_at_the_limits() {
    let far = View::<u32, 1>::from_raw(&[2], &[-(i64::from(u32::MAX) - 1)], u32::MAX - 1).unwrap();
    assert_eq!(all_runs(&far), [(u32::MAX - 1, 1), (0, 1)]);
    let farther = View::<u64, 2>::from_raw(&[2], &[i64::MIN], 1 << 63).unwrap();
    assert_eq!(
        all_runs(&farther.reshape(&[1, 2]).unwrap()),
        [(1 << 63, 1), (0, 1)]
    );
    assert_eq!(farther.reverse(0), Err(Error::Overflow(Quantity::Stride)));
    let long = View::<u64, 1>::new(&[u64::MAX]).unwrap();
    assert_eq!(
        long.step(0, 1 << 63),
        Err(Error::Overflow(Quantity::Stride))
    );
    assert_eq!(all_runs(&long.step(0, u64::MAX).unwrap()), [(0, 1)]);
}

#[test]
fn any_view_with_an_empty_axis_is_valid() {
    let view =
        View::<u8, 4>::from_raw(&[200, 0, 200, 200], &[i64::MIN, 1, i64::MAX, -9], 0).unwrap();
    let view = view
        .reverse(0)
        .unwrap()
        .step(2, 7)
        .unwrap()
        .within(0)
        .unwrap();
    assert_eq!(
        (view.shape(), all_runs(&view)),
        (&[200, 0, 29, 200][..], vec![])
    );
    assert_eq!(Concat::new(&[view, view], 1).unwrap().elements(), 0);
    assert_eq!(view.reshape(&[255, 255, 0]).unwrap().elements(), 0);
}

#[test]
fn views_compare_by_what_they_describe() {
    let flat = View::<u32, 3>::new(&[6]).unwrap();
    let round_trip = flat.reshape(&[1, 2, 3]).unwrap().reshape(&[6]).unwrap();
    assert_eq!(HashSet::from([flat, round_trip]).len(), 1);
    assert_ne!(flat, flat.in_buffer(1));
    assert_eq!(
        format!("{flat:?}"),
        "View { shape: [6], strides: [1], offset: 0, buffer: 0 }"
    );
}

#[test]
fn bad_arguments_are_named() {
    use Error::{Negative, NoSuchAxis, Overflow};
    type Small = View<i8, 3>;
    let view = Small::new(&[4, 6]).unwrap();
    let long = Small::new(&[100]).unwrap();
    let huge = [View::<u64, 1>::new(&[u64::MAX]).unwrap(); 2];
    assert_eq!(view.address(-1), None);
    for (found, expected) in [
        (Small::new(&[1; 4]).err(), Error::RankTooHigh { rank: 4 }),
        (Small::new(&[0, -1]).err(), Negative(Argument::Shape)),
        (Small::new(&[2, 64]).err(), Overflow(Quantity::Elements)),
        (
            View::<u64, 5>::new(&[3, 7, 29, 36_760_123, 823_996_703]).err(),
            Overflow(Quantity::Elements),
        ),
        (
            Small::from_raw(&[128], &[0], 0).err(),
            Overflow(Quantity::AxisLen),
        ),
        (
            Small::from_raw(&[2], &[], 0).err(),
            Error::WrongLen {
                argument: Argument::Strides,
                expected: 1,
            },
        ),
        (
            Small::from_raw(&[2], &[1], -1).err(),
            Negative(Argument::Offset),
        ),
        (
            Small::from_raw(&[3], &[-1], 1).err(),
            Error::NegativeAddress,
        ),
        (
            Small::from_raw(&[3], &[i64::MIN], 1).err(),
            Error::NegativeAddress,
        ),
        (
            Small::from_raw(&[2], &[1], 126).err(),
            Overflow(Quantity::Address),
        ),
        (
            View::<u64, 1>::from_raw(&[4], &[i64::MAX], 0).err(),
            Overflow(Quantity::Address),
        ),
        (view.within(-1).err(), Negative(Argument::BufferLen)),
        (view.slice(2, 0..1).err(), NoSuchAxis { axis: 2, rank: 2 }),
        (view.slice(0, 0..5).err(), Error::PastEnd { len: 4 }),
        (
            view.slice(0, Interval::new(2, 1)).err(),
            Error::Reversed(Argument::Interval),
        ),
        (view.step(0, 0).err(), Error::Zero(Argument::Step)),
        (view.step(0, -1).err(), Negative(Argument::Step)),
        (view.reverse(9).err(), NoSuchAxis { axis: 9, rank: 2 }),
        (
            view.permute(&[0]).err(),
            Error::WrongLen {
                argument: Argument::Order,
                expected: 2,
            },
        ),
        (view.permute(&[1, 1]).err(), Error::RepeatedAxis { axis: 1 }),
        (view.permute(&[0, 2]).err(), NoSuchAxis { axis: 2, rank: 2 }),
        (view.broadcast(&[6]).err(), Error::CannotBroadcast),
        (view.broadcast(&[8, 6]).err(), Error::CannotBroadcast),
        (
            view.broadcast(&[9, 4, 6]).err(),
            Overflow(Quantity::Elements),
        ),
        (
            view.reshape(&[5, 5]).err(),
            Error::WrongElementCount { expected: 24 },
        ),
        (
            view.permute(&[1, 0]).unwrap().reshape(&[24]).err(),
            Error::ReshapeNeedsCopy,
        ),
        (
            Concat::new(&[view; 0], 0).err(),
            Error::Empty(Argument::Views),
        ),
        (
            Concat::new(&[view], 2).err(),
            NoSuchAxis { axis: 2, rank: 2 },
        ),
        (
            Concat::new(&[view, long], 0).err(),
            Error::ShapesDiffer { view: 1 },
        ),
        (
            Concat::new(&[view, view, view.slice(1, 0..5).unwrap()], 0).err(),
            Error::ShapesDiffer { view: 2 },
        ),
        (
            Concat::new(&[long; 2], 0).err(),
            Overflow(Quantity::AxisLen),
        ),
        (Concat::new(&huge, 0).err(), Overflow(Quantity::AxisLen)),
        (
            Concat::new(&[view; 6], 0).err(),
            Overflow(Quantity::Elements),
        ),
        (Runs::new(&view, 0..25).err(), Error::PastEnd { len: 24 }),
        (
            Span {
                buffer: 0,
                offset: 100i8,
                len: 28,
            }
            .scale(1)
            .err(),
            Overflow(Quantity::IntervalEnd),
        ),
        (
            Span {
                buffer: 0,
                offset: u64::MAX,
                len: 1,
            }
            .scale(1)
            .err(),
            Overflow(Quantity::IntervalEnd),
        ),
        (
            Span {
                buffer: 0,
                offset: 1,
                len: -1,
            }
            .slice(&[0])
            .err(),
            Negative(Argument::Len),
        ),
    ] {
        assert_eq!(found, Some(expected));
    }
}
