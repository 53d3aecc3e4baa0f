use tileplan::Int;
use tileplan::program::{
    ElementType, Filter, Kind, Layer, Operand, Operator, Port, Program, ProgramError, Read,
    Readable, Routine, Session, Step, Weights,
};

use super::families::value;
use crate::link::keep;

type Fill = &'static mut dyn FnMut(usize, usize, &mut [u8]);
type Running = &'static mut Session<'static>;

/// Takes every item, since the types of these iterators have no names.
fn drain(items: impl Iterator) {
    items.for_each(|item| drop(core::hint::black_box(item)));
}

pub fn link_untyped() {
    keep![
        <ProgramError as core::fmt::Display>::fmt,
        Program::new,
        Program::bytes,
        Program::peak,
        Program::align,
        Program::input_count,
        Program::output_count,
        Program::layer_count,
        Program::step_count,
        Program::input,
        Program::output,
        Program::layer,
        Program::step,
        |program: &Program| drain(program.inputs()),
        |program: &Program| drain(program.outputs()),
        |program: &Program| drain(program.layers()),
        |program: &Program| drain(program.steps()),
        Program::session::<Routine>,
        Program::session::<&Routine>,
    ];
    keep![
        Session::<Routine>::program,
        Session::<Routine>::memory,
        Session::<Routine>::position,
        Session::<Routine>::restart,
        Session::<Routine>::input_mut,
        Session::<Routine>::output,
        Session::<Routine>::step,
        Session::<Routine>::run,
        |session: Running, fill: Fill| session.run_with(fill),
        Routine::new,
        Routine::operator,
        Routine::accepts,
        Routine::run,
    ];
    keep![
        Port::element_type,
        |port: &Port| drain(port.shape()),
        Port::scale,
        Port::zero_point,
        Port::rows,
        Port::row_bytes,
        Port::bytes,
        Port::place,
        ElementType::bytes,
        ElementType::name,
        Operator::from_code,
        Operator::name,
    ];
    keep![
        Layer::index,
        Layer::operator,
        Layer::kind,
        Layer::origin,
        Layer::bounds,
        Layer::step_count,
        Layer::output,
        Layer::input_count,
        Layer::input,
        Layer::filter,
        Layer::scratch_len,
        Layer::parameters,
        Layer::weights,
        Operand::element_type,
        Operand::zero_point,
        Operand::rows,
        Operand::columns,
        Operand::channels,
        Operand::row_bytes,
        Operand::bytes,
        Operand::constant,
    ];
    keep![
        Step::layer,
        Step::index,
        Step::starts,
        Step::finishes,
        Step::output_rows,
        Step::output,
        Step::scratch,
        Step::read,
        Step::buffers,
        Step::gather,
        Read::operand,
        Read::rows,
        Read::missing_above,
        Read::row,
        Read::together,
        Readable::get,
        Readable::row,
        Readable::rows,
        Weights::eq,
    ];
    value::<ProgramError>();
    value::<ElementType>();
    value::<Operator>();
    value::<Kind>();
    value::<Filter>();
}

#[allow(
    clippy::extra_unused_type_parameters,
    reason = "programs have one integer type"
)]
pub fn link<T: Int>() {}
