//! The caller's say in how long a planner goes on.

use core::ops::ControlFlow;

use super::bytes::highest;
use super::items::Problem;
use crate::num::Sum;

const WORK_BETWEEN_REPORTS: u64 = 1 << 20;

/// How far a planner has come. [Example](super::Placement::solve_with).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Progress {
    /// The effort that the search has spent so far. It is 0 during first fit.
    pub effort: u64,
    /// The best peak so far, or `u64::MAX` if that is higher or there is no placement yet.
    pub peak: u64,
    /// A peak that no placement can beat.
    pub lower_bound: u64,
}

pub(super) type Report<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// Only this knows the caller's effort, so a greater one goes the same way and then further.
pub(super) struct Budget<'a> {
    effort: Sum,
    spent: Sum,
    /// The work since the last report. First fit's counts here, though it is not effort.
    unreported: Sum,
    report: Report<'a>,
    is_stopped: bool,
    peak: Sum,
    lower_bound: Sum,
}

impl<'a> Budget<'a> {
    pub(super) fn new(effort: u64, report: Report<'a>) -> Self {
        Self {
            effort: Sum::new(effort),
            spent: Sum::zero(),
            unreported: Sum::zero(),
            report,
            is_stopped: false,
            peak: highest(),
            lower_bound: Sum::zero(),
        }
    }

    /// Takes the figures for the reports to come.
    pub(super) fn note(&mut self, problem: &Problem<'_>) {
        (self.peak, self.lower_bound) = (problem.peak.unwrap_or(highest()), problem.lower_bound);
    }

    /// Counts work that is not effort, and reports if that is due.
    pub(super) fn count(&mut self, work: Sum) {
        self.unreported += work;
        if self.unreported >= Sum::new(WORK_BETWEEN_REPORTS) && !self.is_stopped {
            self.unreported = Sum::zero();
            let progress = Progress {
                effort: self.spent.wide(),
                peak: self.peak.wide(),
                lower_bound: self.lower_bound.wide(),
            };
            self.is_stopped = (self.report)(progress).is_break();
        }
    }

    pub(super) fn spend(&mut self, effort: Sum) {
        self.spent += effort;
        self.count(effort);
    }

    /// Whether a report has asked for an end.
    pub(super) fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    pub(super) fn effort_left(&self) -> Sum {
        if self.is_stopped {
            return Sum::zero();
        }
        self.effort.saturating_sub(self.spent)
    }

    pub(super) fn is_spent(&self) -> bool {
        self.effort_left().is_zero()
    }
}
