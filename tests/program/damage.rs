//! A damaged program is refused. One whose checksum was mended is refused too, or is safe to run.

use std::ops::Range;

use rand_xoshiro::Xoshiro256PlusPlus;
use tileplan::kernels;
use tileplan::program::{Operator, Program, ProgramError, Step};
use tileplan::rand_core::{Rng, SeedableRng};
use tileplan::tflite::{Inputs, Options};

use crate::cases;
use crate::stored::{PACKED, PLAIN};

/// As `docs/program.md` gives it.
fn mend(bytes: &mut [u8]) {
    let round = |sum: u32, &word| {
        (sum.rotate_left(13) ^ u32::from_le_bytes(word)).wrapping_mul(0x9E37_79B1)
    };
    let words = bytes.as_chunks_mut().0;
    words[3] = words[4..].iter().fold(0, round).to_le_bytes();
}

fn changed(word: usize, value: u32) -> Vec<u8> {
    let mut bytes = PACKED.to_vec();
    bytes.as_chunks_mut().0[word] = value.to_le_bytes();
    mend(&mut bytes);
    bytes
}

fn word(at: usize) -> usize {
    u32::from_le_bytes(PACKED.as_chunks().0[at]) as usize
}

#[test]
fn each_fault_has_its_error() {
    let error = |bytes: &[u8]| Program::new(bytes).unwrap_err();
    assert_eq!(error(b""), ProgramError::NotAProgram);
    assert_eq!(
        error(&crate::every_kernel().model),
        ProgramError::NotAProgram
    );
    assert_eq!(
        error(&changed(1, 2)[..8]).to_string(),
        "the program has format version 2, and this tileplan reads version 1: compile the model again"
    );
    assert_eq!(error(&changed(13, u32::MAX)), ProgramError::BadHeader);
    let (layers, steps) = (word(12), word(14));
    assert_eq!(
        error(&changed(layers + 9, 200)),
        ProgramError::BadLayer { layer: 1 }
    );
    assert_eq!(
        error(&changed(steps + 3 * 2 + 1, 1000)),
        ProgramError::BadStep { step: 2 }
    );
}

#[test]
fn a_program_cut_anywhere_is_refused() {
    for len in 4..PACKED.len() {
        let needed = if len < 12 { 60 } else { PACKED.len() };
        assert_eq!(
            Program::new(&PACKED[..len]).err(),
            Some(ProgramError::CutShort { needed })
        );
    }
}

#[test]
fn a_flipped_bit_in_any_byte_is_refused() {
    let mut bytes = PACKED.to_vec();
    for at in 0..bytes.len() {
        bytes[at] ^= 1 << (at / 4 % 8);
        let error = Program::new(&bytes).unwrap_err();
        assert!(
            at < 12 || error == ProgramError::Damaged,
            "byte {at}: {error}"
        );
        bytes[at] = PACKED[at];
    }
}

fn apart(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.is_empty() || b.is_empty() || a.end <= b.start || b.end <= a.start
}

/// What a caller with kernels of its own relies on.
fn keeps_its_promises(step: &Step, memory: &mut [u8]) {
    let (output, scratch) = (step.output(), step.scratch());
    assert!(memory.get(output.clone()).is_some() && memory.get(scratch.clone()).is_some());
    assert!(apart(&output, &scratch));
    if let Ok(together) = step.gather(memory) {
        let read = step.read(0).unwrap();
        assert!(apart(&together, &output) && apart(&together, &scratch));
        let rows = read.rows().flat_map(|row| &memory[read.row(row).unwrap()]);
        assert!(rows.eq(&memory[together]));
    }
    let buffers = step.buffers(memory).unwrap();
    assert_eq!(
        (buffers.output.len(), buffers.scratch.len()),
        (output.len(), scratch.len())
    );
    for read in (0..).map_while(|input| step.read(input)) {
        for row in read.rows() {
            let bytes = buffers.inputs.row(&read, row).unwrap();
            assert_eq!(bytes.len(), read.operand().row_bytes());
            assert!(
                read.row(row)
                    .is_none_or(|row| apart(&row, &output) && apart(&row, &scratch))
            );
        }
    }
    let _ = step.layer().weights();
}

/// A kernel that gave up would leave some of what the output held before.
fn writes_all_its_output(step: &Step, memory: &[u8]) {
    use Operator::{Concatenation, Reshape, Transpose};
    let Some(kernel) = kernels::ALL
        .iter()
        .find(|kernel| kernel.accepts(step.layer()))
    else {
        return;
    };
    let [zeros, ones] = [0, 0xFF].map(|junk| {
        let mut memory = memory.to_vec();
        memory[step.output()].fill(junk);
        kernel.run(step, &mut memory).unwrap();
        memory
    });
    // These copy what they are told to, which need not cover the output.
    let may_skip = matches!(kernel.operator(), Concatenation | Reshape | Transpose);
    assert!(may_skip || zeros == ones, "{:?}", kernel.operator());
}

#[test]
fn a_mended_program_is_refused_or_safe() {
    let rounds = std::env::var("TILEPLAN_ROUNDS").map_or(12_000, |text| text.parse().unwrap());
    let streamed = Options::new()
        .inputs(Inputs::Arriving)
        .short_steps(true)
        .gathered(true);
    let mut programs = vec![PACKED.to_vec(), PLAIN.to_vec()];
    for case in cases::all(&cases::stored()) {
        let both = [&streamed, &Options::new().capacity(u64::MAX)];
        programs.extend(both.map(|options| case.compile(options).bytes().to_vec()));
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut below = |end: usize| rng.next_u64() as usize % end;
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..rounds {
        let mut bytes = programs[below(programs.len())].clone();
        let words = bytes.as_chunks_mut().0;
        for _ in 0..=below(3) {
            // Counts and offsets are small, unlike weights.
            let tries = (0..4).map(|_| 4 + below(words.len() - 4));
            let at = tries
                .min_by_key(|&at| u32::from_le_bytes(words[at]) >> 16)
                .unwrap();
            let old = u32::from_le_bytes(words[at]);
            let value = match below(6) {
                0 => old.wrapping_add(1),
                1 => old.wrapping_sub(1),
                2 => old ^ 1 << below(32),
                3 => below(20) as u32,
                4 => [0, u32::MAX, 1 << 31, (1 << 31) - 2, 1 << 16][below(5)],
                _ => u32::from_le_bytes(words[below(words.len())]),
            };
            words[at] = value.to_le_bytes();
        }
        mend(&mut bytes);
        match Program::new(&bytes) {
            Ok(program) if program.peak() < 1 << 14 => {
                let mut memory: Vec<_> = (0..program.peak()).map(|at| (at * 37) as u8).collect();
                // The first, the last and a few other steps keep the rounds quick.
                for position in [
                    0,
                    program.step_count().saturating_sub(1),
                    below(8),
                    below(200),
                ] {
                    if let Some(step) = program.step(position) {
                        keeps_its_promises(&step, &mut memory);
                        writes_all_its_output(&step, &memory);
                    }
                }
                if let Ok(mut session) = program.session(&mut memory, kernels::ALL) {
                    session.run_with(|_, _, row| row.fill(1));
                    for (at, port) in program.outputs().enumerate() {
                        assert_eq!(session.output(at).unwrap().len(), port.bytes());
                    }
                    accepted += 1;
                }
            }
            Ok(_) => {}
            Err(error) => {
                assert_ne!(error, ProgramError::Damaged);
                refused += 1;
            }
        }
    }
    assert!(
        accepted > rounds / 10 && refused > rounds / 10,
        "{accepted} and {refused}"
    );
}
