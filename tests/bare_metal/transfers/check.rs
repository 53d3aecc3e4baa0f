//! Runs each case on the controller, and has the four cores compare the result.

use core::sync::atomic::{AtomicUsize, Ordering};

use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::prelude::*;
use tileplan::rand_core::{Rng, SeedableRng};
use tileplan::split::Balanced;
use tileplan::transfer::Transfers;

use crate::case::Dice;
use crate::pi::{self, Board, CORES, Cores, ENGINE, println};

const CASES: u32 = 1200;
/// Each kind of hard case must come up this often.
const LEAST_OF_A_KIND: usize = 20;
const BUFFER_BYTES: usize = 2 << 20;
/// Before and after the destination. Its gaps are guarded too.
const GUARD_BYTES: usize = 256;
const GUARD: u8 = 0xEE;

static mut BUFFERS: [[u8; BUFFER_BYTES]; 3] = [[0; BUFFER_BYTES]; 3];

pub fn run(Board { mut cores, mut dma }: Board) {
    let misplaces = pi::with_argument(|argument| match argument {
        None => false,
        Some("misplace") => true,
        Some(other) => panic!("the only argument is `misplace`, not `{other}`"),
    });
    let buffers = &raw mut BUFFERS;
    // SAFETY: this is the only use of the buffers, and it runs once.
    let [source, by_engine, by_hand] = unsafe { &mut *buffers };
    let mut dice = Dice(Xoshiro128PlusPlus::seed_from_u64(2835));
    dice.0.fill_bytes(source);

    let mut kinds = [
        ("a negative stride", 0),
        ("a gap past i16", 0),
        ("a run past 65,535 bytes", 0),
        ("a loop of 16,383 rows", 0),
    ];
    let (mut descriptors, mut bytes) = (0, 0);
    for number in 0..CASES {
        let case = dice.case(number);
        let transfers =
            Transfers::new(&case.source, &case.destination, case.element_bytes, &ENGINE)
                .unwrap_or_else(|error| panic!("{case:?}: {error}"));

        // The buffers start at odd addresses too.
        let source = &source[dice.below(4) as usize..];
        let start = GUARD_BYTES + dice.below(4) as usize;
        let end = start + case.destination_end() + GUARD_BYTES;
        let (by_engine, by_hand) = (&mut by_engine[..end], &mut by_hand[..end]);
        by_engine.fill(GUARD);
        by_hand.fill(GUARD);
        case.copy_plainly(source, &mut by_hand[start..]);

        let late = if misplaces && number == CASES - 1 {
            4
        } else {
            0
        };
        let destination = by_engine.as_mut_ptr().wrapping_add(start + late);
        // SAFETY: the plain copy found both views within the buffers, which are idle until `wait`.
        let started = unsafe { dma.start(transfers, source.as_ptr(), destination) };
        if let Err(fault) = started.and_then(|()| dma.wait()) {
            panic!("{case:?}: {fault:?}");
        }
        if !are_equal(&mut cores, by_engine, by_hand) {
            println!("mismatch in transfer {number}: {case:?}");
            pi::exit(1);
        }

        let row_bytes = case.row_bytes();
        let is_far = |pitch: i64| i16::try_from(pitch - row_bytes as i64).is_err();
        kinds[0].1 += usize::from(case.pitches().any(i64::is_negative));
        kinds[1].1 += usize::from(row_bytes < 1024 && case.pitches().any(is_far));
        kinds[2].1 += usize::from(row_bytes > 65_535);
        kinds[3].1 += usize::from(transfers.iter().any(|it| it.loops[0].count == 16_383));
        descriptors += transfers.len();
        bytes += transfers.iter().map(|it| it.bytes()).sum::<u32>();
    }

    println!("{CASES} transfers equal a plain copy: {descriptors} descriptors, {bytes} bytes");
    for (kind, count) in kinds {
        println!("{count} have {kind}");
        assert!(count >= LEAST_OF_A_KIND, "too few have {kind}");
    }
}

fn are_equal(cores: &mut Cores, one: &[u8], other: &[u8]) -> bool {
    let split = Balanced::new(one.len(), CORES).expect("there are cores");
    let equal_bytes = AtomicUsize::new(0);
    cores.run(|core| {
        let part = split.get(core).expect("each core has a part");
        if one[part.to_range()] == other[part.to_range()] {
            equal_bytes.fetch_add(part.len(), Ordering::Relaxed);
        }
    });
    equal_bytes.into_inner() == one.len()
}
