//! Windows, overlapping intervals and plain grids of blocks.

mod model;
mod support;

use model::tiling::Slide;
use proptest::prelude::*;
use support::*;
use tileplan::tiling::{Blocks, Kernel, Overlapping, Reads, Window};
use tileplan::{Argument, Error, Int, Interval, Quantity};

fn small_slides() -> impl Iterator<Item = Slide> {
    let pads = [(0, 0), (1, 2), (5, 0), (0, 6), (7, 7)];
    (0..36).flat_map(move |number| {
        pads.map(|pad| Slide {
            kernel: number % 4 + 1,
            stride: number / 4 % 3 + 1,
            dilation: number / 12 + 1,
            pad,
        })
    })
}

fn flat<T: Int>(reads: Reads<T>) -> [u64; 4] {
    let Interval { start, end } = reads.inputs;
    [reads.before, start, end, reads.after].map(wide)
}

#[test]
fn small_windows_match_the_model() {
    for (slide, len) in small_slides().flat_map(|slide| (0..9).map(move |len| (slide, len))) {
        let (window, outputs) = (
            Window::new(len, slide.kernel().unwrap()),
            slide.outputs(len),
        );
        if outputs == 0 {
            assert_eq!(window, Err(Error::WindowTooLong));
            continue;
        }
        let window = window.unwrap();
        let given = [len, slide.kernel, slide.stride, slide.dilation];
        assert_eq!(
            [
                window.inputs(),
                window.size(),
                window.stride(),
                window.dilation()
            ],
            given
        );
        assert_eq!((window.outputs(), window.padding()), (outputs, slide.pad));

        let input = |output, tap| {
            u64::try_from(slide.position(output, tap))
                .ok()
                .filter(|&at| at < len)
        };
        for output in 0..outputs {
            assert!((0..slide.kernel).all(|tap| window.input(output, tap) == input(output, tap)));
            let taps = (0..slide.kernel).filter_map(|tap| Some((tap, input(output, tap)?)));
            assert!(window.taps(output).unwrap().iter().eq(taps.clone()));
            assert_eq!(
                window.interior().contains(output),
                taps.count() as u64 == slide.kernel
            );
            for arrived in 0..len + 2 {
                let is_ready =
                    arrived >= len || slide.position(output, slide.kernel - 1) < arrived as i64;
                assert_eq!(window.ready(arrived).unwrap().contains(output), is_ready);
            }
            for end in output + 1..=outputs {
                let (before, inputs, after) = slide.reads(len, &(output..end));
                assert_eq!(
                    flat(window.reads(output..end).unwrap()),
                    [before, inputs.start, inputs.end, after]
                );
            }
            assert_eq!(flat(window.reads(output..output).unwrap()), [0; 4]);
        }
        assert!(window.interior().end <= outputs && window.ready(0).unwrap().end <= outputs);
        assert_eq!(
            [window.input(outputs, 0), window.input(0, slide.kernel)],
            [None; 2]
        );
    }
}

#[test]
fn the_frameworks_padding_rules() {
    for (slide, len) in small_slides().flat_map(|slide| (1..12u64).map(move |len| (slide, len))) {
        let (kernel, Slide { stride, pad, .. }) = (slide.kernel().unwrap(), slide);
        let same = Window::new(len, kernel.same()).unwrap();
        let total = ((len.div_ceil(stride) - 1) * stride + slide.span()).saturating_sub(len);
        assert_eq!(
            (same.outputs(), same.padding()),
            (len.div_ceil(stride), (total / 2, total.div_ceil(2)))
        );

        let causal = Window::new(len, kernel.causal()).unwrap();
        assert_eq!(causal.outputs(), len.div_ceil(stride));
        assert_eq!(causal.input(0, slide.kernel - 1), Some(0));

        let room = (len + pad.0 + pad.1 + stride - 1) as i64 - slide.span() as i64;
        let mut outputs = room.div_euclid(stride as i64) + 1;
        outputs -= i64::from((outputs - 1) * stride as i64 >= (len + pad.0) as i64);
        match Window::new(len, kernel.ceil_mode()) {
            Ok(window) => {
                let all = 0..outputs as u64;
                let (before, inputs, after) = slide.reads(len, &all);
                assert_eq!(
                    (window.outputs(), window.padding().1),
                    (all.end, after.max(pad.1))
                );
                assert_eq!(
                    flat(window.reads(all).unwrap()),
                    [before, inputs.start, inputs.end, after]
                );
            }
            Err(error) => assert!(error == Error::WindowTooLong && outputs < 1),
        }
    }
}

/// Takes each argument from the top of `T`, or shifted down, and checks against 128-bit formulas.
fn check_near_the_limit<T: Int>(draws: [(u64, u32); 8]) {
    let max = wide(T::max_value());
    let draw = |(below, shift): (u64, u32)| i128::from((max - below) >> (shift % max.count_ones()));
    let [len, size, stride, dilation, before, after, first, arrived] = draws.map(draw);
    let (size, stride, dilation) = (size.max(1), stride.max(1), dilation.max(1));
    let own = |value: i128| T::from(value).unwrap();
    let kernel = Kernel::new(own(size))
        .stride(own(stride))
        .dilation(own(dilation));
    let window = Window::new(own(len), kernel.padding(own(before), own(after)));

    let span = (size - 1).saturating_mul(dilation).saturating_add(1);
    if span > len + before + after {
        return assert_eq!(window, Err(Error::WindowTooLong));
    }
    let outputs = (len + before + after - span) / stride + 1;
    if outputs > max.into() {
        return assert_eq!(window, Err(Error::Overflow(Quantity::Outputs)));
    }
    let (window, first) = (window.unwrap(), first % outputs);
    let (start, end) = (
        first * stride - before,
        (outputs - 1) * stride + span - before,
    );
    let reads = [
        end.min(0) - start.min(0),
        start.clamp(0, len),
        end.clamp(0, len),
        end.max(len) - start.max(len),
    ];
    assert_eq!(window.outputs(), own(outputs));
    assert_eq!(
        flat(window.reads(own(first)..own(outputs)).unwrap()).map(i128::from),
        reads
    );

    let ended_by =
        |inputs: i128| ((inputs + before - span).div_euclid(stride) + 1).clamp(0, outputs);
    let interior = (ended_by(len) - (before + stride - 1) / stride).max(0);
    assert_eq!(window.interior().len(), own(interior));
    let ready = if arrived >= len {
        outputs
    } else {
        ended_by(arrived)
    };
    assert_eq!(window.ready(own(arrived)).unwrap().end, own(ready));

    let input = |tap: i128| Some(start + tap * dilation).filter(|at| (0..len).contains(at));
    assert_eq!(
        window.input(own(first), own(size - 1)),
        input(size - 1).map(own)
    );
    let taps_below = |at: i128| {
        (at - start + dilation - 1)
            .div_euclid(dilation)
            .clamp(0, size)
    };
    let (taps, tap) = (window.taps(own(first)).unwrap(), taps_below(0));
    assert_eq!(taps.len() as i128, taps_below(len) - tap);
    assert!(taps.is_empty() || taps.get(0) == Some((own(tap), own(input(tap).unwrap()))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..seeded() })]

    #[test]
    fn windows_are_right_at_the_limits(draws: [(u8, bool, u8); 8]) {
        let draws = draws.map(|(below, is_high, shift)| (u64::from(below % 8), if is_high { 0 } else { shift.into() }));
        for_each_int!(check_near_the_limit(draws));
    }
}

#[test]
fn bad_windows_name_the_cause() {
    let three = Kernel::new(3i8);
    for (len, kernel, error) in [
        (-1, three, Error::Negative(Argument::Len)),
        (9, Kernel::new(0), Error::Zero(Argument::Kernel)),
        (9, three.stride(0), Error::Zero(Argument::Stride)),
        (9, three.dilation(0), Error::Zero(Argument::Dilation)),
        (9, three.stride(-2), Error::Negative(Argument::Stride)),
        (9, three.padding(0, -1), Error::Negative(Argument::Padding)),
        (2, three, Error::WindowTooLong),
        (0, three.same(), Error::WindowTooLong),
        (0, three.padding(0, 3).ceil_mode(), Error::WindowTooLong),
        (127, three.padding(2, 2), Error::Overflow(Quantity::Outputs)),
        (
            9,
            three.dilation(64).causal(),
            Error::Overflow(Quantity::Padding),
        ),
    ] {
        assert_eq!(Window::new(len, kernel), Err(error));
    }
    let window = Window::new(9, three).unwrap();
    assert_eq!(window.reads(0..8), Err(Error::PastEnd { len: 7 }));
    assert_eq!(
        window.reads(Interval::new(3, 2)),
        Err(Error::Reversed(Argument::Interval))
    );
    assert_eq!(window.taps(7), Err(Error::PastEnd { len: 7 }));
    assert_eq!(window.taps(-1), Err(Error::Negative(Argument::Outputs)));
    assert_eq!(window.ready(-1), Err(Error::Negative(Argument::Count)));
    assert_eq!([window.input(-1, 1), window.input(1, -1)], [None; 2]);
}

#[test]
fn overlapping_intervals_are_the_fewest() {
    for len in (0..20).chain(250..=255) {
        for (size, overlap) in [(1, 0), (4, 0), (4, 3), (7, 2), (200, 100), (255, 254)] {
            let mut expected = Ranges::new();
            while expected.last().is_none_or(|last| last.end < len) {
                let start = expected.last().map_or(0, |last| last.end - overlap);
                expected.push(start..len.min(start + size));
            }
            let found = Overlapping::new(len as u8, size as u8, overlap as u8).unwrap();
            assert_eq!(ranges(entries(&found)), expected);
        }
    }
    assert_eq!(Overlapping::new(9, 4, 4), Err(Error::OverlapTooLarge));
    assert_eq!(Overlapping::new(9, 0, 0), Err(Error::Zero(Argument::Size)));
    assert_eq!(
        Overlapping::new(9, 4, -1),
        Err(Error::Negative(Argument::Overlap))
    );
}

#[test]
fn a_grid_is_row_major_with_short_last_blocks() -> Result<(), Error> {
    let blocks = entries(&Blocks::<u8, 5>::new(&[255, 1, 3], &[127, 9, 2])?);
    let expected = [0..127, 127..254, 254..255]
        .map(|rows| [0..2, 2..3].map(|last| vec![rows.clone(), 0..1, last]));
    let found: Vec<_> = blocks
        .iter()
        .map(|block| ranges(block.intervals().iter().copied()))
        .collect();
    assert_eq!(found, expected.concat());

    assert_eq!(Blocks::<u8>::new(&[], &[])?.len(), 1);
    assert!(Blocks::<u8>::new(&[200, 0, 200], &[200, 1, 200])?.is_empty());
    let huge = Blocks::<u32>::new(&[u32::MAX, 1 << 20], &[1, 1])?;
    assert_eq!(
        *huge.iter().next_back().unwrap().start(),
        [u32::MAX - 1, (1 << 20) - 1]
    );

    let error = |shape: &[i64], sizes: &[i64]| Blocks::<i64, 2>::new(shape, sizes).unwrap_err();
    let (argument, position) = (Argument::Sizes, 1);
    assert_eq!(
        error(&[4, 4], &[2]),
        Error::WrongLen {
            argument,
            expected: 2
        }
    );
    assert_eq!(
        error(&[4, 4], &[2, 0]),
        Error::ZeroAt { argument, position }
    );
    let argument = Argument::Shape;
    assert_eq!(
        error(&[4, -4], &[2, 2]),
        Error::NegativeAt { argument, position }
    );
    assert_eq!(error(&[4; 3], &[2; 3]), Error::RankTooHigh { rank: 3 });
    assert_eq!(
        error(&[1 << 40; 2], &[1; 2]),
        Error::Overflow(Quantity::Steps)
    );
    assert_eq!(
        error(&[1 << 40; 2], &[1 << 40; 2]),
        Error::Overflow(Quantity::Elements)
    );
    Ok(())
}
