//! Nested loops that step through two tensors at once, which is how any shape and any broadcast
//! reach a kernel. The compiler merges axes, so there are seldom more than two loops.

use crate::program::format::{LIMIT, Le32, product};

/// One loop: its length, and how far each turn moves in each tensor.
#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub len: usize,
    pub strides: [usize; 2],
}

impl Loop {
    #[cfg_attr(target_os = "none", inline(never))]
    fn decode(&[len, first, second]: &[Le32; 3]) -> Self {
        let number = |word| u32::from_le_bytes(word) as usize;
        Self {
            len: number(len),
            strides: [number(first), number(second)],
        }
    }

    /// The offsets `turns` turns after `start`.
    #[inline(always)]
    pub(super) const fn advance(&self, [first, second]: [usize; 2], turns: usize) -> [usize; 2] {
        let [by_first, by_second] = self.strides;
        [
            first.wrapping_add(turns.wrapping_mul(by_first)),
            second.wrapping_add(turns.wrapping_mul(by_second)),
        ]
    }
}

/// A *run* is one pass of the innermost loop.
#[derive(Clone, Copy)]
pub(super) struct Loops<'a> {
    outer: &'a [[Le32; 3]],
    pub inner: Loop,
    pub runs: usize,
}

impl<'a> Loops<'a> {
    const MOST: usize = 32;

    /// Reads a count and that many loops, the outermost first, and gives the words after them.
    pub(super) fn split(words: &'a [Le32]) -> Option<(Self, &'a [Le32])> {
        let (&count, rest) = words.split_first()?;
        let count = Some(u32::from_le_bytes(count) as usize).filter(|&n| n <= Self::MOST)?;
        let (loops, rest) = rest.split_at_checked(count.wrapping_mul(3))?;
        let (inner, outer) = loops.as_chunks().0.split_last()?;
        let times = |runs: usize, one| runs.wrapping_mul(Loop::decode(one).len);
        let (inner, runs) = (Loop::decode(inner), outer.iter().fold(1, times));
        Some((Self { outer, inner, runs }, rest))
    }

    /// The turns in all, and the greatest offset in each tensor. None is above [`LIMIT`], and the
    /// turns are that many if a loop is empty.
    pub(super) fn extent(&self) -> (usize, [usize; 2]) {
        let (mut turns, mut reach) = (1, [0usize; 2]);
        for one in self.outer.iter().map(Loop::decode).chain([self.inner]) {
            turns = product(&[turns, if one.len == 0 { LIMIT } else { one.len }]);
            for (reach, stride) in reach.iter_mut().zip(one.strides) {
                let further = product(&[one.len.wrapping_sub(1), stride]);
                *reach = reach.wrapping_add(further).min(LIMIT);
            }
        }
        (turns, reach)
    }

    /// The offsets at which a run starts.
    #[inline]
    pub(super) fn start(&self, mut run: usize) -> [usize; 2] {
        let mut offsets = [0; 2];
        for one in self.outer.iter().rev().map(Loop::decode) {
            // Small chips divide slowly, and the outermost loop never needs it.
            let carry = if run < one.len {
                0
            } else {
                run.checked_div(one.len).unwrap_or(0)
            };
            offsets = one.advance(offsets, run.wrapping_sub(carry.wrapping_mul(one.len)));
            run = carry;
        }
        offsets
    }
}
