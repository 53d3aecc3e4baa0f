use tileplan::Error;
use tileplan::placement::Placement;
use tileplan::tflite::{Model, ModelError};

use crate::sketch::{Sketch, code};
use crate::{DIGITS, GESTURES, WRONG_SHAPES};

pub fn planned(file: &[u8]) -> Result<Vec<u8>, ModelError> {
    let model = Model::read(file)?;
    let buffers = model.buffers();
    let placement = Placement::new(&buffers)?.effort(0);
    let placed = placement.solve(Vec::new())?;
    model.with_offline_plan(&placed.offsets().into_iter().collect::<Vec<_>>())
}

fn word(file: &[u8], at: usize) -> i32 {
    i32::from_le_bytes(*file[at..].first_chunk().unwrap())
}

fn follow(file: &[u8], at: usize) -> usize {
    at + word(file, at) as usize
}

fn field(file: &[u8], table: usize, number: usize) -> usize {
    let entry = (table as i32 - word(file, table)) as usize + 4 + 2 * number;
    table + usize::from(u16::from_le_bytes([file[entry], file[entry + 1]]))
}

fn list(file: &[u8], table: usize, number: usize) -> (usize, usize) {
    let at = follow(file, field(file, table, number));
    (at + 4, word(file, at) as usize)
}

fn buffer(file: &[u8], number: usize) -> usize {
    follow(file, list(file, follow(file, 0), 4).0 + 4 * number)
}

/// The offsets, found as the interpreter finds them.
fn stored_offsets(file: &[u8]) -> Vec<i32> {
    let (entries, count) = list(file, follow(file, 0), 6);
    let entry = follow(file, entries + 4 * (count - 1));
    assert!(file[list(file, entry, 0).0..].starts_with(b"OfflineMemoryAllocation\0"));
    let (data, len) = list(
        file,
        buffer(file, word(file, field(file, entry, 1)) as usize),
        0,
    );
    assert_eq!((data % 4, len), (0, 12 + 4 * word(file, data + 8) as usize));
    (12..len)
        .step_by(4)
        .map(|at| word(file, data + at))
        .collect()
}

fn residual() -> Sketch {
    let mut sketch = Sketch::default();
    let (x, bias) = (sketch.input(&[1, 20]), sketch.weights(&[20]));
    let y = sketch.apply(code::ADD, &[x, bias], &[1, 20]);
    let z = sketch.apply(code::ADD, &[x, y], &[1, 20]);
    sketch.outputs.push(y);
    sketch.apply(code::RELU, &[z], &[1, 20]);
    sketch.outputs.push(y);
    sketch
}

#[test]
fn buffers_live_as_in_the_interpreter() {
    let buffers = Model::read(&residual().file()).unwrap().buffers();
    let lives = buffers
        .iter()
        .map(|b| (b.size(), b.lifetime().start, b.lifetime().end));
    let expected = [(32, 0, 3), (0, 0, 0), (32, 1, 4), (32, 2, 4), (32, 3, 4)];
    assert_eq!(lives.collect::<Vec<_>>(), expected);
}

#[test]
fn the_old_file_follows_the_plan_unchanged_and_aligned() {
    for file in [DIGITS, GESTURES] {
        let new = planned(file).unwrap();
        assert!(new.ends_with(file) && (new.len() - file.len()).is_multiple_of(16));
        let [before, after] = [file, &new].map(|file| Model::read(file).unwrap());
        assert_eq!(before.buffers(), after.buffers());
        assert_eq!(stored_offsets(&new).len(), before.tensors().len());
        let entries = |file| list(file, follow(file, 0), 6).1;
        assert_eq!(entries(&new), entries(file) + 1);
        assert_eq!(planned(&new), Err(ModelError::AlreadyPlanned));
    }
}

#[test]
fn a_model_that_the_interpreter_would_run_wrongly_gets_no_plan() {
    let refusal = planned(WRONG_SHAPES).unwrap_err().to_string();
    assert!(refusal.contains("tensor 25") && refusal.contains("batch_size=1"));
}

#[test]
fn offsets_are_checked_and_stored() {
    let file = residual().file();
    let model = Model::read(&file).unwrap();
    let good = model.with_offline_plan(&[64, 0, 32, 0, 64]).unwrap();
    assert_eq!(stored_offsets(&good), [64, -1, 32, 0, 64]);

    let overlap = model.with_offline_plan(&[64, 0, 32, 0, 32]);
    assert!(matches!(
        overlap,
        Err(ModelError::Plan(Error::BuffersCollide { .. }))
    ));
    for bad in [
        &[64, 0, 32, 0, 68][..],
        &[64, 0, 32, 0],
        &[64, 0, 32, 0, 1 << 31],
    ] {
        assert!(model.with_offline_plan(bad).is_err(), "{bad:?}");
    }
}

#[test]
fn variables_of_any_subgraph_are_left_to_the_interpreter() {
    let mut sketch = residual();
    sketch.subgraphs.push(residual());
    sketch.subgraphs[0].at(2).variable = true;
    let offsets = stored_offsets(&planned(&sketch.file()).unwrap());
    let fixed = (0..offsets.len()).filter(|&at| offsets[at] != -1);
    assert_eq!((offsets.len(), fixed.collect()), (10, vec![0, 3, 4]));
}

#[test]
fn weights_after_the_flatbuffer_are_still_found() {
    let mut sketch = residual();
    sketch.at(1).outside = Some((2048, 20));
    let mut file = sketch.file();
    file.resize(2048, 0);
    file.extend(1..=20);
    let new = planned(&file).unwrap();
    let offset = word(&new, field(&new, buffer(&new, 2), 1)) as usize;
    assert_eq!(new[offset..], file[2048..]);
}
