//! For each cut, the trade-offs between bytes kept and cost saved that no other beats on both.

use core::mem;

use crate::Word;
use crate::num::Sum;
use crate::storage::{between, numbered, read, take, write};

/// The bytes kept, the cost saved, and the state at the cut before.
type State = [Word; 5];

#[inline]
fn kept([low, high, ..]: State) -> Sum {
    Sum::load([low, high])
}

#[inline]
fn saved([_, _, low, high, _]: State) -> Sum {
    Sum::load([low, high])
}

pub(super) const fn arena_len(steps: usize, bound: usize) -> usize {
    let states = steps.saturating_mul(bound).saturating_mul(5);
    states
        .saturating_add(steps)
        .saturating_add(bound.saturating_mul(4))
}

pub(super) struct Frontiers<'a> {
    /// The states of cut 0, then of cut 1, and so on. Within a cut both figures rise.
    states: &'a mut [State],
    ends: &'a mut [Word],
    /// The states that the next cut will extend, and room to merge more into them.
    gathered: &'a mut [Word],
    merged: &'a mut [Word],
    gathered_len: usize,
    bound: usize,
    is_complete: bool,
}

impl<'a> Frontiers<'a> {
    /// Cut 0 has one state, with nothing kept and nothing saved.
    pub(super) fn new(mut words: &'a mut [Word], steps: usize, bound: usize) -> Self {
        let ends = take(&mut words, steps);
        let gathered = take(&mut words, bound.wrapping_mul(2));
        let merged = take(&mut words, bound.wrapping_mul(2));
        let (states, _) = words.as_chunks_mut();
        write(states, 0, State::default());
        write(ends, 0, Word::at(1));
        Self {
            states,
            ends,
            gathered,
            merged,
            gathered_len: 0,
            bound,
            is_complete: true,
        }
    }

    /// Whether no trade-off has been forgotten.
    pub(super) fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The first state of `cut`, and the end of those that keep less than `limit`.
    fn below(&self, cut: usize, limit: Sum) -> (usize, usize) {
        let first = self.first_state(cut);
        let states = between(self.states, first, read(self.ends, cut).index());
        (
            first,
            first.wrapping_add(states.partition_point(|&state| kept(state) < limit)),
        )
    }

    fn first_state(&self, cut: usize) -> usize {
        crate::storage::read_or_default(self.ends, cut.wrapping_sub(1)).index()
    }

    /// The state of `cut` that saves most while keeping less than `limit`, and what it saves.
    pub(super) fn best_below(&self, cut: usize, limit: Sum) -> Option<(usize, Sum)> {
        let (first, end) = self.below(cut, limit);
        (first..end)
            .next_back()
            .map(|state| (state, saved(read(self.states, state))))
    }

    /// The parent of `state`, if that belongs to `cut` and not to an earlier one.
    pub(super) fn parent_if_at(&self, cut: usize, state: usize) -> Option<usize> {
        let [.., parent] = read(self.states, state);
        (state >= self.first_state(cut)).then_some(parent.index())
    }

    /// Offers the next cut those states of `cut` that keep less than `limit`.
    pub(super) fn gather(&mut self, cut: usize, limit: Sum) {
        let (mut next, end) = self.below(cut, limit);
        if next == end {
            return;
        }
        let mut earlier = between(self.gathered, 0, self.gathered_len);
        let (mut len, mut most_saved) = (0usize, None);
        loop {
            let offered = (next < end).then(|| read(self.states, next));
            let held = earlier
                .first()
                .map(|state| read(self.states, state.index()));
            let (position, state) = match (offered, held) {
                (Some(offered), held) if held.is_none_or(|held| comes_first(offered, held)) => {
                    next = next.wrapping_add(1);
                    (Word::at(next.wrapping_sub(1)), offered)
                }
                (_, Some(held)) => (earlier.split_off_first().copied().unwrap_or_default(), held),
                _ => break,
            };
            if Some(saved(state)) > most_saved {
                most_saved = Some(saved(state));
                write(self.merged, len, position);
                len = len.wrapping_add(1);
            }
        }
        mem::swap(&mut self.gathered, &mut self.merged);
        self.gathered_len = len;
        self.thin();
    }

    /// Drops the gathered states that add least to the frontier, down to the bound.
    ///
    /// A state's worth is the area that it alone dominates, as a logarithm. The two ends stay
    /// longest. Any choice leaves a plan that fits, since every gathered state can finish the
    /// chain.
    fn thin(&mut self) {
        const LAST: u32 = 2 * u64::BITS + 1;
        let Some(surplus @ 1..) = self.gathered_len.checked_sub(self.bound) else {
            return;
        };
        let gathered = between(self.gathered, 0, self.gathered_len);
        let state = |position: usize| {
            gathered
                .get(position)
                .map(|state| read(self.states, state.index()))
        };
        let bits = |difference: Sum| u64::BITS.wrapping_sub(difference.wide().leading_zeros());
        let worths = self.merged.get_mut(..gathered.len()).unwrap_or_default();
        for (position, worth) in numbered(worths.iter_mut()) {
            *worth = Word(
                match (
                    state(position.wrapping_sub(1)),
                    state(position),
                    state(position.wrapping_add(1)),
                ) {
                    (Some(before), Some(own), Some(after)) => {
                        bits(saved(own) - saved(before)).wrapping_add(bits(kept(after) - kept(own)))
                    }
                    (Some(_), ..) => LAST,
                    (None, ..) => LAST + 1,
                },
            );
        }

        // The cutoff is the greatest worth with fewer than `surplus` states below it.
        let (mut cutoff, mut ties) = (0u32, surplus);
        for bit in (0..8).rev() {
            let trial = cutoff | 1 << bit;
            let below = worths.iter().fold(0usize, |below, worth| {
                below.wrapping_add((worth.0 < trial).into())
            });
            if let Some(left @ 1..) = surplus.checked_sub(below) {
                (cutoff, ties) = (trial, left);
            }
        }
        let mut len = 0usize;
        for (position, &Word(worth)) in numbered(worths.iter()) {
            if worth == cutoff && ties > 0 {
                ties = ties.wrapping_sub(1);
            } else if worth >= cutoff {
                write(self.gathered, len, read(self.gathered, position));
                len = len.wrapping_add(1);
            }
        }
        (self.gathered_len, self.is_complete) = (len, false);
    }

    /// Makes the gathered states those of `cut`, which keeps a step of these `bytes` and `cost`.
    pub(super) fn close(&mut self, cut: usize, bytes: Sum, cost: Sum) {
        let mut end = self.first_state(cut);
        for &parent in between(self.gathered, 0, mem::take(&mut self.gathered_len)) {
            let state = read(self.states, parent.index());
            let ([kept_low, kept_high], [saved_low, saved_high]) =
                ((kept(state) + bytes).cell(), (saved(state) + cost).cell());
            write(
                self.states,
                end,
                [kept_low, kept_high, saved_low, saved_high, parent],
            );
            end = end.wrapping_add(1);
        }
        write(self.ends, cut, Word::at(end));
    }
}

#[inline]
fn comes_first(state: State, other: State) -> bool {
    (kept(state), saved(other)) < (kept(other), saved(state))
}
