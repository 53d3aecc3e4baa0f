//! The one check of a program. It uses the accessors that a run uses, which cannot fail, and each
//! part relies on the parts that were checked before it.

use core::ops::Range;

use super::format::{self, LIMIT, NONE, Record, header, layer, operand, product};
use super::{Kind, Layer, Operand, Operator, Port, Program, ProgramError, Step};

/// Checks what guards against a wrong or damaged file, and drops any bytes after the program.
pub(super) fn envelope(bytes: &[u8]) -> Result<Record<'_>, ProgramError> {
    let (words, _) = bytes.as_chunks();
    let first = Record::first(words);
    if first.bytes(header::MAGIC) != Program::MAGIC {
        return Err(ProgramError::NotAProgram);
    }
    let version = first.get(header::VERSION) as u32;
    if version != Program::VERSION && words.len() > header::VERSION {
        return Err(ProgramError::UnknownVersion { version });
    }
    let needed = first.get(header::BYTES).max(header::LEN * 4);
    let words = words.get(..needed / 4);
    let words = words.ok_or(ProgramError::CutShort { needed })?;
    if !needed.is_multiple_of(4) || format::checksum(words) as usize != first.get(header::CHECKSUM)
    {
        return Err(ProgramError::Damaged);
    }
    Ok(Record::first(words))
}

pub(super) fn structure(program: &Program<'_>) -> Result<(), ProgramError> {
    if !header_is_valid(program) {
        return Err(ProgramError::BadHeader);
    }
    for layer in program.layers() {
        if !layer_is_valid(&layer, program) {
            return Err(ProgramError::BadLayer { layer: layer.index });
        }
    }
    for position in 0..program.step_count() {
        if !step_is_valid(&program.step_unchecked(position), program) {
            return Err(ProgramError::BadStep { step: position });
        }
    }
    Ok(())
}

/// Whether `count` entries of `len` words lie in the program, from `start`.
fn holds(start: &Record<'_>, count: usize, len: usize) -> bool {
    product(&[count, len]) <= start.rest().len()
}

fn header_is_valid(program: &Program<'_>) -> bool {
    let tables = [
        (header::INPUTS, format::port::LEN),
        (header::OUTPUTS, format::port::LEN),
        (header::LAYERS, layer::LEN),
        (header::STEPS, format::step::LEN),
    ];
    let fits = |&(table, len)| {
        let count = program.header.get(table);
        holds(&program.entry(table, 0, len), count, len)
    };
    let peak = program.peak();
    peak < LIMIT
        && program.align() != 0
        && tables.iter().all(fits)
        && (program.inputs()).all(|port| port_is_valid(&port, peak, operand::ARRIVING))
        && (program.outputs()).all(|port| port_is_valid(&port, peak, operand::PACKED))
}

/// `storage` is what it may have besides a packed place.
#[inline(never)]
fn port_is_valid(port: &Port<'_>, peak: usize, storage: u8) -> bool {
    let operand = port.operand();
    let elements = port.shape().fold(1, |total, len| product(&[total, len]));
    operand_is_valid(&operand, peak)
        && (operand.storage() == operand::PACKED || operand.storage() == storage)
        && port.lengths().is_some()
        && product(&[elements, port.element_type().bytes()]) == port.bytes()
}

#[inline(never)]
fn operand_is_valid(operand: &Operand<'_>, peak: usize) -> bool {
    let [element_type, storage, ..] = operand.0.bytes(operand::TAGS);
    let (rows, size) = (operand.rows(), operand.element_type().bytes());
    let bytes = product(&[rows, operand.columns(), operand.channels(), size]);
    let place = operand.0.follow(operand::PLACE);
    let placed = match storage {
        operand::PACKED => operand.0.get(operand::PLACE).saturating_add(bytes) <= peak,
        operand::SCATTERED => holds(&place, rows, 1),
        operand::CONSTANT => bytes <= place.rest().as_flattened().len(),
        other => other == operand::ARRIVING,
    };
    let least_zero_point = if element_type == 1 { 0 } else { -128 };
    placed
        && element_type == operand.element_type() as u8
        && (1..LIMIT).contains(&bytes)
        && (0..256).contains(&operand.zero_point().wrapping_sub(least_zero_point))
}

#[inline(never)]
fn layer_is_valid(layer: &Layer<'_>, program: &Program<'_>) -> bool {
    let [operator, kind, ..] = layer.record.bytes(layer::TAGS);
    let (output, inputs, peak) = (layer.output(), layer.input_count(), program.peak());
    let [least, greatest] = layer.bounds();
    let by_rows = layer.kind() == Kind::Rows;
    let common = operator == layer.operator() as u8
        && kind == layer.kind() as u8
        && least <= greatest
        && layer.parameters().len() == layer.record.get(layer::PARAMETER_BYTES)
        && operand_is_valid(&output, peak)
        && output.storage() <= u8::from(by_rows)
        && holds(&output.0.skip(operand::LEN), inputs, operand::READ_LEN);
    if layer.operator() == Operator::Input {
        let port = program.port(header::INPUTS, layer.origin()).operand();
        return common
            && by_rows
            && inputs == 0
            && layer.origin() < program.input_count()
            && port.storage() == operand::ARRIVING
            && (port.rows(), port.row_bytes()) == (output.rows(), output.row_bytes());
    }
    common
        && inputs != 0
        && (0..inputs).all(|input| read_is_valid(layer, &layer.input_unchecked(input), peak))
        && (!layer.operator().slides() || filter_is_valid(layer))
}

/// Whether `(count − 1) × stride + extent` is below the limit.
fn reaches(count: usize, stride: usize, extent: usize) -> bool {
    product(&[count.wrapping_sub(1), stride]).saturating_add(extent) < LIMIT
}

fn read_is_valid(layer: &Layer<'_>, input: &Operand<'_>, peak: usize) -> bool {
    let [span, stride, before, repeat] = input.window();
    let each_row = (span, stride, before, repeat) == (1, 1, 0, 1);
    let window = match layer.kind() {
        Kind::Fold => layer.input_count() == 1 && each_row,
        Kind::Rows if layer.operator() == Operator::Dense => {
            each_row && input.rows() == layer.step_count()
        }
        _ if span == 0 => input.storage() != operand::SCATTERED,
        Kind::Rows => repeat != 0 && before < LIMIT && reaches(layer.step_count(), stride, span),
        Kind::Whole => false,
    };
    window && operand_is_valid(input, peak) && input.storage() != operand::ARRIVING
}

fn filter_is_valid(layer: &Layer<'_>) -> bool {
    let (filter, output) = (layer.record.follow(layer::FILTER), layer.output());
    let input = layer.input_unchecked(0);
    for axis in 0..2usize {
        let outputs = output.0.skip(axis).get(operand::ROWS);
        let filter = filter.skip(axis);
        let (size, stride) = (filter.get(0), filter.get(2));
        let (dilation, padding) = (filter.get(4), filter.get(6));
        let span = product(&[size.wrapping_sub(1), dilation]).wrapping_add(1);
        // The rows that a step is given must be those that its taps read.
        let [given, given_stride, before, repeat] = input.window();
        let windowed = axis == 0 && layer.kind() == Kind::Rows;
        if stride == 0
            || dilation == 0
            || padding >= LIMIT
            || !reaches(outputs, stride, span)
            || windowed && (given, given_stride, before, repeat) != (span, stride, padding, 1)
        {
            return false;
        }
    }
    true
}

#[inline(never)]
fn step_is_valid(step: &Step<'_>, program: &Program<'_>) -> bool {
    let layer = step.layer();
    if layer.index >= program.layer_count() || step.index >= layer.step_count() {
        return false;
    }
    // The room for gathered rows follows the kernel's scratch.
    let (mut reserved, gather) = (layer.scratch_len(), layer.record.get(layer::GATHER));
    if gather != NONE {
        if gather < reserved || layer.input_count() == 0 {
            return false;
        }
        let read = step.read_unchecked(0);
        reserved = gather.saturating_add(product(&[read.rows().len(), read.operand().row_bytes()]));
    }
    let (output, peak) = (step.output(), program.peak());
    let scratch = step.scratch..step.scratch.saturating_add(reserved);
    if !(inside(&output, peak) && inside(&scratch, peak) && apart(&output, &scratch)) {
        return false;
    }
    let free = |rows| inside(&rows, peak) && apart(&rows, &output) && apart(&rows, &scratch);
    (0..layer.input_count()).all(|input| {
        let read = step.read_unchecked(input);
        let rows = read.rows();
        match read.operand().storage() {
            operand::PACKED => free(read.place(rows.start, rows.len())),
            operand::SCATTERED => rows.into_iter().all(|row| free(read.place(row, 1))),
            _ => true,
        }
    })
}

/// A range whose end has wrapped is not inside.
const fn inside(range: &Range<usize>, peak: usize) -> bool {
    range.start <= range.end && range.end <= peak
}

fn apart(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start.max(b.start) >= a.end.min(b.end)
}
