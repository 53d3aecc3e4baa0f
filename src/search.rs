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
pub(crate) fn least_limit(mut low: Sum, mut high: Sum, probe: &mut dyn FnMut(Sum) -> Probe) -> Sum {
    while low < high {
        let limit = low + (high - low).shifted_down(1);
        match probe(limit) {
            Probe::Fits(enough) => high = enough.min(limit),
            Probe::Needs(least) => low = least.max(limit + Sum::one()),
        }
    }
    high
}
