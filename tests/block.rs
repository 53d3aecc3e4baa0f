//! Blocks, and the views of other libraries' tensors.

mod support;

use std::collections::BTreeSet;
use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use support::seeded;
use tileplan::layout::{Block, View};
use tileplan::prelude::*;
use tileplan::{Argument, Error, Interval, Quantity};

/// In row-major order.
fn points(ranges: &[Range<i16>]) -> Vec<Vec<i16>> {
    ranges.iter().fold(vec![vec![]], |points, range| {
        let longer = |point: &Vec<i16>| {
            range
                .clone()
                .map(|at| [&point[..], &[at]].concat())
                .collect::<Vec<_>>()
        };
        points.iter().flat_map(longer).collect()
    })
}

fn points_of(block: &Block<i16, 3>) -> Vec<Vec<i16>> {
    points(
        &block
            .intervals()
            .iter()
            .map(|interval| interval.to_range())
            .collect::<Vec<_>>(),
    )
}

fn addresses(view: &View<i16, 3>) -> Vec<i16> {
    (0..view.elements())
        .map(|element| view.address(element).unwrap().offset)
        .collect()
}

fn range() -> impl Strategy<Value = Range<i16>> {
    (0..4i16, 0..4i16).prop_map(|(start, len)| start..start + len)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn blocks_act_as_sets_of_points(axes in vec((range(), range()), 0..=3)) {
        let (own, other): (Vec<_>, Vec<_>) = axes.into_iter().unzip();
        let [one, two] = [&own, &other].map(|ranges| Block::<i16, 3>::new(ranges.clone()).unwrap());
        let [ones, twos] = [&own, &other].map(|ranges| BTreeSet::from_iter(points(ranges)));
        assert_eq!((one.elements() as usize, one.is_empty()), (ones.len(), ones.is_empty()));
        assert_eq!(one.contains_block(&two), twos.is_subset(&ones));
        assert!(twos.iter().all(|point| one.contains(point) == ones.contains(point)));
        assert_eq!(one.view(), View::new(&one.shape()).unwrap());

        assert!(one.shape() == one.view().shape() && one.start().into_iter().eq(own.iter().map(|range| range.start)));

        let shared = one.intersection(&two).unwrap();
        assert!(points_of(&shared).iter().eq(ones.intersection(&twos)));
        if !shared.is_empty() {
            let local = shared.relative_to(&one).unwrap();
            let positions = (0..).zip(&ones).filter(|(_, point)| twos.contains(*point));
            let view = one.view().at_offset(7).unwrap().block(&local).unwrap();
            assert!(addresses(&view).into_iter().eq(positions.map(|(position, _)| position + 7)));
        }
    }

    #[test]
    fn a_view_of_a_block_is_a_slice_of_each_axis(axes in vec((range(), any::<bool>()), 0..=3)) {
        let mut view = View::<i16, 3>::new(&vec![6; axes.len()]).unwrap();
        for axis in (0..axes.len()).filter(|&axis| axes[axis].1) {
            view = view.reverse(axis).unwrap();
        }
        let ranges = axes.into_iter().map(|(range, _)| range);
        let sliced = ranges.clone().enumerate().try_fold(view, |view, (axis, range)| view.slice(axis, range)).unwrap();
        let cut = view.block(&Block::<i16, 5>::new(ranges).unwrap()).unwrap();
        assert_eq!((cut.shape(), addresses(&cut)), (sliced.shape(), addresses(&sliced)));
    }

    #[test]
    fn foreign_elements_stay_where_their_strides_put_them(
        axes in vec((0..4i64, -9..9i64), 0..=3),
        element_bytes in 1..9i64,
        byte_offset in 0..50i64,
    ) {
        let (shape, strides): (Vec<_>, Vec<_>) = axes.into_iter().unzip();
        let byte_strides: Vec<_> = strides.iter().map(|stride| stride * element_bytes).collect();
        let numpy = View::from_numpy(&shape, &byte_strides, element_bytes as usize).unwrap();
        let dlpack = View::from_dlpack(&shape, Some(&strides), byte_offset as u64, element_bytes as usize).unwrap();
        let points = points(&shape.iter().map(|&len| 0..len as i16).collect::<Vec<_>>());
        for (tensor, first) in [(numpy, 0), (dlpack, byte_offset)] {
            let byte_of = |point: &Vec<i16>| first + point.iter().zip(&byte_strides).map(|(&at, stride)| i64::from(at) * stride).sum::<i64>();
            let expected: Vec<_> = points.iter().map(byte_of).collect();
            let found = addresses(&tensor.view()).into_iter().map(|address| tensor.bytes().start + i64::from(address) * element_bytes);
            assert_eq!(found.collect::<Vec<_>>(), expected);
            let (start, end) = (expected.iter().min().unwrap_or(&first), expected.iter().max().map_or(first, |last| last + element_bytes));
            assert_eq!(tensor.bytes(), *start..end);
            assert_eq!(i64::from(tensor.buffer_len()) * element_bytes, end - start);
        }
    }
}

#[test]
fn a_bad_block_names_its_axis() {
    type Small = Block<i8, 2>;
    let (argument, position) = (Argument::Block, 1);
    assert_eq!(
        Small::new([0..1, -1..1]),
        Err(Error::NegativeAt { argument, position })
    );
    assert_eq!(
        Small::new([Interval::new(0, 1), Interval::new(2, 1)]),
        Err(Error::ReversedAt { argument, position })
    );
    assert_eq!(
        Small::whole(&[1, -1]).unwrap_err().to_string(),
        "`shape` must not be negative for axis 1"
    );
    assert_eq!(Small::whole(&[1; 5]), Err(Error::RankTooHigh { rank: 5 }));
    assert_eq!(
        Small::whole(&[2, 64]),
        Err(Error::Overflow(Quantity::Elements))
    );
    assert_eq!(Block::<i8, 3>::whole(&[127, 127, 0]).unwrap().elements(), 0);

    let (block, line) = (
        Small::new([1..2, 1..4]).unwrap(),
        Small::whole(&[9]).unwrap(),
    );
    let view = block.view().reverse(1).unwrap().in_buffer(3);
    assert_eq!(view.with_max_rank::<5>().unwrap().with_max_rank(), Ok(view));
    assert_eq!(
        view.with_max_rank::<1>(),
        Err(Error::RankTooHigh { rank: 2 })
    );
    let outside = Error::BlockOutside { axis: 1 };
    assert_eq!(
        block.relative_to(&Small::whole(&[2, 3]).unwrap()),
        Err(outside)
    );
    assert_eq!(
        block.relative_to(&Small::new([0..2, 2..4]).unwrap()),
        Err(outside)
    );
    assert_eq!(
        View::<i8, 2>::new(&[2, 3]).unwrap().block(&block),
        Err(outside)
    );
    let rank = Error::WrongLen {
        argument,
        expected: 1,
    };
    assert_eq!(
        [line.intersection(&block), block.relative_to(&line)],
        [Err(rank); 2]
    );
    assert_eq!(line.view().block(&block), Err(rank));
    assert!(!line.contains(&[1, 1]) && !line.contains_block(&block));
    assert_eq!(
        line.view().at_offset(119),
        Err(Error::Overflow(Quantity::Address))
    );
    assert_eq!(
        line.view().reverse(0).unwrap().at_offset(7),
        Err(Error::NegativeAddress)
    );
}

#[test]
fn foreign_tensors_at_the_edges() {
    type Small = View<u8, 2>;
    assert_eq!(
        Small::from_numpy(&[2, 2], &[8, 5], 4),
        Err(Error::PartialElement { axis: 1 })
    );
    assert_eq!(
        Small::from_numpy(&[2, 1], &[8, i64::MAX], 4)
            .unwrap()
            .bytes(),
        0..12
    );
    assert_eq!(
        Small::from_numpy(&[2], &[4], 0),
        Err(Error::Zero(Argument::ElementBytes))
    );
    assert_eq!(
        Small::from_numpy(&[2], &[u64::MAX], 1),
        Err(Error::Overflow(Quantity::Stride))
    );
    let wrong_len = Err(Error::WrongLen {
        argument: Argument::Strides,
        expected: 1,
    });
    assert_eq!(
        [
            Small::from_numpy(&[2], &[4, 4], 4),
            Small::from_dlpack(&[2], Some(&[]), 0, 4)
        ],
        [wrong_len; 2]
    );
    assert_eq!(
        Small::from_dlpack(&[255], Some(&[-1]), 1 << 40, 1)
            .unwrap()
            .buffer_len(),
        255
    );
    for stride in [255, -255, i64::MIN] {
        assert_eq!(
            Small::from_dlpack(&[2], Some(&[stride]), 0, 1),
            Err(Error::Overflow(Quantity::Address))
        );
    }
    for byte_offset in [i64::MAX as u64, u64::MAX] {
        assert_eq!(
            Small::from_dlpack(&[], None, byte_offset, 1),
            Err(Error::Overflow(Quantity::PointerDistance))
        );
    }
}

#[test]
fn text_honours_the_width() {
    let (interval, block) = (
        Interval::new(8u8, 12),
        Block::<u8, 2>::whole(&[2, 3]).unwrap(),
    );
    assert_eq!(
        format!("{interval:7}|{interval:>7}|{interval:*^8}|{interval:2}"),
        "8..12  |  8..12|*8..12**|8..12"
    );
    assert_eq!(format!("{block:>13}"), " [0..2, 0..3]");
    let error = Error::Zero(Argument::Parts);
    assert_eq!(format!("{error:>40}"), format!("{:>40}", error.to_string()));
    assert_eq!(
        format!("{:>6}", tileplan::sparse::VertexType::GradA),
        " GradA"
    );
}

#[test]
fn lists_skip_without_walking() {
    let rows = tileplan::matrix::Rows::new(1..usize::MAX, 2).unwrap();
    let len = usize::MAX / 2 + 1;
    assert_eq!(
        (rows.iter().count(), rows.iter().last()),
        (len, Some(Interval::new(0, 1)))
    );
    assert_eq!(rows.iter().rev().nth(len - 1), Some(Interval::new(1, 2)));
    let mut rest = rows.iter();
    assert_eq!((rest.nth_back(len), rest.next()), (None, None));
}
