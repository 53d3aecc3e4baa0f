//! What `SLICE` and `STRIDED_SLICE` keep of each axis.

use alloc::vec::Vec;

use crate::tflite::model::Model;
use crate::tflite::operator::Operator;
use crate::tflite::schema::Code;

pub(super) struct Cut {
    pub first: i64,
    pub step: i64,
    pub count: i64,
    /// The axis is indexed, and not in the output.
    pub is_dropped: bool,
}

pub(super) fn cuts(model: &Model<'_>, operator: &Operator<'_>) -> Option<Vec<Cut>> {
    let shape = super::lengths(model.input_of(operator, 0)?);
    let values = |position| {
        let values = model.input_of(operator, position)?.integers()?;
        let is_sound = values.len() == shape.len() && values.iter().all(|&n| n == n as i32 as i64);
        is_sound.then_some(values)
    };
    let (begins, ends, masks) = (values(1)?, values(2)?, operator.settings.slice);
    let steps = match operator.code {
        Code::SLICE => None,
        _ => Some(values(3).filter(|steps| !steps.contains(&0) && !masks.unusual)?),
    };
    let cut = |axis: usize| {
        let (len, begin, end) = (shape[axis], begins[axis], ends[axis]);
        let has = |mask: i32| mask >> axis & 1 == 1;
        let Some(step) = steps.as_ref().map(|steps| steps[axis]) else {
            let count = if end == -1 { len - begin } else { end };
            return Cut {
                first: begin,
                step: 1,
                count,
                is_dropped: false,
            };
        };
        let (start, stop) = if step > 0 { (0, len) } else { (len - 1, -1) };
        let place = |at: i64| {
            let at = if at < 0 { at + len } else { at };
            at.clamp(start.min(stop), start.max(stop))
        };
        let first = if has(masks.begin) {
            start
        } else {
            place(begin)
        };
        let end = if has(masks.end) { stop } else { place(end) };
        let count = ((end - first + step - step.signum()) / step).max(0);
        Cut {
            first,
            step,
            count: if has(masks.shrink) { 1 } else { count },
            is_dropped: has(masks.shrink),
        }
    };
    Some((0..shape.len()).map(cut).collect())
}
