//! Finding the lowest element at fault, among intervals that come in the order of their starts.

use core::ops::ControlFlow;

use super::lists::{IntervalLists, try_batches};
use crate::num::Num;
use crate::{Argument, Error, Int};

/// What is known about some lists of intervals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u32)]
pub(super) enum Verdict {
    /// They are sound by the way that they are computed.
    Proven,
    Sound,
    /// They are out of order, so it takes an arena to check them.
    Unchecked,
    /// They are faulty and out of order, so it takes an arena to name the lowest fault.
    Unnamed,
    OutOfRange,
    Missing,
    Repeated,
}

/// A verdict, and the element that it names, if it names one.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Finding<T: Int> {
    pub(super) verdict: Verdict,
    element: Num<T>,
}

impl<T: Int> Finding<T> {
    #[inline(always)]
    pub(super) fn new(verdict: Verdict) -> Self {
        Self {
            verdict,
            element: Num::zero(),
        }
    }

    /// The error, if it names an element.
    #[inline(always)]
    pub(super) fn named_fault(self, argument: Argument) -> Result<(), Error> {
        let element = self.element.wide();
        match self.verdict {
            Verdict::OutOfRange => Err(Error::ElementOutOfRange { argument, element }),
            Verdict::Missing => Err(Error::MissingElement { argument, element }),
            Verdict::Repeated => Err(Error::RepeatedElement { argument, element }),
            _ => Ok(()),
        }
    }
}

/// Takes intervals that are not empty, in the order of their starts.
pub(super) struct Scan<T: Int> {
    elements: Num<T>,
    allows_gaps: bool,
    last_end: Num<T>,
    finding: Finding<T>,
}

impl<T: Int> Scan<T> {
    /// Only `Argument::Intervals`, a single tile's, may leave elements out.
    #[inline(always)]
    pub(super) fn new(elements: Num<T>, argument: Argument) -> Self {
        Self {
            elements,
            allows_gaps: argument == Argument::Intervals,
            last_end: Num::zero(),
            finding: Finding::new(Verdict::Sound),
        }
    }

    #[inline(always)]
    pub(super) fn take(&mut self, start: Num<T>, end: Num<T>) {
        if start != self.last_end || end > self.elements {
            self.examine(start, end);
        }
        self.last_end = end;
    }

    #[inline(always)]
    pub(super) fn finish(mut self) -> Finding<T> {
        self.examine(self.elements, self.elements);
        self.finding
    }

    /// Faults within the tensor are met in ascending order, and are below any that is out of range.
    #[inline(never)]
    fn examine(&mut self, start: Num<T>, end: Num<T>) {
        let lower = start.min(self.last_end);
        let (verdict, element) = match self.finding.verdict {
            Verdict::Missing | Verdict::Repeated => return,
            _ if lower < self.elements && start < self.last_end => (Verdict::Repeated, lower),
            _ if lower < self.elements && start > self.last_end && !self.allows_gaps => {
                (Verdict::Missing, lower)
            }
            Verdict::Sound if end > self.elements => {
                (Verdict::OutOfRange, start.max(self.elements))
            }
            _ => return,
        };
        self.finding = Finding { verdict, element };
    }
}

/// Scans the lists as they stand. It gives up at an interval that starts below the one before it.
#[inline(never)]
pub(super) fn scan_in_order<T: Int>(
    lists: &dyn IntervalLists<T>,
    elements: Num<T>,
    argument: Argument,
) -> Finding<T> {
    let (mut scan, mut last_start) = (Scan::new(elements, argument), Num::zero());
    let order = try_batches(lists, |_, batch| {
        for interval in batch {
            let (start, end) = interval.ends();
            if start == end {
                continue;
            }
            if start < last_start {
                return ControlFlow::Break(());
            }
            scan.take(start, end);
            last_start = start;
        }
        ControlFlow::Continue(())
    });
    if order.is_break() {
        return Finding::new(Verdict::Unchecked);
    }
    scan.finish()
}
