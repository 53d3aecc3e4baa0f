//! A weight that the heaviest part of every packing reaches.

use super::Pack;
use crate::Int;
use crate::num::{Sum, gcd};
use crate::storage::{Records, numbered, read};

/// `order` lists the items from the heaviest down.
pub(super) fn lower_bound<W: Int>(pack: &Pack<'_, W>, order: Records<'_, usize>) -> Sum {
    let weights = order.iter().map(|item| Sum::of(read(pack.weights, item)));
    mean(pack)
        .max(crowded(weights.clone(), pack.parts))
        .max(with_heaviest_item(pack, weights))
}

/// The mean, rounded up to a multiple of whatever divides every weight.
fn mean<W: Int>(pack: &Pack<'_, W>) -> Sum {
    let weights = pack.weights.iter().map(|weight| weight.into_wide());
    let unit = Sum::new(weights.fold(0, gcd).max(1));
    let (units, left_over) = pack.total.over(unit).div_rem(Sum::of(pack.parts));
    (units + left_over.min(Sum::one())) * unit
}

/// Some part has `k + 1` of the `k × parts + 1` heaviest items, so it weighs at least as much as
/// the lightest `k + 1` of them.
fn crowded(weights: impl Iterator<Item = Sum> + Clone, parts: usize) -> Sum {
    let (mut leaving, mut next_k_at) = (weights.clone(), 0);
    let (mut lightest, mut bound) = (Sum::zero(), Sum::zero());
    for (position, weight) in numbered(weights) {
        lightest += weight;
        if position == next_k_at {
            bound = bound.max(lightest);
            next_k_at = next_k_at.saturating_add(parts);
        } else {
            lightest -= leaving.next().unwrap_or_default();
        }
    }
    bound
}

/// The part with the heaviest item also holds whatever the other parts have no room for.
fn with_heaviest_item<W: Int>(
    pack: &Pack<'_, W>,
    mut weights: impl DoubleEndedIterator<Item = Sum>,
) -> Sum {
    let room_elsewhere = pack.max_items.saturating_mul(pack.parts.wrapping_sub(1));
    let mut bound = weights.next().unwrap_or_default();
    for _ in 1..pack.weights.len().saturating_sub(room_elsewhere) {
        bound += weights.next_back().unwrap_or_default();
    }
    bound
}
