//! The safe order of loads, waits, computations and stores.

use core::iter::FusedIterator;

use super::loops::Turns;
use super::{Piece, Role, Step, Tiling};
use crate::Int;

/// What a runtime does next. It has to act on every kind, so no kind will be added.
/// [Example](super#example).
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Action<'a, T: Int, const MAX_RANK: usize = 4, const MAX_OPERANDS: usize = 6> {
    /// Start copying the block from its tensor to its slot.
    Load(Piece<'a, T, MAX_RANK, MAX_OPERANDS>),
    /// Start copying the block from its slot to its tensor.
    Store(Piece<'a, T, MAX_RANK, MAX_OPERANDS>),
    /// Wait until the copy of this piece has ended. Waiting for every copy is right too.
    Wait(Piece<'a, T, MAX_RANK, MAX_OPERANDS>),
    /// Compute the step, to its end. Its inputs are in their slots, and its outputs' slots are free.
    Compute(Step<'a, T, MAX_RANK, MAX_OPERANDS>),
}

/// The [actions](Action) that run a [`Tiling`], each in O(operands). [Example](super#example).
///
/// Before each step it starts the copies that the step cannot do without, waits for what the step
/// needs, and only then starts the copies that can run beside it. So copies overlap the computation
/// even on an engine that can only wait for all of them at once.
///
/// An input with `n` slots is loaded `n − 1` blocks ahead. Copies may end in any order. Each gets
/// exactly one [`Wait`](Action::Wait), so none is under way after the last action. No output may
/// share memory with an input that a later step still has to load.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use = "iterators do nothing until they are consumed"]
pub struct Schedule<'a, T: Int, const MAX_RANK: usize = 4, const MAX_OPERANDS: usize = 6> {
    tiling: &'a Tiling<T, MAX_RANK, MAX_OPERANDS>,
    /// The step that is being prepared. One past the last, the stores are drained.
    step: usize,
    phase: Phase,
    operand: usize,
    /// The actions given so far for this operand in this phase.
    given: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Phase {
    StartNeeded,
    Wait,
    StartAhead,
    Done,
}

impl<'a, T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize>
    Schedule<'a, T, MAX_RANK, MAX_OPERANDS>
{
    #[inline]
    pub(super) const fn new(tiling: &'a Tiling<T, MAX_RANK, MAX_OPERANDS>) -> Self {
        Self {
            tiling,
            step: 0,
            phase: if tiling.grid.step_count == 0 {
                Phase::Done
            } else {
                Phase::StartNeeded
            },
            operand: 0,
            given: 0,
        }
    }

    /// The next action of this phase for this operand.
    #[inline]
    fn copy(&self) -> Option<Action<'a, T, MAX_RANK, MAX_OPERANDS>> {
        let tiling = self.tiling;
        let tensor = tiling.nest.tensors.get(self.operand)?;
        let Turns { period, count } = tiling.grid.slots.get(self.operand)?.turns;
        // The operand's moves are numbered, and only a step that begins one has anything to do.
        if !tensor.is_moved() || self.step % period != 0 {
            return None;
        }
        let current = self.step / period;
        let is_input = tensor.role == Some(Role::Input);
        let (first, end) = if is_input {
            loads(self.phase, current, count.get())
        } else {
            stores(
                self.phase,
                current,
                count.get(),
                self.step == tiling.grid.step_count,
            )
        };
        let number = first.saturating_add(self.given);
        if number >= end.min(tiling.grid.step_count / period) {
            return None;
        }
        // A load belongs to the first step on its block, and a store to the last.
        let later = if is_input {
            0
        } else {
            period.get().wrapping_sub(1)
        };
        let index = number.wrapping_mul(period.get()).wrapping_add(later);
        let piece = Piece::new(Step { tiling, index }, self.operand)?;
        Some(match self.phase {
            Phase::Wait => Action::Wait(piece),
            _ if is_input => Action::Load(piece),
            _ => Action::Store(piece),
        })
    }
}

/// The moves of an input to act on as move `current` comes into use. Some may not exist.
#[inline(always)]
fn loads(phase: Phase, current: usize, slots: usize) -> (usize, usize) {
    let (next, ahead) = (current.saturating_add(1), current.saturating_add(slots));
    match phase {
        Phase::StartNeeded if current == 0 || slots == 1 => (current, next),
        Phase::Wait => (current, next),
        Phase::StartAhead if current == 0 => (next, ahead),
        Phase::StartAhead if slots > 1 => (ahead.wrapping_sub(1), ahead),
        _ => (0, 0),
    }
}

/// The moves of an output to act on as move `current` comes into use, or would if there were one.
#[inline(always)]
fn stores(phase: Phase, current: usize, slots: usize, is_drained: bool) -> (usize, usize) {
    let finished = (current.saturating_sub(1), current);
    let in_slot = current.saturating_sub(slots);
    match phase {
        Phase::StartNeeded if slots == 1 || is_drained => finished,
        Phase::Wait if is_drained => (in_slot, current),
        Phase::Wait if current >= slots => (in_slot, in_slot.wrapping_add(1)),
        Phase::StartAhead if slots > 1 => finished,
        _ => (0, 0),
    }
}

impl<'a, T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> Iterator
    for Schedule<'a, T, MAX_RANK, MAX_OPERANDS>
{
    type Item = Action<'a, T, MAX_RANK, MAX_OPERANDS>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.phase != Phase::Done {
            if let Some(action) = self.copy() {
                self.given = self.given.wrapping_add(1);
                return Some(action);
            }
            (self.operand, self.given) = (self.operand.wrapping_add(1), 0);
            if self.operand < MAX_OPERANDS {
                continue;
            }
            self.operand = 0;
            self.phase = match self.phase {
                Phase::StartNeeded => Phase::Wait,
                Phase::Wait if self.step == self.tiling.grid.step_count => Phase::Done,
                Phase::Wait => Phase::StartAhead,
                _ => {
                    let (tiling, index) = (self.tiling, self.step);
                    (self.step, self.phase) = (index.wrapping_add(1), Phase::StartNeeded);
                    return Some(Action::Compute(Step { tiling, index }));
                }
            };
        }
        None
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_OPERANDS: usize> FusedIterator
    for Schedule<'_, T, MAX_RANK, MAX_OPERANDS>
{
}
