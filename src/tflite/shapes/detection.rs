//! The custom operator that ends most detectors. Converters give its outputs no shapes.

use alloc::vec;
use alloc::vec::Vec;

use crate::tflite::operator::Operator;

/// The shape of the boxes, the classes, the scores or their count.
pub(super) fn shape(operator: &Operator<'_>, output: usize) -> Option<Vec<i64>> {
    if operator.name != "TFLite_Detection_PostProcess" {
        return None;
    }
    let option = |key: &[u8]| integer_in_map(operator.custom_options, key);
    let boxes =
        option(b"max_detections\0")?.checked_mul(option(b"max_classes_per_detection\0")?)?;
    let boxes = i64::try_from(boxes).ok()?;
    match output {
        0 => Some(vec![1, boxes, 4]),
        1 | 2 => Some(vec![1, boxes]),
        3 => Some(vec![1]),
        _ => None,
    }
}

/// Looks a key up in a FlexBuffer, whose offsets point backwards from its end.
fn integer_in_map(bytes: &[u8], key: &[u8]) -> Option<usize> {
    const MAP: u8 = 9;
    const INTEGERS: [u8; 2] = [1, 2];
    let number = |at: usize, width: usize| {
        let mut digits = bytes.get(at..)?.get(..width)?.iter().rev();
        digits.try_fold(0usize, |n, &d| Some(n.checked_mul(256)? | usize::from(d)))
    };
    let follow = |at: usize, width: usize| at.checked_sub(number(at, width)?);

    let (rest, &[kind, root_width]) = bytes.split_last_chunk()?;
    let root = rest.len().checked_sub(root_width.into())?;
    let map = follow(root, root_width.into()).filter(|_| kind >> 2 == MAP)?;
    let width = 1 << (kind & 3);
    let keys = follow(map.checked_sub(3 * width)?, width)?;
    let key_width = number(map - 2 * width, width).filter(|&n| n <= 8)?;
    let len = number(map - width, width).filter(|&n| n <= bytes.len())?;
    let is_key = |at| bytes.get(at..).is_some_and(|text| text.starts_with(key));
    let entry = (0..len).find(|n| follow(keys + n * key_width, key_width).is_some_and(is_key))?;
    let kind = bytes.get(map + len * width + entry)? >> 2;
    number(map + entry * width, width).filter(|_| INTEGERS.contains(&kind))
}
