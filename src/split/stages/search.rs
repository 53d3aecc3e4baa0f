//! The search for the least time. A device that takes all that it can never leaves the later ones
//! worse off, so filling the devices in turn decides whether a time is enough.

use super::Stages;
use super::time::Ratio;
use crate::storage::{between_or_empty, numbered, read};
use crate::{Error, Int};

/// Items are first taken this many at a time, since a sum with no test in it vectorises.
const BATCH: usize = 32;

/// The items that a device has taken so far.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub(super) end: usize,
    cost: u64,
    bytes: u64,
    /// Its cost with the next item, if only time keeps that out.
    refused_cost: Option<u64>,
}

/// What filling every device within one time showed.
struct Pass {
    /// The first item that no device took.
    end: usize,
    slowest: Ratio,
    /// The least time at which some device would take more.
    next_change: Ratio,
}

impl<C: Int, S: Int, B: Int, K: Int> Stages<'_, C, S, B, K> {
    pub(super) fn least_time(&self) -> Result<Ratio, Error> {
        let unhurried = self.pass(Ratio::MAX);
        if unhurried.end < self.costs.len() {
            return Err(Error::OverCaps {
                item: unhurried.end,
            });
        }
        let mut speeds = self.speeds.iter().map(|speed| speed.into_wide());
        let perfectly_shared = speeds
            .try_fold(0, u64::checked_add)
            .map_or(Ratio::ZERO, |speed| Ratio::new(self.total_cost, speed));

        let (mut low, mut high) = (perfectly_shared, unhurried.slowest);
        while low.below(high) {
            let pass = self.pass(low.towards(high));
            if pass.end == self.costs.len() {
                high = pass.slowest;
            } else {
                low = pass.next_change;
            }
        }
        Ok(high)
    }

    #[inline(never)]
    fn pass(&self, time: Ratio) -> Pass {
        let mut pass = Pass {
            end: 0,
            slowest: Ratio::ZERO,
            next_change: Ratio::MAX,
        };
        for (device, speed) in numbered(self.speeds) {
            let (stage, speed) = (self.fill(device, pass.end, time), speed.into_wide());
            pass.end = stage.end;
            pass.slowest = pass.slowest.max(Ratio::new(stage.cost, speed));
            if let Some(cost) = stage.refused_cost {
                pass.next_change = pass.next_change.min(Ratio::new(cost, speed));
            }
        }
        pass
    }

    /// The most items from `start` that `device` can hold, and get through in `time`.
    #[inline(never)]
    pub(super) fn fill(&self, device: usize, start: usize, time: Ratio) -> Stage {
        let most_cost = time.cost_at(read(self.speeds, device).into_wide());
        let cap = self
            .caps
            .get(device)
            .map_or(u64::MAX, |cap| cap.into_wide());
        let empty = Stage {
            end: start,
            cost: 0,
            bytes: 0,
            refused_cost: None,
        };
        let nearly_full = self.extend::<BATCH>(empty, most_cost, cap);
        self.extend::<1>(nearly_full, most_cost, cap)
    }

    /// Adds `STEP` items at a time for as long as they fit.
    #[inline]
    fn extend<const STEP: usize>(&self, mut stage: Stage, most_cost: u64, cap: u64) -> Stage {
        stage.refused_cost = None;
        while let Some(more_cost) = sum_from::<STEP>(self.costs, stage.end) {
            let more_bytes = sum_from::<STEP>(self.bytes, stage.end).unwrap_or(0);
            let cost = stage.cost.wrapping_add(more_cost);
            let bytes = stage.bytes.wrapping_add(more_bytes);
            if bytes > cap || cost > most_cost {
                stage.refused_cost = (bytes <= cap).then_some(cost);
                break;
            }
            (stage.end, stage.cost, stage.bytes) = (stage.end.wrapping_add(STEP), cost, bytes);
        }
        stage
    }
}

/// The sum of `LEN` values from `start`, if there are that many.
#[inline]
fn sum_from<const LEN: usize>(values: &[impl Int], start: usize) -> Option<u64> {
    let values = between_or_empty(values, start, values.len()).first_chunk::<LEN>()?;
    let values = values.iter().map(|value| value.into_wide());
    Some(values.fold(0, u64::wrapping_add))
}
