//! DMA descriptors: random views and engines against `ndarray`, and each way to read the result.

mod counts;
mod edges;
#[path = "../model/mod.rs"]
mod model;
#[path = "../support/mod.rs"]
mod support;

use model::transfer::{Command, Job, Level, Limits, Strided};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::Config;
use support::{entries, seeded};
use tileplan::transfer::{Descriptor, Side, Transfers};
use tileplan::{Argument, Error, Quantity};

/// For each axis: its place in memory, its step, the padding after it, and a choice of oddity.
type SideRecipe = (Vec<(u8, i64, i64, u8)>, i64);

fn side_recipe() -> impl Strategy<Value = SideRecipe> {
    let place = prop_oneof![3 => Just(0), 1 => 0..4u8];
    let step = prop_oneof![10 => Just(1), 2 => Just(-1), 1 => -3..4i64];
    let padding = prop_oneof![3 => Just(0), 2 => select(&[1, 2, 4, 12][..])];
    let offset = select(&[0, 0, 1, 6, 12][..]);
    (vec((place, step, padding, 0..60u8), 4), offset)
}

/// Mostly a slice of a permuted tensor. Now and then an axis is broadcast or overlaps the last.
fn strided(shape: &[usize], (axes, mut offset): SideRecipe) -> Strided {
    let mut order: Vec<_> = (0..shape.len()).rev().collect();
    order.sort_by_key(|&axis| axes[axis].0);
    let (mut strides, mut span) = (vec![0; shape.len()], 1);
    for axis in order {
        let ((_, step, padding, oddity), len) = (axes[axis], shape[axis].max(1) as i64);
        strides[axis] = step * if oddity == 0 { span - 1 } else { span };
        offset -= strides[axis].min(0) * (len - 1);
        span = span * step.abs().max(1) * len + padding;
    }
    Strided { strides, offset }
}

fn job() -> impl Strategy<Value = Job> {
    let len = prop_oneof![1 => Just(0), 60 => 1..7usize, 12 => 7..24usize];
    let element_bytes = select(&[1, 1, 2, 3, 4, 12][..]);
    (vec(len, 0..5), side_recipe(), side_recipe(), element_bytes).prop_map(
        |(shape, source, destination, element_bytes)| Job {
            sides: [source, destination].map(|side| strided(&shape, side)),
            shape,
            element_bytes,
        },
    )
}

fn limits(loops: std::ops::Range<usize>) -> impl Strategy<Value = Limits> {
    let level = (
        select(&[1, 2, 3, 5, 100][..]),
        select(&[-1000, -1000, -40, -3, 0, 1, 4][..]),
        select(&[4, 9, 40, 1000, 1000, i32::MAX][..]),
    );
    let level = level.prop_map(|(max_count, least, most)| Level {
        max_count,
        stride: (least, most),
    });
    (
        select(&[4, 5, 6, 16, 100, u32::MAX][..]),
        vec(level, loops),
        any::<bool>(),
        select(&[1, 1, 1, 1, 2, 3, 4][..]),
        proptest::option::weighted(0.4, 0..2usize),
        proptest::option::weighted(0.25, 4..200u32),
    )
        .prop_map(
            |(max_len, loops, is_odd, align, packed, max_bytes)| Limits {
                gap: is_odd && loops.len() == 1,
                jump: is_odd && loops.len() > 1,
                max_len,
                loops,
                align,
                packed,
                max_bytes,
            },
        )
}

/// The error must be about something that is really wrong.
fn check_cause(job: &Job, limits: &Limits, error: Error) {
    match error {
        Error::MayOverlap { argument, axis } => {
            let side = usize::from(argument == Argument::Destination);
            assert!(side == 1 || limits.packed == Some(0));
            let stride = |axis: usize| job.sides[side].strides[axis].abs();
            let smaller = (0..job.shape.len()).filter(|&other| other != axis);
            let smaller = smaller.filter(|&other| stride(other) <= stride(axis));
            let reach = smaller.map(|other| stride(other) * (job.shape[other] as i64 - 1));
            assert!(job.shape[axis] > 1 && stride(axis) <= reach.sum());
        }
        Error::RunMisaligned { len } => assert!(len % u64::from(limits.align) != 0),
        Error::Misaligned(argument) => {
            let side = &job.sides[usize::from(argument == Argument::Destination)];
            let mut figures = side.strides.iter().chain([&side.offset]);
            let (size, align) = (job.element_bytes as i64, i64::from(limits.align));
            assert!(figures.any(|elements| elements * size % align != 0));
        }
        _ => panic!("{error}"),
    }
}

fn two_loops(job: &Job, limits: &Limits) -> Option<Transfers<i32, 5, 2>> {
    let [source, destination] = job.views()?;
    Transfers::new(&source, &destination, job.element_bytes, &limits.engine()).ok()
}

/// Steps an address as an engine does whose strides count from the end or the start of a run.
fn walk(descriptor: &Descriptor<i32, 2>, start: i32, strides: [i64; 2], moved: i64) -> Vec<i64> {
    let (mut address, mut starts) = (i64::from(start), Vec::new());
    for _ in 0..descriptor.loops[1].count {
        for rounds_left in (0..descriptor.loops[0].count).rev() {
            starts.push(address);
            address += moved + strides[usize::from(rounds_left == 0)];
        }
    }
    starts
}

proptest! {
    #![proptest_config(Config { cases: 3000, ..seeded() })]

    #[test]
    fn descriptors_are_few_within_the_limits_and_do_what_assign_does(
        job in job(),
        limits in limits(0..4),
    ) {
        match (job.plan::<u32>(&limits).unwrap(), job.plain_count(&limits)) {
            (Ok(commands), Some(at_most)) => {
                prop_assert!(commands.len() <= at_most, "{} > {at_most}", commands.len());
                job.check(&limits, &commands);
            }
            (Err(error), None) => check_cause(&job, &limits, error),
            (planned, at_most) => panic!("{planned:?}, but the model gives {at_most:?}"),
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 400, ..seeded() })]

    #[test]
    fn a_narrow_type_gives_the_same_answer_if_it_holds_the_bytes(
        job in job(),
        limits in limits(0..4),
    ) {
        let end = |side| if job.is_empty() { 1 } else { job.extent(side).1 };
        let bytes = end(0).max(end(1)) * job.element_bytes;
        for (planned, most) in [(job.plan::<i8>(&limits), 127), (job.plan::<u8>(&limits), 255)] {
            match planned {
                // An overlap is found first, in any type.
                Some(planned) if bytes > most && !matches!(planned, Err(Error::MayOverlap { .. })) => {
                    prop_assert_eq!(planned, Err(Error::Overflow(Quantity::ByteOffset)));
                }
                Some(_) => prop_assert_eq!(planned, job.plan::<u32>(&limits)),
                None => {}
            }
        }
    }

    #[test]
    fn runs_are_cut_between_elements_unless_that_takes_more(job in job(), limits in limits(0..4)) {
        let (size, align) = (job.element_bytes as u32, limits.align);
        let align = (1..).map(|n| n * align).find(|both| both % size == 0).unwrap();
        if let Ok(whole) = job.plan::<u32>(&Limits { align, ..limits.clone() }).unwrap() {
            let commands = job.plan::<u32>(&limits).unwrap().unwrap();
            let are_whole = commands.iter().all(|it| it.len % i64::from(size) == 0);
            prop_assert!(commands.len() + usize::from(!are_whole) <= whole.len());
        }
    }

    #[test]
    fn unused_loops_add_no_descriptor(job in job(), limits in limits(1..2)) {
        let engine = if limits.gap { limits.engine().gaps() } else { limits.engine() };
        let [source, destination] = job.views::<u32>().unwrap();
        let wide = Transfers::new(&source, &destination, job.element_bytes, &engine.with_loops::<3>());
        match job.plan::<u32>(&limits).unwrap() {
            Ok(plain) => {
                let commands = Vec::from_iter(wide.unwrap().iter().map(Command::of));
                prop_assert!(commands.len() <= plain.len());
                prop_assert!(commands.iter().all(|it| it.loops[1..] == [(1, [0, 0]); 2]));
                job.check(&limits, &commands);
            }
            Err(error) => prop_assert_eq!(wide.err(), Some(error)),
        }
    }

    #[test]
    fn every_way_of_reading_agrees(job in job(), limits in limits(2..3), skip in 0..9usize) {
        let Some(transfers) = two_loops(&job, &limits) else { return Ok(()) };
        let all = entries(&transfers);
        prop_assert!(transfers.into_iter().eq(all.iter().copied()));
        prop_assert!(transfers.iter().rev().eq(all.iter().rev().copied()));
        prop_assert_eq!((transfers.len(), transfers.is_empty()), (all.len(), all.is_empty()));
        prop_assert_eq!([transfers.get(skip), transfers.get(all.len())], [all.get(skip).copied(), None]);

        let (mut ours, mut theirs) = (transfers.iter(), all.iter().copied());
        while ours.len() > 0 {
            prop_assert_eq!(ours.next(), theirs.next());
            prop_assert_eq!(ours.nth(skip), theirs.nth(skip));
            prop_assert_eq!(ours.nth_back(skip), theirs.nth_back(skip));
            prop_assert_eq!(ours.size_hint(), theirs.size_hint());
            prop_assert_eq!(ours.clone().last(), theirs.clone().next_back());
        }
        prop_assert_eq!((ours.next(), ours.next_back(), ours.count()), (None, None, 0));
    }

    #[test]
    fn runs_gaps_and_jumps_reach_the_same_bytes(job in job(), limits in limits(2..3)) {
        for descriptor in two_loops(&job, &limits).iter().flatten().take(40) {
            let (runs, len) = (Command::of(descriptor).runs(), i64::from(descriptor.len));
            let expected = runs.iter().map(|&start| Command { start, len, loops: vec![] });
            prop_assert!(descriptor.runs().map(Command::of).eq(expected));
            prop_assert_eq!(i64::from(descriptor.bytes()), len * runs.len() as i64);

            let sides = [(Side::Source, descriptor.source), (Side::Destination, descriptor.destination)];
            for (number, (side, start)) in sides.into_iter().enumerate() {
                let starts: Vec<_> = runs.iter().map(|run| run[number]).collect();
                prop_assert_eq!(&walk(&descriptor, start, descriptor.gaps(side), len), &starts);
                prop_assert_eq!(&walk(&descriptor, start, descriptor.jumps(side), 0), &starts);
                for level in (0..2).filter(|&level| descriptor.loops[level].count == 1) {
                    prop_assert_eq!(descriptor.pitches(side)[level], 0);
                    prop_assert_eq!([descriptor.gaps(side)[level], descriptor.jumps(side)[level]], [0; 2]);
                }
            }
        }
    }

    #[test]
    fn copy_does_what_assign_does(job in job(), limits in limits(2..3)) {
        let transfers = two_loops(&job, &limits).filter(|transfers| !transfers.is_empty());
        let Some(transfers) = transfers else { return Ok(()) };
        let (size, assigned) = (job.element_bytes, job.assigned());
        let byte = |address: usize| (1 + address % 251) as u8;
        let source: Vec<_> = (0..job.extent(0).1 * size).map(byte).collect();
        let mut destination = vec![0; assigned.len() * size];
        for descriptor in transfers {
            descriptor.copy(&source, &mut destination).unwrap();
        }
        let expected = |to: usize| assigned[to / size].map_or(0, |from| byte(from * size + to % size));
        prop_assert!((0..destination.len()).map(expected).eq(destination));
    }
}
