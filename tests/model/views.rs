//! Random views, each beside an `ndarray` of its addresses that went through the same operations.

use ndarray::{ArrayD, ArrayViewD, Axis, Slice};
use proptest::collection::vec;
use proptest::prelude::*;
use tileplan::layout::View;
use tileplan::{Error, Int};

use super::tensor::Address;

pub const MAX_RANK: usize = 5;

/// A way to make a view. Its numbers are reduced to whatever fits the view at each step.
#[derive(Clone, Debug)]
pub struct Recipe {
    shape: Vec<usize>,
    /// Any strides, overlapping ones included, or else a contiguous tensor.
    strides: Option<Vec<i64>>,
    operations: Vec<(u8, usize, usize, usize)>,
}

pub fn recipe() -> impl Strategy<Value = Recipe> {
    let shape = vec(prop_oneof![1 => Just(0), 40 => 1..7usize], 0..4);
    let strides = proptest::option::weighted(0.3, vec(-7..8i64, 4));
    let operations = vec((0..8u8, 0..99usize, 0..99usize, 0..99usize), 0..6);
    (shape, strides, operations).prop_map(|(shape, strides, operations)| Recipe {
        shape,
        strides,
        operations,
    })
}

fn own<T: Int>(values: &[usize]) -> Vec<T> {
    values
        .iter()
        .map(|&value| T::from(value).unwrap())
        .collect()
}

/// Whether some strides give these addresses.
fn is_strided(addresses: &ArrayViewD<Address>) -> bool {
    (0..addresses.ndim()).all(|axis| {
        let lanes = addresses
            .lanes(Axis(axis))
            .into_iter()
            .map(|lane| lane.to_vec());
        let steps: Vec<_> = lanes
            .flat_map(|lane| (1..lane.len()).map(move |i| lane[i].1.wrapping_sub(lane[i - 1].1)))
            .collect();
        steps.iter().all(|&step| step == steps[0])
    })
}

impl Recipe {
    pub fn build<T: Int>(&self) -> (View<T, MAX_RANK>, ArrayD<Address>) {
        let (mut view, mut array) = match &self.strides {
            Some(strides) => {
                let strides = &strides[..self.shape.len()];
                let offset = |index: ndarray::IxDyn| {
                    (0..strides.len())
                        .map(|axis| index[axis] as i64 * strides[axis])
                        .sum::<i64>()
                };
                let array = ArrayD::from_shape_fn(&self.shape[..], |index| {
                    (0, (120 + offset(index)) as u64)
                });
                (
                    View::from_raw(&self.shape, strides, T::from(120).unwrap()).unwrap(),
                    array,
                )
            }
            None => {
                let addresses =
                    (0..self.shape.iter().product::<usize>() as u64).map(|offset| (0, offset));
                (
                    View::new(&own(&self.shape)).unwrap(),
                    ArrayD::from_shape_vec(&self.shape[..], addresses.collect()).unwrap(),
                )
            }
        };
        for &(kind, a, b, c) in &self.operations {
            let (rank, mut shape) = (array.ndim(), array.shape().to_vec());
            let axis = a % rank.max(1);
            match kind {
                0 if rank > 0 => {
                    let start = b % (shape[axis] / 2 + 1);
                    let end = shape[axis] - c % ((shape[axis] - start) / 2 + 1);
                    view = view
                        .slice(axis, T::from(start).unwrap()..T::from(end).unwrap())
                        .unwrap();
                    array.slice_axis_inplace(Axis(axis), Slice::from(start..end));
                }
                1 if rank > 0 => {
                    view = view.step(axis, T::from(1 + b % 3).unwrap()).unwrap();
                    array.slice_axis_inplace(Axis(axis), Slice::new(0, None, 1 + b as isize % 3));
                }
                2 if rank > 0 => {
                    view = view.reverse(axis).unwrap();
                    array.invert_axis(Axis(axis));
                }
                3 | 4 if rank > 0 => {
                    let mut order: Vec<_> = (0..rank).collect();
                    order.rotate_left(c % rank);
                    order.swap(axis, b % rank);
                    (view, array) = (view.permute(&order).unwrap(), array.permuted_axes(order));
                }
                5 if rank < MAX_RANK && array.len() < 100 => {
                    shape
                        .iter_mut()
                        .filter(|len| **len == 1)
                        .for_each(|len| *len += b % 2);
                    shape.insert(0, 1 + c % 3);
                    (view, array) = (
                        view.broadcast(&own(&shape)).unwrap(),
                        array.broadcast(shape).unwrap().to_owned(),
                    );
                }
                _ => {
                    let shape = refactored(&shape, kind == 6, [a, b, c]);
                    let reshaped =
                        ArrayD::from_shape_vec(&shape[..], array.iter().copied().collect())
                            .unwrap();
                    match view.reshape(&own(&shape)) {
                        Ok(new_view) => (view, array) = (new_view, reshaped),
                        Err(error) => assert!(
                            error == Error::ReshapeNeedsCopy && !is_strided(&reshaped.view())
                        ),
                    }
                }
            }
        }
        (view, array)
    }
}

/// Another shape with as many elements: one axis split in two, or all of them factored afresh.
fn refactored(shape: &[usize], splits_one_axis: bool, [a, b, c]: [usize; 3]) -> Vec<usize> {
    let factors = |len: usize, pick: usize| {
        let divisors: Vec<_> = (1..=len.max(1))
            .filter(|&divisor| len.is_multiple_of(divisor))
            .collect();
        let divisor = divisors[pick % divisors.len()];
        [divisor, len / divisor]
    };
    if splits_one_axis && (1..MAX_RANK).contains(&shape.len()) {
        let axis = a % shape.len();
        return [&shape[..axis], &factors(shape[axis], b), &shape[axis + 1..]].concat();
    }
    let [outer, rest] = factors(shape.iter().product(), a);
    if c % 2 == 0 {
        vec![outer, rest]
    } else {
        [&[outer], &factors(rest, b)[..]].concat()
    }
}

/// Slices of one view to join along an axis: where each starts and ends, its buffer, and an axis to reverse.
pub type Joint = (usize, Vec<(usize, usize, u32, usize)>);

pub fn joint() -> impl Strategy<Value = Joint> {
    (
        0..99usize,
        vec(
            (
                0..99usize,
                0..99usize,
                prop_oneof![3 => Just(0), 1 => 0..4u32],
                0..20usize,
            ),
            1..5,
        ),
    )
}

/// The views, their axis, and the joined addresses. `None` at rank 0.
pub fn pieces<T: Int>(
    view: View<T, MAX_RANK>,
    array: &ArrayD<Address>,
    (axis, cuts): &Joint,
) -> Option<(Vec<View<T, MAX_RANK>>, usize, ArrayD<Address>)> {
    let axis = axis.checked_rem(array.ndim())?;
    let (len, mut last_end) = (array.shape()[axis], 0);
    let (mut views, mut arrays) = (Vec::new(), Vec::new());
    for &(start, end, buffer, reversed) in cuts {
        // Mostly go on from the last slice, so that some joins are one view again.
        let start = if start % 4 == 0 {
            start / 4 % (len + 1)
        } else {
            last_end
        };
        last_end = start + end % (len - start + 1);
        let mut view = view
            .slice(axis, T::from(start).unwrap()..T::from(last_end).unwrap())
            .unwrap();
        let mut array = array
            .slice_axis(Axis(axis), Slice::from(start..last_end))
            .mapv(|(_, offset)| (buffer, offset));
        if reversed < array.ndim() {
            view = view.reverse(reversed).unwrap();
            array.invert_axis(Axis(reversed));
        }
        views.push(view.in_buffer(buffer));
        arrays.push(array);
    }
    let arrays: Vec<_> = arrays.iter().map(|array| array.view()).collect();
    Some((
        views,
        axis,
        ndarray::concatenate(Axis(axis), &arrays).unwrap(),
    ))
}
