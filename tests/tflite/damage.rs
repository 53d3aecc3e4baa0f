//! A damaged file gets an error or a result, and never a panic or a huge allocation.
//!
//! `TILEPLAN_DAMAGE_SEEDS=FIRST..END` runs other seeds, for as long as you care to fuzz.

use std::alloc::{GlobalAlloc, Layout, System};
use std::panic::catch_unwind;

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rand_xoshiro::rand_core::SeedableRng;
use tileplan::kernels;
use tileplan::tflite::{Inputs, Model, ModelError, Options};

use crate::offline::planned;
use crate::{DIGITS, GESTURES, WRONG_SHAPES, cases, peak};

const MOST_BYTES: usize = 256 << 20;
const MOST_BYTES_TO_RUN: usize = 2048;

struct Capped;

// SAFETY: a request fails, or goes to `System` unchanged.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, request: Layout) -> *mut u8 {
        match request.size() {
            ..=MOST_BYTES => unsafe { System.alloc(request) },
            _ => std::ptr::null_mut(),
        }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, request: Layout) {
        unsafe { System.dealloc(pointer, request) }
    }
}

#[global_allocator]
static ALLOCATOR: Capped = Capped;

/// Most of a file is weights, so this aims at the small numbers: lengths, indices and offsets.
fn damage(file: &mut [u8], random: &mut Random) {
    let words = file.as_chunks_mut::<4>().0;
    for _ in 0..random.random_range(1..4) {
        let mut places = std::iter::repeat_with(|| random.random_range(0..words.len())).take(20);
        let at = places.find(|&at| i32::from_le_bytes(words[at]).unsigned_abs() < 300);
        let at = at.unwrap_or_else(|| random.random_range(0..words.len()));
        let old = i32::from_le_bytes(words[at]);
        let new = match random.random_range(0..5) {
            0 => old ^ 1 << random.random_range(0..32),
            1 => old.wrapping_add(random.random_range(-4..5)),
            2 => random.random_range(-2..160),
            3 => [0, -1, i32::MAX, i32::MIN, 1 << 16][random.random_range(0..5)],
            _ => i32::from_le_bytes(words[random.random_range(0..words.len())]),
        };
        words[at] = new.to_le_bytes();
    }
}

fn use_in_every_way(file: &[u8], inputs: Inputs) -> Result<(), ModelError> {
    let model = Model::read(file)?;
    if let Ok(new) = planned(file) {
        assert_eq!(Model::read(&new).unwrap().buffers(), model.buffers());
    }
    let Ok(compiled) = model.compile(&Options::new().effort(0).inputs(inputs)) else {
        return peak(file, inputs).map(drop);
    };
    if compiled.peak() <= MOST_BYTES_TO_RUN {
        let mut memory = vec![0; compiled.peak()];
        let session = compiled.program().session(&mut memory, kernels::ALL);
        session.unwrap().run_with(|_, _, row| row.fill(0x80));
    }
    Ok(())
}

#[test]
fn damaged_files_get_an_error_or_a_result() {
    let seeds = std::env::var("TILEPLAN_DAMAGE_SEEDS").unwrap_or("0..800".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let small = cases::all(&cases::stored());
    let (mut accepted, mut refused) = (0, 0);
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut random = Random::seed_from_u64(seed);
        // The larger models are slow to plan without optimisation, so they come up less.
        let mut file = match seed % 1000 {
            999 => GESTURES.to_vec(),
            0..10 => DIGITS.to_vec(),
            10..40 => WRONG_SHAPES.to_vec(),
            _ => small[random.random_range(0..small.len())].model.clone(),
        };
        damage(&mut file, &mut random);
        let inputs = [Inputs::Whole, Inputs::Arriving][random.random_range(0..2)];
        match catch_unwind(|| use_in_every_way(&file, inputs)) {
            Ok(Ok(())) => accepted += 1,
            Ok(Err(error)) if !error.to_string().contains('\n') => refused += 1,
            outcome => panic!("seed {seed}: {outcome:?}"),
        }
    }
    assert!(accepted > 0 && refused > 0, "{accepted} and {refused}");
}
