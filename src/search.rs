//! Bisection for the least limit that a test accepts.

use crate::num::Sum;

/// What a test learned about one limit. Its figure lets the search skip ahead.
pub(crate) enum Probe {
    /// The limit is enough, and so is this one, which is no higher.
    Fits(Sum),
    /// The limit is too low, and so is every one below this.
    Needs(Sum),
}

/// The least accepted limit in `low..=high`, where `high` is known to be accepted.
///
/// It ends within 64 probes even if their answers contradict each other.
pub(crate) fn least_limit(low: Sum, high: Sum, probe: &mut dyn FnMut(Sum) -> Probe) -> Sum {
    search(low, high, false, probe)
}

/// [`least_limit`] for an answer far below `high`: no probe is above twice what is known to be
/// needed. It takes at most twice as many.
pub(crate) fn least_limit_from_below(
    low: Sum,
    high: Sum,
    probe: &mut dyn FnMut(Sum) -> Probe,
) -> Sum {
    search(low, high, true, probe)
}

fn search(
    mut low: Sum,
    mut high: Sum,
    from_below: bool,
    probe: &mut dyn FnMut(Sum) -> Probe,
) -> Sum {
    while low < high {
        let half = (high - low).shifted_down(1);
        let limit = low + if from_below { half.min(low) } else { half };
        match probe(limit) {
            Probe::Fits(enough) => high = enough.min(limit),
            Probe::Needs(least) => low = least.max(limit + Sum::one()),
        }
    }
    high
}
