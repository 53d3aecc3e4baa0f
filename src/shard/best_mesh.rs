//! The mesh that leaves the smallest blocks.

use super::sharding::{checked_grain, checked_shape};
use super::{Cut, Mesh, MeshAxis, Sharding, TensorAxis};
use crate::layout::PerAxis;
use crate::num::Wide;
use crate::split::{Grains, nonzero};
use crate::storage::{between, numbered};
use crate::{Argument, Error, Int, Quantity};

/// The most work of a search, where a trial counts once for each axis.
const WORK_LIMIT: u32 = 1 << 26;

impl<const MAX_MESH_RANK: usize> Mesh<MAX_MESH_RANK> {
    /// The mesh of at most `devices` devices that leaves the smallest blocks, when its axis `i`
    /// [chunks](Cut::chunk) axis `i` of `shape` in multiples of `grains[i]`.
    ///
    /// The largest block has the fewest elements possible, and then the least sum of sides, which
    /// keeps halos small. Devices that would not make it smaller are left out.
    /// [`Sharding::on_best_mesh`] also makes the cuts.
    ///
    /// It is an exact search over every axis but the last. An axis of `g` grains has at most `2√g`
    /// choices, and at most `2√devices`. It gives up after 2²⁶ / rank trials, which a
    /// million devices come nowhere near.
    ///
    /// ```
    /// use tileplan::shard::Mesh;
    ///
    /// let mesh: Mesh = Mesh::best_for(&[1000u32, 10], &[1, 1], 16)?;
    /// assert_eq!(mesh.shape(), [8, 2]);
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are more than `MAX_MESH_RANK` axes or not one grain for each, a length is negative,
    /// a grain is below 1, `devices` is 0, or the block's number of elements does not fit `u64`.
    /// [`Error::TooManyMeshes`] if the search gives up.
    pub fn best_for<T: Int>(shape: &[T], grains: &[T], devices: usize) -> Result<Self, Error> {
        if shape.len() > MAX_MESH_RANK {
            return Err(Self::TOO_MANY_AXES);
        }
        let shape: PerAxis<T, MAX_MESH_RANK> = checked_shape(shape)?;
        if grains.len() != shape.rank {
            return Err(Error::WrongLen {
                argument: Argument::Grains,
                expected: shape.rank as u64,
            });
        }
        nonzero(devices as u64, Argument::Devices)?;

        let mut choices = [Choice::new(T::one(), T::one()); MAX_MESH_RANK];
        let choices = choices.get_mut(..shape.rank).unwrap_or_default();
        for (axis, (choice, (&len, &grain))) in
            numbered(choices.iter_mut().zip(shape.iter().zip(grains)))
        {
            checked_grain(grain, Argument::Grains, axis)?;
            *choice = Choice::new(len, grain);
        }
        let mut best = [1; MAX_MESH_RANK];
        search(choices, Wide::count(devices), WORK_LIMIT, &mut best)?;
        Self::new(between(&best, 0, shape.rank))
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Sharding<T, MAX_RANK, MAX_MESH_RANK>
{
    /// A tensor on the mesh of [`Mesh::best_for`], which gives the cost. Each axis is chunked by
    /// the mesh axis of the same number.
    ///
    /// ```
    /// use tileplan::shard::Sharding;
    ///
    /// let sharding = Sharding::<u32, 2>::on_best_mesh(&[4096, 4096], &[32, 32], 1472)?;
    /// assert_eq!(sharding.mesh().shape(), [43, 32]);
    /// assert_eq!(sharding.get(0).unwrap().shape(), [96, 128]);
    /// # Ok::<(), tileplan::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Mesh::best_for`] and [`new`](Self::new).
    pub fn on_best_mesh(shape: &[T], grains: &[T], devices: usize) -> Result<Self, Error> {
        let mesh = Mesh::best_for(shape, grains, devices)?;
        let mut cuts = [Cut::chunk(TensorAxis(0), MeshAxis(0)); MAX_MESH_RANK];
        for (axis, (cut, &grain)) in numbered(cuts.iter_mut().zip(grains)) {
            *cut = Cut::chunk(TensorAxis(axis), MeshAxis(axis)).grain(grain);
        }
        Self::new(shape, mesh, between(&cuts, 0, mesh.rank()))
    }
}

/// The parts that the search is trying for one axis, from many down to one.
#[derive(Clone, Copy)]
struct Choice<T> {
    grains: Grains<T>,
    /// The devices that this axis and the later ones may use.
    budget: Wide<T>,
    parts: Wide<T>,
    /// The length of the first part.
    side: Wide<T>,
}

impl<T: Int> Choice<T> {
    fn new(len: T, grain: T) -> Self {
        Self {
            grains: Grains::new(Wide::new(len.into_wide()), Wide::new(grain.into_wide())),
            budget: Wide::ONE,
            parts: Wide::ONE,
            side: Wide::ZERO,
        }
    }

    /// Takes the shortest side that `most_parts` allows, and the fewest parts that give it.
    fn choose(&mut self, most_parts: Wide<T>) {
        let count = self.grains.count.max(Wide::ONE);
        let per_part = count.over_rounding_up(most_parts);
        self.parts = count.over_rounding_up(per_part);
        self.side = self.grains.start(per_part);
    }

    fn devices_left(&self) -> Wide<T> {
        self.budget.over(self.parts)
    }

    /// Moves on, if it can. A longer side is worth trying only if it leaves more devices.
    fn step(&mut self) -> bool {
        if self.parts.get() == 1 {
            return false;
        }
        self.choose(self.budget.over(self.devices_left().plus(Wide::ONE)));
        true
    }
}

/// What the search minimises, in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    elements: u64,
    sides: u128,
}

/// A size that no block beats whose first sides are `chosen`, if `devices` share the `open` axes.
/// It is exact when none is open, and `None` if the elements exceed `u64`.
fn least_size<T: Int>(chosen: &[Choice<T>], open: &[Choice<T>], devices: u64) -> Option<Size> {
    let chosen_sides = chosen.iter().map(|choice| choice.side.get());
    let one_grain_each = open
        .iter()
        .map(|choice| choice.grains.start(Wide::ONE).get());
    let sides = chosen_sides.clone().chain(one_grain_each.clone());
    let sum = sides
        .clone()
        .fold(0u128, |sum, side| sum.wrapping_add(side.into()));
    if sides.clone().any(|side| side == 0) {
        return Some(Size {
            elements: 0,
            sides: sum,
        });
    }
    let open_lens = open.iter().map(|choice| choice.grains.items.get());
    let even_share = open_lens
        .fold(1, u64::saturating_mul)
        .checked_div(devices)?;
    let open_elements = { one_grain_each }
        .try_fold(1, u64::checked_mul)?
        .max(even_share);
    Some(Size {
        elements: { chosen_sides }.try_fold(open_elements, u64::checked_mul)?,
        sides: sum,
    })
}

/// Goes depth first, and leaves a branch once it cannot beat the best block so far.
fn search<T: Int>(
    choices: &mut [Choice<T>],
    devices: Wide<T>,
    mut work_left: u32,
    best: &mut [usize],
) -> Result<(), Error> {
    let (mut best_size, mut depth, mut devices_left) = (None, 0, devices);
    loop {
        let rest = work_left.checked_sub(choices.len() as u32);
        work_left = rest.ok_or(Error::TooManyMeshes)?;
        let (chosen, open) = choices.split_at_checked(depth).unwrap_or_default();
        let improving = |devices, best_size: Option<Size>| {
            least_size(chosen, open, devices)
                .filter(|&size| best_size.is_none_or(|best| size < best))
        };
        let mut may_step = !open.is_empty();
        match improving(devices_left.get(), best_size) {
            Some(size) if open.is_empty() => {
                best_size = Some(size);
                for (parts, choice) in best.iter_mut().zip(chosen) {
                    *parts = choice.parts.index();
                }
            }
            Some(_) => {
                if let Some(choice) = choices.get_mut(depth) {
                    choice.budget = devices_left;
                    choice.choose(devices_left);
                    (depth, devices_left) = (depth.wrapping_add(1), choice.devices_left());
                }
                continue;
            }
            // The side only grows from here, which is no use if any number of devices is none.
            None => may_step &= improving(u64::MAX, best_size).is_some(),
        }
        loop {
            let Some(choice) = choices.get_mut(depth.wrapping_sub(1)) else {
                return best_size
                    .map(drop)
                    .ok_or(Error::Overflow(Quantity::Elements));
            };
            if may_step && choice.step() {
                devices_left = choice.devices_left();
                break;
            }
            (depth, may_step) = (depth.wrapping_sub(1), true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_work_is_ample_for_a_million_devices_and_ends_the_search_for_more() {
        let outcome = |devices: u64, work| {
            let mut choices = [10_007u64, 10_009, 10_011, 10_013].map(|len| Choice::new(len, 1));
            search(&mut choices, Wide::new(devices), work, &mut [1; 4])
        };
        assert_eq!(outcome(1_000_000, WORK_LIMIT / 10), Ok(()));
        assert_eq!(outcome(10u64.pow(12), 1 << 16), Err(Error::TooManyMeshes));
    }
}
