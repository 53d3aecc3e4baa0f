use core::ops::Range;

use super::Read;

/// A step's memory, split so that safe code can write its output while it reads its inputs.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Buffers<'a> {
    /// The rows that the step writes.
    pub output: &'a mut [u8],
    /// The kernel's scratch.
    pub scratch: &'a mut [u8],
    /// The rest of the memory.
    pub inputs: Readable<'a>,
}

/// Splits off `range`, and gives what lies below it, the range, and what lies above it.
fn cut(memory: &mut [u8], range: Range<usize>) -> [&mut [u8]; 3] {
    let (below, rest) = memory.split_at_mut_checked(range.start).unwrap_or_default();
    let (inside, above) = rest.split_at_mut_checked(range.len()).unwrap_or_default();
    [below, inside, above]
}

impl<'a> Buffers<'a> {
    /// The two ranges lie within the memory, and do not overlap.
    pub(super) fn new(memory: &'a mut [u8], output: Range<usize>, scratch: Range<usize>) -> Self {
        // An empty range may lie inside a row, which it must not cut in two.
        let settle = |range: Range<usize>| if range.is_empty() { 0..0 } else { range };
        let (output, scratch) = (settle(output), settle(scratch));
        let output_is_low = output.end <= scratch.start;
        let (low, high) = if output_is_low {
            (output, scratch)
        } else {
            (scratch, output)
        };
        let starts = [low.end, high.end];
        let [rest, upper, top] = cut(memory, high);
        let [bottom, lower, middle] = cut(rest, low);
        let (output, scratch) = if output_is_low {
            (lower, upper)
        } else {
            (upper, lower)
        };
        let parts = [&*bottom, &*middle, &*top];
        let inputs = Readable { parts, starts };
        Self {
            output,
            scratch,
            inputs,
        }
    }
}

/// The memory around a step's output and scratch. Each accessor takes constant time.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Readable<'a> {
    parts: [&'a [u8]; 3],
    /// The offsets of the second and third parts.
    starts: [usize; 2],
}

impl<'a> Readable<'a> {
    /// The bytes at these offsets, unless the step writes some of them.
    #[must_use]
    pub fn get(&self, range: Range<usize>) -> Option<&'a [u8]> {
        let ([bottom, middle, top], [second, third]) = (self.parts, self.starts);
        let (part, start) = match range.start {
            at if at >= third => (top, third),
            at if at >= second => (middle, second),
            _ => (bottom, 0),
        };
        part.get(range.start.wrapping_sub(start)..range.end.wrapping_sub(start))
    }

    /// A row of an input, by its number in the tensor, or `None` if it is not one of [`Read::rows`].
    /// So a row in the padding, even one whose number has wrapped below 0, gives `None`.
    #[must_use]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn row(&self, read: &Read<'a>, row: usize) -> Option<&'a [u8]> {
        let present = read.rows().contains(&row);
        present.then(|| self.find(read, row, 1))?
    }

    /// All the rows of a read, if they are a constant's or lie [together](Read::together).
    #[must_use]
    pub fn rows(&self, read: &Read<'a>) -> Option<&'a [u8]> {
        let rows = read.rows();
        let together = read.is_constant() || read.together().is_some();
        match rows.len() {
            0 => Some(&[]),
            len => together.then(|| self.find(read, rows.start, len))?,
        }
    }

    fn find(&self, read: &Read<'a>, first: usize, rows: usize) -> Option<&'a [u8]> {
        let place = read.place(first, rows);
        if read.is_constant() {
            read.operand().0.program().as_flattened().get(place)
        } else {
            self.get(place)
        }
    }
}
