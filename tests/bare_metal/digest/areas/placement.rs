use core::hint::black_box;

use tileplan::placement::{Buffer, FirstFit, Placed, Placement, PlacementCheck};
use tileplan::{Error, Int, Plan, Word};

use crate::sweep::{STEPS, Sweep};
use crate::tour::Tour;

#[path = "../wake_words.rs"]
mod wake_words;

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let buffers = black_box(wake_words::buffers());
    let arena = &mut [Word::ZERO; FirstFit::arena_bound(wake_words::BUFFERS)][..];
    let placed = FirstFit::new(&buffers)?.solve(&mut *arena)?;
    assert_eq!(
        (placed.peak(), placed.greedy_peak()),
        (55_296, Some(73_728))
    );
    tour.value("visual wake words: peak", placed.peak());
    tour.value("by the greedy rule", placed.greedy_peak());
    let offsets = placed
        .offsets()
        .to_heapless::<u32, { wake_words::BUFFERS }>()?;
    tour.log("FirstFit", &offsets.as_slice());
    tour.digest.add_all(&offsets);
    tour.value(
        "PlacementCheck",
        PlacementCheck::new(&buffers, &offsets)?.solve(&mut *arena)?,
    );

    // Only the search can prove that these need a byte of padding.
    let buffers = black_box([
        Buffer::new(5u32, 0..1).align(4),
        Buffer::new(3, 0..2).align(2),
        Buffer::new(6, 0..3).align(3),
    ]);
    let planner = Placement::new(&buffers)?;
    tour.intervals("Placement", planner.solve(&mut *arena)?)?;
    tour.value("over capacity", planner.capacity(14)?.solve(arena).err());
    Ok(())
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.rounds(300, "FirstFit", first_fit);
    sweep.rounds(100, "Placement", placement);
}

/// Sizes are alike within a list, so that it takes a search to pack them.
fn buffers<T: Int>(sweep: &mut Sweep<T>) -> [Buffer<T>; STEPS] {
    let unit = (sweep.number() >> 6).max(T::one());
    let small = |value: usize| T::from(value).expect("every type holds 127");
    core::array::from_fn(|_| {
        let (start, len) = (sweep.below(6), sweep.below(5));
        let buffer = Buffer::new(unit * small(sweep.below(20)), start..start + len);
        match sweep.below(12) {
            0 => buffer.fixed_at(unit * small(sweep.below(40))),
            1..4 => buffer.align(small(1 + sweep.below(8))),
            _ => buffer,
        }
    })
}

fn add<T: Int>(sweep: &mut Sweep<T>, placed: Placed<T, &mut [Word]>) {
    let bounds = (placed.max_live(), placed.lower_bound());
    sweep
        .digest
        .add((placed.peak(), placed.greedy_peak(), bounds));
    sweep.plan(placed);
}

fn first_fit<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let buffers = buffers(sweep);
    let arena = &mut [Word::ZERO; FirstFit::arena_bound(STEPS)][..];
    let placed = FirstFit::new(&buffers)?.solve(&mut *arena)?;
    let mut offsets = placed.offsets().to_heapless::<T, STEPS>()?;
    add(sweep, placed);
    offsets.swap(sweep.below(STEPS), 0);
    let checked = PlacementCheck::new(&buffers, &offsets).and_then(|check| check.solve(arena));
    sweep.digest.add(checked);
    Ok(())
}

fn placement<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let buffers = buffers(sweep);
    let arena = &mut [Word::ZERO; Placement::arena_bound(STEPS)][..];
    // Some searches are cut short, which holds every target to the same count of effort.
    let planner = Placement::new(&buffers)?.effort(sweep.below(6000) as u64);
    add(sweep, planner.solve(arena)?);
    Ok(())
}
