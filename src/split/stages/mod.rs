//! Pipeline stages on devices that differ in speed and memory.

mod pipeline;
mod search;
mod time;

pub use pipeline::{Pipeline, PipelineParts};
pub use time::StageTime;

use crate::int::{exact_len, total_of_entries};
use crate::storage::numbered;
use crate::{Argument, Error, Int};

/// Cuts a list of items, such as a network's layers, into one stage for each of several unequal
/// devices, so that the slowest stage is as quick as it can be.
///
/// A stage is an interval of items, and its time is their cost over its device's speed. The devices
/// keep their order. Any of them may be left idle, wherever it stands, if it is too slow or too
/// small to help. The result is exact, and needs no working memory.
///
/// For equal devices with no limit on memory, [`Bottleneck`](super::Bottleneck) is smaller.
///
/// # Example
/// ```
/// use tileplan::split::Stages;
///
/// let (costs, speeds) = ([1u32; 80], [966u32, 619, 78, 780]);
/// let pipeline = Stages::new(&costs, &speeds)?.solve()?;
/// assert!(pipeline.iter().map(|stage| stage.len()).eq([32, 20, 2, 26]));
/// assert_eq!((pipeline.time().numerator(), pipeline.time().denominator()), (1, 30));
///
/// // A layer takes 1 GiB. The first device has room for 24 layers, and the third for none.
/// let (bytes, caps) = ([1u32 << 30; 80], [24u64 << 30, 80 << 30, 512 << 20, 80 << 30]);
/// let capped = Stages::new(&costs, &speeds)?.memory(&bytes, &caps)?.solve()?;
/// assert!(capped.iter().eq([0..24, 24..49, 49..49, 49..80]));
/// assert!(capped.time() > pipeline.time());
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Stages<'a, C, S, B = C, K = B> {
    costs: &'a [C],
    speeds: &'a [S],
    /// This and `caps` are empty if memory is no limit.
    bytes: &'a [B],
    caps: &'a [K],
    total_cost: u64,
}

impl<'a, C: Int, S: Int> Stages<'a, C, S> {
    /// Takes a cost for each item and a speed for each device, in O(items + devices). Only the
    /// ratios of the speeds affect the cuts. [Example](Self#example).
    ///
    /// # Errors
    /// If a cost is negative, the costs add up to more than `u64::MAX`, there is no device, or a
    /// speed is not positive. The error names the item or the device.
    pub fn new(costs: &'a [C], speeds: &'a [S]) -> Result<Self, Error> {
        let total_cost = total_of_entries(costs, Argument::Costs)?;
        let argument = Argument::Speeds;
        if speeds.is_empty() {
            return Err(Error::Empty(argument));
        }
        match numbered(speeds).find(|&(_, &speed)| speed <= S::zero()) {
            Some((position, speed)) if speed.is_zero() => Err(Error::ZeroAt { argument, position }),
            Some((position, _)) => Err(Error::NegativeAt { argument, position }),
            None => Ok(Self {
                costs,
                speeds,
                bytes: &[],
                caps: &[],
                total_cost,
            }),
        }
    }
}

impl<'a, C: Int, S: Int, B: Int, K: Int> Stages<'a, C, S, B, K> {
    /// Gives each item a size in `bytes`, and keeps each device's stage within its entry of `caps`,
    /// in O(items + devices). The caps may have a wider type than the sizes.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// Unless there is one size for each item and one cap for each device. Also if either is
    /// negative, or the sizes add up to more than `u64::MAX`.
    #[doc(alias = "caps")]
    pub fn memory<Bytes: Int, Cap: Int>(
        self,
        bytes: &'a [Bytes],
        caps: &'a [Cap],
    ) -> Result<Stages<'a, C, S, Bytes, Cap>, Error> {
        exact_len(bytes.len(), self.costs.len(), Argument::Bytes)?;
        exact_len(caps.len(), self.speeds.len(), Argument::Caps)?;
        total_of_entries(bytes, Argument::Bytes)?;
        if let Some((position, _)) = numbered(caps).find(|&(_, &cap)| cap < Cap::zero()) {
            let argument = Argument::Caps;
            return Err(Error::NegativeAt { argument, position });
        }
        Ok(Stages {
            costs: self.costs,
            speeds: self.speeds,
            bytes,
            caps,
            total_cost: self.total_cost,
        })
    }

    /// Finds the stages. [Example](Self#example).
    ///
    /// It bisects the time, at one pass over the items and devices for each step. That takes
    /// O(log(total cost × speed)) passes. Only if that product is past 2⁶⁴ can each device add a
    /// few more.
    ///
    /// # Errors
    /// [`Error::OverCaps`] if no cut keeps every device within its cap.
    pub fn solve(&self) -> Result<Pipeline<'a, C, S, B, K>, Error> {
        Ok(Pipeline::new(*self, StageTime::new(self.least_time()?)))
    }
}
