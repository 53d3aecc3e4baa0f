//! DMA descriptors: the presets at their limits, the ends of the integer types, and every error.

use std::mem::offset_of;

use tileplan::layout::View;
use tileplan::transfer::{Descriptor, Engine, Loop, LoopLimit, Side, Transfers};
use tileplan::{Argument, Error, Int, Quantity};

const UNLIMITED: LoopLimit = LoopLimit::new(u32::MAX, i32::MIN..=i32::MAX);
const ANY_ONE_LOOP: Engine<1> = Engine::new(u32::MAX, [UNLIMITED]);

fn view<T: Int>(shape: &[u64], strides: &[i64], offset: u64) -> View<T, 4> {
    View::from_raw(shape, strides, T::from(offset).unwrap()).unwrap()
}

fn dense(shape: &[u32]) -> View<u32, 4> {
    View::new(shape).unwrap()
}

/// Copies bytes to a dense destination.
fn gather<T: Int, const LOOPS: usize>(
    source: View<T, 4>,
    engine: Engine<LOOPS>,
) -> Transfers<T, 4, LOOPS> {
    Transfers::new(&source, &View::new(source.shape()).unwrap(), 1, &engine).unwrap()
}

/// The descriptors for `rows` runs of `len` bytes, `pitch` apart in the source.
fn count<const LOOPS: usize>(engine: Engine<LOOPS>, rows: u64, len: u64, pitch: i64) -> usize {
    gather(view::<u64>(&[rows, len], &[pitch, 1], 1 << 32), engine).len()
}

fn repeat<T>(count: T, source_pitch: i32, destination_pitch: i32) -> Loop<T> {
    Loop {
        count,
        source_pitch,
        destination_pitch,
    }
}

#[test]
fn the_presets_take_one_descriptor_up_to_each_limit_and_two_past_it() {
    let (bcm, mdma, edma) = (Engine::BCM2835, Engine::STM32H7_MDMA, Engine::TI_EDMA3);
    for (past, expected) in [(0, 1), (1, 2)] {
        let more = past as u64;
        let counts = [
            count(Engine::FLAT, 1, u64::from(u32::MAX) + more, 0),
            count(bcm, 1, 65_535 + more, 0),
            count(bcm, 16_383 + more, 4, 8),
            count(bcm, 2, 4, 4 + 32_767 + past),
            count(bcm, 2, 4, 4 - 32_768 - past),
            count(mdma, 1, 65_536 + more, 0),
            count(mdma, 4096 + more, 4, 8),
            count(mdma, 2, 4, 4 + 65_535 + past),
            count(mdma, 2, 4, 4 - 65_535 - past),
            count(edma, 1, 65_535 + more, 0),
            count(edma, 65_535 + more, 4, 8),
            count(edma, 2, 4, 32_767 + past),
            count(edma, 2, 4, -32_768 - past),
        ];
        assert_eq!(counts, [expected; 13]);
    }
}

#[test]
fn a_long_copy_takes_shorter_runs_if_a_loop_can_step_between_those() {
    let runs = gather(dense(&[1 << 20]), Engine::TI_EDMA3.align(4));
    let runs: Vec<_> = runs.iter().map(|it| (it.len, it.loops[0].count)).collect();
    assert_eq!(runs, [(32_764, 32), (128, 1)]);
}

#[test]
fn the_gap_of_a_shorter_last_run_is_within_the_limit_too() {
    let engine = |most: i32| Engine::new(8, [LoopLimit::new(100, -most..=most)]).gaps();
    assert_eq!(count(engine(10), 5, 10, 12), 2);
    assert_eq!(count(engine(9), 5, 10, 12), 10);
}

#[test]
fn the_total_limit_shortens_loops_and_then_runs() {
    let source = view::<u32>(&[10, 6], &[8, 1], 0);
    let bytes = |engine| Vec::from_iter(gather(source, engine).iter().map(|it| it.bytes()));
    assert_eq!(bytes(ANY_ONE_LOOP.max_bytes(60)), [60]);
    assert_eq!(bytes(ANY_ONE_LOOP.max_bytes(29)), [24, 24, 12]);
    assert_eq!(bytes(ANY_ONE_LOOP.max_bytes(5).align(2)), [4, 2].repeat(10));
}

#[test]
fn a_distance_past_i32_is_not_mistaken_for_a_backward_one() {
    let far = u32::MAX - 3;
    let transfers = gather(view::<u32>(&[2, 2], &[far.into(), 1], 0), ANY_ONE_LOOP);
    let runs: Vec<_> = transfers.iter().map(|it| (it.source, it.bytes())).collect();
    assert_eq!(runs, [(0, 2), (far, 2)]);

    let backwards = view::<u32>(&[2, 2], &[-i64::from(far), 1], far.into());
    assert_eq!(gather(backwards, ANY_ONE_LOOP).len(), 2);
}

#[test]
fn axes_that_continue_each_other_only_modulo_the_type_are_not_merged() {
    let pitch = 1 << 30;
    for (strides, offset) in [([-pitch, pitch], pitch), ([pitch, -pitch], 2 * pitch)] {
        let narrow = gather(view::<u32>(&[2, 3], &strides, offset as u64), ANY_ONE_LOOP);
        let loops: Vec<_> = narrow.iter().map(|it| it.loops).collect();
        assert_eq!(loops, [[repeat(3, strides[1] as i32, 1)]; 2]);
    }
}

#[test]
fn strides_across_all_of_u32_give_the_same_descriptors_as_in_u64() {
    fn listed<T: Int>(views: [View<T, 4>; 2], engine: Engine<1>) -> String {
        let transfers = Transfers::new(&views[0], &views[1], 1, &engine);
        format!("{:?}", transfers.map(Vec::from_iter))
    }
    let (quarter, half) = (1i64 << 30, 1 << 31);
    let sizes = [
        0,
        1,
        2,
        3,
        quarter,
        half - 1,
        half,
        half + 1,
        3 * quarter,
        2 * half - 5,
    ];
    let strides = || sizes.into_iter().flat_map(|size| [size, -size]);
    let mut compared = 0;
    for (outer, inner) in strides().flat_map(|outer| strides().map(move |inner| (outer, inner))) {
        for len in [2, 3] {
            let (shape, offset) = ([2, len as u64], -outer.min(0) - inner.min(0) * (len - 1));
            let Ok(narrow) = View::from_raw(&shape, &[outer, inner], offset as u32) else {
                continue;
            };
            let narrow = [narrow, view::<u32>(&shape, &[len, 1], 0)];
            let wide = [
                view::<u64>(&shape, &[outer, inner], offset as u64),
                view(&shape, &[len, 1], 0),
            ];
            for engine in [
                ANY_ONE_LOOP,
                ANY_ONE_LOOP.gaps(),
                ANY_ONE_LOOP.packed(Side::Source),
            ] {
                for [from, to] in [[0, 1], [1, 0]] {
                    let expected = listed([wide[from], wide[to]], engine);
                    assert_eq!(listed([narrow[from], narrow[to]], engine), expected);
                    compared += usize::from(expected.starts_with("Ok"));
                }
            }
        }
    }
    assert!(compared > 1000, "only {compared} could be copied");
}

#[test]
fn a_huge_list_is_counted_and_read_from_both_ends_at_once() {
    let (rows, last) = (1 << 61, (1 << 61) - 1);
    let transfers = gather(view::<u64>(&[rows, 3], &[7, 1], 0), Engine::FLAT);
    let at = |position: u64| {
        Some(Descriptor {
            source: 7 * position,
            destination: 3 * position,
            len: 3,
            loops: [],
        })
    };
    assert_eq!(transfers.iter().count() as u64, rows);
    assert_eq!(transfers.iter().last(), at(last));
    assert_eq!(transfers.iter().nth(1 << 60), at(1 << 60));
    assert_eq!(transfers.iter().rev().nth(1 << 60), at(last - (1 << 60)));
}

#[test]
fn bytes_may_end_at_the_last_value_of_the_type_and_no_later() {
    let plan = |from, to| {
        let [source, destination] = [from, to].map(|offset| view::<u8>(&[2], &[-1], offset));
        Transfers::new(&source, &destination, 5, &Engine::FLAT).map(|it| it.get(0).unwrap().source)
    };
    let overflow = Err(Error::Overflow(Quantity::ByteOffset));
    assert_eq!(
        [plan(50, 50), plan(51, 1), plan(1, 51)],
        [Ok(245), overflow, overflow]
    );

    let scalar = view::<u8>(&[], &[], 0);
    let too_wide = Transfers::new(&scalar, &scalar, 257, &Engine::FLAT);
    assert_eq!(too_wide.err(), overflow.err());
}

#[test]
fn bad_views_are_refused_by_their_cause() {
    let refusal = |source, destination, engine: Engine<1>| {
        Transfers::new(&source, &destination, 2, &engine).err()
    };
    let (any, matrix) = (ANY_ONE_LOOP, dense(&[3, 4]));
    for (shape, axis) in [(&[3, 5][..], 1), (&[0, 4], 0), (&[3], 1), (&[3, 4, 1], 2)] {
        let differs = Some(Error::AxisDiffers { axis });
        assert_eq!(refusal(matrix, dense(shape), any), differs);
        assert_eq!(refusal(dense(shape), matrix, any), differs);
    }

    let overlap = |argument, axis| Some(Error::MayOverlap { argument, axis });
    let (shingled, filled) = (view(&[3, 4], &[-3, 1], 6), view(&[3, 4], &[1, 0], 0));
    let packed = any.packed(Side::Source);
    for engine in [any, packed] {
        assert_eq!(
            refusal(matrix, shingled, engine),
            overlap(Argument::Destination, 0)
        );
        assert_eq!(
            refusal(matrix, filled, engine),
            overlap(Argument::Destination, 1)
        );
    }
    assert_eq!(
        refusal(filled, matrix, packed),
        overlap(Argument::Source, 1)
    );
    assert_eq!(refusal(filled, matrix, any), None);

    let (words, misaligned) = (any.align(4), |side| Some(Error::Misaligned(side)));
    for odd in [view(&[3, 4], &[4, 1], 1), view(&[3, 4], &[-5, 1], 10)] {
        assert_eq!(refusal(odd, matrix, words), misaligned(Argument::Source));
        assert_eq!(
            refusal(matrix, odd, words),
            misaligned(Argument::Destination)
        );
    }
    let short_runs = Some(Error::RunMisaligned { len: 6 });
    assert_eq!(
        refusal(view(&[2, 3], &[4, 1], 0), dense(&[2, 3]), words),
        short_runs
    );
}

#[test]
fn bad_engines_and_element_sizes_are_refused_even_with_nothing_to_copy() {
    let (empty, position) = (dense(&[0]), 1);
    let engine = |max_len, outer| Engine::new(max_len, [UNLIMITED, outer]);
    let good = engine(8, UNLIMITED);
    let reversed = std::ops::RangeInclusive::new(1, 0);
    let (count, stride) = (Argument::MaxCount, Argument::Stride);
    for (engine, error) in [
        (good.align(0), Error::Zero(Argument::Align)),
        (engine(0, UNLIMITED), Error::Zero(Argument::MaxLen)),
        (good.max_bytes(0), Error::Zero(Argument::MaxBytes)),
        (good.align(9), Error::BelowAlign(Argument::MaxLen)),
        (
            good.align(8).max_bytes(7),
            Error::BelowAlign(Argument::MaxBytes),
        ),
        (
            engine(8, LoopLimit::new(0, 0..=0)),
            Error::ZeroAt {
                argument: count,
                position,
            },
        ),
        (
            engine(8, LoopLimit::new(1, reversed)),
            Error::ReversedAt {
                argument: stride,
                position,
            },
        ),
    ] {
        assert_eq!(engine.check(), Err(error));
        assert_eq!(
            Transfers::new(&empty, &empty, 1, &engine).err(),
            Some(error)
        );
    }
    assert_eq!(good.align(8).max_bytes(8).check(), Ok(()));

    let sized = |bytes| Transfers::new(&empty, &empty, bytes, &good).map(|it| it.len());
    let zero = Error::Zero(Argument::ElementBytes);
    assert_eq!([1, 0].map(sized), [Ok(0), Err(zero)]);
}

#[test]
fn copy_refuses_what_it_cannot_finish_and_then_writes_nothing() {
    let good = Descriptor {
        source: 8i8,
        destination: 2,
        len: 2,
        loops: [repeat(3, -4, 2)],
    };
    let copy = |descriptor: Descriptor<i8, 1>, from: usize, to: usize| {
        let mut destination = vec![0u16; to];
        let outcome = descriptor.copy(&[1, 2, 3, 4, 5][..from], &mut destination);
        assert!(outcome.is_ok() || destination == vec![0; to]);
        outcome.map(|()| destination)
    };
    assert_eq!(copy(good, 5, 4), Ok(vec![0, 5, 3, 1]));
    assert_eq!(copy(good, 4, 4), Err(Error::OutsideBuffer { needed: 5 }));
    assert_eq!(copy(good, 5, 3), Err(Error::OutsideBuffer { needed: 4 }));

    let looping = |repeat| Descriptor {
        loops: [repeat],
        ..good
    };
    for (descriptor, error) in [
        (Descriptor { source: 6, ..good }, Error::NegativeAddress),
        (
            Descriptor { source: -2, ..good },
            Error::Negative(Argument::Source),
        ),
        (
            Descriptor { len: -2, ..good },
            Error::Negative(Argument::Len),
        ),
        (
            Descriptor { len: 1, ..good },
            Error::PartialItem(Argument::Source),
        ),
        (
            Descriptor {
                destination: 1,
                ..good
            },
            Error::PartialItem(Argument::Destination),
        ),
        (
            looping(repeat(2, -3, 2)),
            Error::PartialItem(Argument::Source),
        ),
        (looping(repeat(-1, 0, 2)), Error::Negative(Argument::Count)),
        (
            looping(repeat(2, 0, 256)),
            Error::Overflow(Quantity::ByteOffset),
        ),
    ] {
        assert_eq!(copy(descriptor, 5, 4), Err(error));
    }
    for idle in [Descriptor::default(), looping(repeat(0, 0, 0))] {
        assert_eq!((copy(idle, 0, 0), idle.runs().next()), (Ok(vec![]), None));
    }
}

#[test]
fn a_descriptor_is_laid_out_as_its_c_struct() {
    type Entry = Descriptor<u32, 2>;
    let fields = [
        offset_of!(Entry, source),
        offset_of!(Entry, destination),
        offset_of!(Entry, len),
        offset_of!(Entry, loops),
        offset_of!(Loop<u32>, count),
        offset_of!(Loop<u32>, source_pitch),
        offset_of!(Loop<u32>, destination_pitch),
    ];
    assert_eq!((fields, size_of::<Entry>()), ([0, 4, 8, 12, 0, 4, 8], 36));
}

#[test]
fn a_copy_can_end_at_the_limit_of_its_type() {
    let view = View::<u8, 1>::new(&[u8::MAX]).unwrap();
    let (source, mut destination) = ([7u8; 255], [0; 255]);
    for descriptor in Transfers::new(&view, &view, 1, &Engine::FLAT).unwrap() {
        descriptor.copy(&source, &mut destination).unwrap();
    }
    assert_eq!(destination, source);
}
