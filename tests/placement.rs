//! Placements against the models, and the quality of the search.

#[path = "placement/limits.rs"]
mod limits;
mod model;
mod support;

use std::ops::ControlFlow;

use model::placement::{greedy_peak, jigsaw, least_peak, max_live, peak};
use rand::RngExt;
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use support::*;
use tileplan::placement::*;
use tileplan::{Arena, Error, Int, Word};

/// Draws numbers below a limit.
fn dice(seed: u64) -> impl FnMut(u64) -> u64 {
    let mut rng = Xoshiro128PlusPlus::seed_from_u64(seed);
    move |limit| rng.random_range(0..limit)
}

#[derive(Debug, PartialEq)]
struct Answer {
    offsets: Vec<u64>,
    peak: u64,
    lower_bound: u64,
}

/// The result, once the model has agreed that it is a placement, and on all that it says.
fn checked<T: Int>(buffers: &[Buffer<u64>], placed: Placed<T, impl Arena>) -> Answer {
    let offsets: Vec<_> = placed.offsets().iter().map(wide).collect();
    let ends = buffers.iter().zip(&offsets);
    let bytes: Ranges = ends.map(|(buffer, &at)| at..at + buffer.size()).collect();
    assert_eq!(ranges(&placed), bytes);
    assert_eq!(
        peak(buffers, &offsets),
        Some(wide(placed.peak())),
        "{buffers:?}"
    );
    assert_eq!(wide(placed.max_live()), max_live(buffers));
    assert!((placed.max_live()..=placed.peak()).contains(&placed.lower_bound()));
    assert_eq!(placed.is_optimal(), placed.lower_bound() == placed.peak());
    assert!(
        placed
            .greedy_peak()
            .is_none_or(|greedy| placed.peak() <= greedy)
    );
    Answer {
        offsets,
        peak: wide(placed.peak()),
        lower_bound: wide(placed.lower_bound()),
    }
}

fn solve(buffers: &[Buffer<u64>], planner: Placement<u64>) -> Result<Answer, Error> {
    in_exact_arena(planner.arena_len(), |arena| {
        Ok(checked(buffers, planner.solve(arena)?))
    })
}

fn place(buffers: &[Buffer<u64>], effort: u64) -> Answer {
    solve(buffers, Placement::new(buffers).unwrap().effort(effort)).unwrap()
}

/// Up to `most` buffers. By turns, lists have no alignment, one, mixed ones, and fixed offsets too.
fn small_list(seed: u64, most: u64) -> Vec<Buffer<u64>> {
    let (mut below, mut buffers) = (dice(seed), Vec::<Buffer<u64>>::new());
    let (steps, largest) = (2 + below(9), 3 + below(12));
    for _ in 0..most - below(3) {
        let start = below(steps) as usize;
        let align = [1, 4, 1 + below(5), 1 << below(3)][seed as usize % 4];
        let size = below(largest) + below(8).min(1);
        let len = below(4) + below(8).min(1);
        let buffer = Buffer::new(size, start..start + len as usize).align(align);
        buffers.push(buffer);
        if seed % 4 == 3 && below(4) == 0 {
            *buffers.last_mut().unwrap() = buffer.fixed_at(below(8) * align);
            let fixed: Vec<_> = buffers
                .iter()
                .copied()
                .filter(|one| one.fixed_offset().is_some())
                .collect();
            let offsets: Vec<_> = fixed.iter().filter_map(Buffer::fixed_offset).collect();
            if peak(&fixed, &offsets).is_none() {
                buffers.pop();
            }
        }
    }
    buffers
}

#[test]
fn small_lists_get_the_least_peak_and_a_proof() {
    let (mut improved, mut above_max_live) = (0, 0);
    for seed in 0..400 {
        let buffers = small_list(seed, 7);
        let (least, answer) = (least_peak(&buffers), place(&buffers, u64::MAX));
        assert_eq!(
            (answer.peak, answer.lower_bound),
            (least, least),
            "{buffers:?}"
        );
        improved += u32::from(greedy_peak(&buffers) > least);
        above_max_live += u32::from(least > max_live(&buffers));

        let within = |capacity| solve(&buffers, Placement::new(&buffers)?.capacity(capacity)?);
        assert_eq!(within(least).unwrap().peak, least);
        if let Some(too_low) = least.checked_sub(1) {
            let refused = within(too_low).unwrap_err();
            let is_right = matches!(refused, Error::OverCapacity { is_proven: true, best_peak } if best_peak >= least);
            assert!(is_right, "{refused:?}");
        }
    }
    assert!(
        improved > 50 && above_max_live > 150,
        "{improved} {above_max_live}"
    );
}

#[test]
fn the_lowest_effort_is_first_fit_and_knows_the_greedy_rule() {
    for seed in 0..400 {
        let buffers = small_list(seed, 3 + seed % 37);
        let planner = FirstFit::new(&buffers).unwrap();
        let answer = in_exact_arena(planner.arena_len(), |arena| {
            let placed = planner.solve(arena)?;
            assert_eq!(placed.greedy_peak(), Some(greedy_peak(&buffers)));
            assert_eq!(ranges(entries(&placed)), ranges(&placed));
            assert!(placed.offsets().iter().eq(entries(&placed.offsets())));
            Ok(checked(&buffers, placed))
        });
        assert_eq!(answer.unwrap(), place(&buffers, 0));
        let lowest = Placement::new(&buffers).unwrap().effort(0);
        assert_eq!(lowest.arena_len(), planner.arena_len());
    }
}

#[test]
fn the_check_agrees_with_the_model() {
    let (mut below, mut valid) = (dice(1), 0);
    for seed in 0..1000 {
        let buffers = small_list(seed, 8);
        let mut offsets = place(&buffers, 0).offsets;
        let moved = below(offsets.len() as u64) as usize;
        offsets[moved] = below(24);
        let found = PlacementCheck::new(&buffers, &offsets)
            .and_then(|check| in_exact_arena(check.arena_len(), |arena| check.solve(arena)));
        assert_eq!(
            found.ok(),
            peak(&buffers, &offsets),
            "{buffers:?} {offsets:?}"
        );
        valid += u32::from(found.is_ok());
    }
    assert!((100..900).contains(&valid), "{valid}");
}

#[test]
fn more_effort_never_gives_a_higher_peak_or_a_lower_bound() {
    let mut improved = 0;
    for seed in 0..12 {
        let buffers = jigsaw(12, 100, 6, 30, dice(seed));
        let answers = [0, 1, 5000, 15_000, 30_000, 80_000].map(|effort| place(&buffers, effort));
        for pair in answers.windows(2) {
            assert!(pair[1].peak <= pair[0].peak && pair[1].lower_bound >= pair[0].lower_bound);
        }
        improved += u32::from(answers[5].peak < greedy_peak(&buffers));
    }
    assert!(improved >= 8, "{improved}");
}

#[test]
fn jigsaws_are_put_together_again() {
    let mut searched = 0;
    for seed in 0..20 {
        let buffers = jigsaw(10, 100, 5, 40, dice(seed));
        let answer = place(&buffers, u64::MAX);
        assert_eq!((answer.peak, answer.lower_bound), (100, 100));
        searched += u32::from(greedy_peak(&buffers) > 100);
    }
    assert!(searched >= 15, "{searched}");
}

/// A list that is too hard for a little effort.
fn hard_list() -> Vec<Buffer<u64>> {
    jigsaw(60, 1000, 12, 150, dice(3))
}

#[test]
fn a_capacity_stops_the_search_at_the_first_fit() {
    let buffers = hard_list();
    let (planner, greedy) = (Placement::new(&buffers).unwrap(), greedy_peak(&buffers));
    let within = |capacity, effort| solve(&buffers, planner.capacity(capacity)?.effort(effort));
    assert_eq!(within(greedy, u64::MAX).unwrap().peak, greedy);

    assert!(within(greedy - 1, u64::MAX).unwrap().peak < greedy);
    for (capacity, effort) in [(999, u64::MAX), (1000, 100)] {
        match within(capacity, effort) {
            Ok(answer) => assert!(answer.peak <= capacity),
            Err(Error::OverCapacity {
                is_proven,
                best_peak,
            }) => {
                assert_eq!(is_proven, capacity < 1000);
                assert!((capacity + 1..=greedy).contains(&best_peak));
            }
            Err(error) => panic!("{error}"),
        }
    }
}

#[test]
fn a_report_can_end_the_search() {
    // Mixed alignments put a proof out of reach.
    let misfit = |(buffer, align): (Buffer<u64>, u64)| buffer.align(align);
    let buffers = Vec::from_iter(hard_list().into_iter().zip((1..=13).cycle()).map(misfit));
    let mut reports = Vec::new();
    let planner = Placement::new(&buffers).unwrap().effort(u64::MAX);
    let placed = planner
        .solve_with(
            dirty_arena(planner.arena_len()).as_mut_slice(),
            |progress| {
                reports.push(progress);
                match reports.len() {
                    2 => ControlFlow::Break(()),
                    _ => ControlFlow::Continue(()),
                }
            },
        )
        .map(|placed| checked(&buffers, placed));
    let (answer, last) = (placed.unwrap(), reports[1]);
    assert_eq!(
        (answer.peak, answer.lower_bound),
        (last.peak, last.lower_bound)
    );
    assert!((2_000_000..2_200_000).contains(&last.effort) && reports.len() == 2);
    assert_eq!(answer, place(&buffers, last.effort));
}

#[test]
fn real_networks_reach_max_live_in_any_order_and_direction() {
    for (name, max_live, greedy) in [
        ("face_landmark_with_attention", 1_769_472, 1_769_472),
        ("hand_landmark_full", 4_014_080, 4_315_136),
        ("pose_detection", 6_538_240, 6_538_240),
        ("selfie_segmentation", 3_670_016, 4_194_304),
    ] {
        let path = format!("{}/examples/buffers/{name}.csv", env!("CARGO_MANIFEST_DIR"));
        let rows = csv::Reader::from_path(path).unwrap().into_deserialize();
        let mut rows: Vec<(u32, usize, usize, u64)> = rows.map(Result::unwrap).collect();
        let mut below = dice(0);
        for round in 0..4 {
            let buffers: Vec<_> = rows
                .iter()
                .map(|&(_, start, end, size)| Buffer::new(size, start..end))
                .collect();
            let mut arena = dirty_arena(Placement::arena_bound(buffers.len()));
            let placed = Placement::new(&buffers)
                .unwrap()
                .solve(&mut arena[..])
                .unwrap();
            assert!(round > 0 || placed.greedy_peak() == Some(greedy), "{name}");
            assert_eq!(checked(&buffers, placed).peak, max_live, "{name}");
            for last in 0..rows.len() {
                let (id, start, end, size) = rows[last];
                rows[last] = (id, 1000 - end, 1000 - start, size);
                rows.swap(last, below(last as u64 + 1) as usize);
            }
        }
    }
}

#[test]
fn every_type_gives_the_same_offsets() {
    fn in_type<T: Int>(buffers: &[Buffer<u64>]) -> Answer {
        let to = |value| narrow::<T>(value).unwrap();
        let convert = |buffer: &Buffer<u64>| {
            let free = Buffer::new(to(buffer.size()), buffer.lifetime().into())
                .align(to(buffer.alignment()));
            buffer
                .fixed_offset()
                .map_or(free, |at| free.fixed_at(to(at)))
        };
        let narrow: Vec<_> = buffers.iter().map(convert).collect();
        let arena = [Word::ZERO; Placement::arena_bound(64)];
        checked(
            buffers,
            Placement::new(&narrow).unwrap().solve(arena).unwrap(),
        )
    }
    // The last one only just fits `i8`, which the greedy rule would overflow.
    let brim = jigsaw(10, 127, 5, 40, dice(2));
    assert!(greedy_peak(&brim) > 127);
    for buffers in (0..8).map(|seed| small_list(seed, 8)).chain([brim]) {
        let answers = for_each_int!(in_type(&buffers));
        assert!(answers.iter().all(|answer| *answer == answers[0]));
    }
}

#[test]
fn a_peak_can_reach_the_end_of_u64() {
    // 255 divides `u64::MAX`.
    let (small, scale) = (jigsaw(10, 255, 5, 80, dice(2)), u64::MAX / 255);
    let grow = |buffer: &Buffer<u64>| Buffer::new(buffer.size() * scale, buffer.lifetime().into());
    let buffers: Vec<_> = small.iter().map(grow).collect();
    assert_eq!(place(&buffers, u64::MAX).peak, u64::MAX);

    let mut arena = [Word::ZERO; Placement::arena_bound(64)];
    let planner = Placement::new(&buffers).unwrap();
    assert_eq!(planner.solve(&mut arena).unwrap().greedy_peak(), None);
}

#[test]
fn a_long_list_is_mended_where_it_is_too_high() {
    for seed in 0..3 {
        let mut below = dice(seed);
        let mut buffer =
            |start| Buffer::new(4 + 4 * below(250), start..start + 1 + below(10) as usize);
        let mut buffers: Vec<_> = (0..700).map(|start| buffer(start).align(4)).collect();
        buffers.push(Buffer::new(40, 0..700).fixed_at(0));
        let least = max_live(&buffers);
        let peaks = [0, 3000, 500_000].map(|effort| place(&buffers, effort).peak);
        // That effort is less than one attempt at the whole list would take.
        assert!(
            greedy_peak(&buffers) > least && peaks[0] >= peaks[1] && peaks[2] == least,
            "{peaks:?} {least}"
        );
    }
}

#[test]
fn a_long_list_needs_no_deep_stack() {
    // Each buffer must wait for the next, which is larger.
    let buffers: Vec<_> = (0..20_000)
        .map(|step| Buffer::new(step + 1, step..step + 2))
        .collect();
    let mut arena = vec![Word::ZERO; FirstFit::arena_bound(buffers.len())];
    let placed = FirstFit::new(&buffers)
        .unwrap()
        .solve(&mut arena[..])
        .unwrap();
    assert_eq!((placed.peak(), placed.is_optimal()), (39_999, true));
    let bytes: Vec<_> = placed.iter().collect();
    assert!(
        bytes
            .windows(2)
            .all(|pair| pair[0].intersection(pair[1]).is_empty())
    );
}
