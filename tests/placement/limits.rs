//! Lists with very many buffers alive at once, stops during first fit, and capacities at the edge
//! of the integer type.

use std::ops::ControlFlow;

use crate::dice;
use crate::model::placement::{greedy_peak, jigsaw, peak};
use tileplan::placement::*;
use tileplan::{Error, Int, Word};

/// Buffers of mixed alignments that live for up to `longest` steps. The first is fixed.
fn list(len: u64, longest: u64, seed: u64) -> Vec<Buffer<u64>> {
    let mut below = dice(seed);
    let mut buffers = Vec::from_iter((0..len).map(|_| {
        let start = below(len) as usize;
        Buffer::new(1 + below(100), start..start + 1 + below(longest) as usize).align(1 + below(8))
    }));
    buffers[0] = buffers[0].fixed_at(840);
    buffers
}

fn arena<T>(buffers: &[Buffer<T>]) -> Vec<Word> {
    vec![Word::ZERO; Placement::arena_bound(buffers.len())]
}

/// The greedy peak and the reports, of a valid placement that was stopped at the report `last`.
fn stopped_at(last: usize, buffers: &[Buffer<u64>]) -> (Option<u64>, Vec<Progress>) {
    let (mut reports, mut arena) = (Vec::new(), arena(buffers));
    let planner = Placement::new(buffers).unwrap().effort(u64::MAX);
    let placed = planner.solve_with(&mut arena[..], |progress| {
        reports.push(progress);
        if reports.len() < last {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    let placed = placed.unwrap();
    let (offsets, peak, greedy) = (
        Vec::from_iter(placed.offsets()),
        placed.peak(),
        placed.greedy_peak(),
    );
    let check = PlacementCheck::new(buffers, &offsets).unwrap();
    assert_eq!(check.solve(&mut arena[..]), Ok(peak));
    assert!(reports.len() == last && reports.iter().all(|report| peak <= report.peak));
    (greedy, reports)
}

#[test]
fn crowded_lists_follow_the_greedy_rule() {
    for seed in 0..20 {
        let buffers = list(100, 30 + 10 * seed, seed);
        let mut arena = arena(&buffers);
        let placed = FirstFit::new(&buffers)
            .unwrap()
            .solve(&mut arena[..])
            .unwrap();
        assert_eq!(placed.greedy_peak(), Some(greedy_peak(&buffers)));
        assert_eq!(
            peak(&buffers, &Vec::from_iter(placed.offsets())),
            Some(placed.peak())
        );
    }
}

#[test]
fn a_report_can_end_first_fit() {
    let (greedy, reports) = stopped_at(1, &list(3000, 3000, 0));
    assert_eq!(
        (greedy, reports[0].effort, reports[0].peak),
        (None, 0, u64::MAX)
    );
}

#[test]
fn a_stop_in_a_later_order_keeps_the_greedy_placement() {
    let (greedy, reports) = stopped_at(1, &list(1200, 4000, 0));
    assert!(reports[0].effort == 0 && Some(reports[0].peak) <= greedy);
}

#[test]
fn a_stop_waits_for_the_greedy_rule_if_few_buffers_are_alive_at_once() {
    let (greedy, reports) = stopped_at(1, &list(20_000, 120, 0));
    assert!(reports[0].peak == u64::MAX && greedy.is_some());
}

fn within<T: Int>(buffers: &[Buffer<T>], capacity: u64) -> Result<T, Error> {
    let planner = Placement::new(buffers)?.capacity(capacity)?;
    Ok(planner.solve(&mut arena(buffers)[..])?.peak())
}

#[test]
fn a_capacity_above_the_type_is_no_reason_to_stop() {
    let chain = [
        (30_000u16, 0..2),
        (20_000, 1..3),
        (20_000, 2..4),
        (40_000, 3..5),
    ];
    let buffers = chain.map(|(size, steps)| Buffer::new(size, steps));
    for capacity in [60_000, 65_535, 128 << 10, u64::MAX] {
        assert_eq!(within(&buffers, capacity), Ok(60_000));
    }
}

#[test]
fn a_low_capacity_is_named_even_if_the_peak_is_past_the_type() {
    let over = |best_peak| {
        Some(Error::OverCapacity {
            is_proven: true,
            best_peak,
        })
    };
    let (narrow, wide) = (
        [Buffer::new(200u8, 0..1); 2],
        [Buffer::new(1u64 << 63, 0..1); 2],
    );
    assert_eq!(within(&narrow, 250).err(), over(400));
    assert_eq!(within(&wide, u64::MAX - 1).err(), over(u64::MAX));
    // Here it is the type that is too small.
    for refused in [within(&narrow, 400).err(), within(&wide, u64::MAX).err()] {
        assert!(matches!(refused, Some(Error::BufferEndOverflow { .. })));
    }

    // These just fit `u64`, but not in any order of first fit.
    let grow = |buffer: &Buffer<u64>| {
        Buffer::new(buffer.size() * (u64::MAX / 255), buffer.lifetime().into())
    };
    let brim = Vec::from_iter(jigsaw(10, 255, 5, 80, dice(2)).iter().map(grow));
    assert_eq!(within(&brim, u64::MAX), Ok(u64::MAX));
    assert_eq!(within(&brim, u64::MAX - 1).err(), over(u64::MAX));
}

#[test]
fn any_one_collision_is_found() {
    let mut found = 0;
    for seed in 0..300 {
        let (buffers, mut below) = (list(60, 1 + seed % 40, seed), dice(seed));
        let mut arena = arena(&buffers);
        let placed = FirstFit::new(&buffers).unwrap().solve(&mut arena[..]);
        let mut offsets = Vec::from_iter(placed.unwrap().offsets());
        let (moved, to) = (1 + below(59) as usize, below(60) as usize);
        offsets[moved] = offsets[to].next_multiple_of(buffers[moved].alignment());

        let check = PlacementCheck::new(&buffers, &offsets).unwrap();
        match check.solve(&mut arena[..]) {
            Err(Error::BuffersCollide { first, second }) => {
                let pair = [first, second];
                let (pair, at) = (pair.map(|at| buffers[at]), pair.map(|at| offsets[at]));
                assert_eq!(peak(&pair, &at), None);
                found += 1;
            }
            other => assert_eq!(Some(other.unwrap()), peak(&buffers, &offsets)),
        }
    }
    assert!((30..270).contains(&found), "{found}");
}

/// A comparison of every pair that is alive together would take minutes.
#[test]
fn a_long_list_that_is_all_alive_at_once_is_checked() {
    let buffers = vec![Buffer::new(4u32, 0..1); 100_000];
    let offsets = Vec::from_iter((0..100_000).map(|at| at * 7 % 100_000 * 4));
    let check = PlacementCheck::new(&buffers, &offsets).unwrap();
    assert_eq!(check.solve(&mut arena(&buffers)[..]), Ok(400_000));
}
