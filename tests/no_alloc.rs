//! No planner touches the heap, even where `alloc` is on. The calls are those of the firmware.

#[path = "bare_metal/digest/areas/mod.rs"]
mod areas;
#[path = "bare_metal/digest/digest.rs"]
mod digest;
#[path = "bare_metal/digest/sweep.rs"]
mod sweep;
#[path = "bare_metal/digest/tour.rs"]
mod tour;

use std::alloc::{GlobalAlloc, Layout as Request, System};
use std::cell::Cell;
use std::fmt::Debug as Loggable;
use std::hint::black_box;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every request goes to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, request: Request) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(request) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, request: Request) {
        unsafe { System.dealloc(pointer, request) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn log(_name: &str, _value: &impl Loggable) {}

fn allocations_in(call: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    call();
    ALLOCATIONS.get() - before
}

#[test]
fn the_counter_sees_an_allocation() {
    assert_eq!(allocations_in(|| drop(black_box(Box::new(0)))), 1);
}

#[test]
fn no_planner_allocates() {
    let digest = &mut digest::Digest::new();
    for (area, run) in areas::TOURS {
        let tour = || assert_eq!(run(&mut tour::Tour { digest }), Ok(()), "{area}");
        assert_eq!(allocations_in(tour), 0, "the tour of {area}");
    }
    for (area, run) in areas::sweeps::<u32>() {
        let sweep = || run(&mut sweep::Sweep::new(digest));
        assert_eq!(allocations_in(sweep), 0, "the sweep of {area}");
    }
}
