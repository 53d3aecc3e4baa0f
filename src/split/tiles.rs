use super::{ClosedForm, Grains, Spread, Stretch, nonzero, split};
use crate::error::attempt;
use crate::int::non_negative;
use crate::num::Wide;
use crate::{Argument, Error, Int, Interval, Quantity};

/// A machine of equal devices, each with the same number of *tiles*, or processors. The tiles are
/// numbered device by device.
///
/// # Example
/// ```
/// use tileplan::split::Topology;
///
/// let machine = Topology::new(4, 1472)?;
/// assert_eq!(machine, Topology::from_tiles(5888, 1472)?);
/// assert_eq!((machine.devices(), machine.tiles_per_device(), machine.tiles()), (4, 1472, 5888));
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Topology {
    devices: usize,
    tiles_per_device: usize,
}

/// Every method takes constant time, and is in the [example](Self#example).
impl Topology {
    /// A machine of `devices` devices.
    ///
    /// # Errors
    /// If either count is 0, or their product does not fit `usize`.
    #[inline]
    pub const fn new(devices: usize, tiles_per_device: usize) -> Result<Self, Error> {
        attempt!(nonzero(devices as u64, Argument::Devices));
        attempt!(nonzero(tiles_per_device as u64, Argument::TilesPerDevice));
        if devices.checked_mul(tiles_per_device).is_none() {
            return Err(Error::Overflow(Quantity::Tiles));
        }
        Ok(Self {
            devices,
            tiles_per_device,
        })
    }

    /// A machine of `tiles` tiles in all.
    ///
    /// # Errors
    /// If either count is 0, or `tiles` is not a whole number of devices.
    #[inline]
    pub const fn from_tiles(tiles: usize, tiles_per_device: usize) -> Result<Self, Error> {
        attempt!(nonzero(tiles as u64, Argument::Tiles));
        match (
            tiles.checked_div(tiles_per_device),
            tiles.checked_rem(tiles_per_device),
        ) {
            (Some(devices), Some(0)) => Ok(Self {
                devices,
                tiles_per_device,
            }),
            (Some(_), _) => Err(Error::PartialDevice),
            (None, _) => Err(Error::Zero(Argument::TilesPerDevice)),
        }
    }

    /// The number of devices.
    #[inline]
    #[must_use]
    pub const fn devices(&self) -> usize {
        self.devices
    }

    /// The number of tiles on each device.
    #[inline]
    #[must_use]
    pub const fn tiles_per_device(&self) -> usize {
        self.tiles_per_device
    }

    /// The number of tiles on all devices together.
    #[inline]
    #[must_use]
    pub const fn tiles(&self) -> usize {
        self.devices.wrapping_mul(self.tiles_per_device)
    }
}

/// A [`Split`](super::Split) of channels over devices and then over their tiles, in whole groups.
///
/// Its items are called channels, and its parts are the tiles of a [`Topology`]. A *group* is a
/// number of channels that should stay on one tile.
///
/// If `group` divides `channels`, devices take `⌈groups / devices⌉` groups in turn until none are
/// left, and each device's tiles share its groups in the same way. If it does not, the group
/// becomes 1 and the split is [`Spread`] over all the tiles. Either way, no tile has more channels
/// than tile 0.
///
/// # Example
/// ```
/// use tileplan::prelude::*;
/// use tileplan::split::{Tiles, Topology};
///
/// let machine = Topology::new(2, 4)?;
/// let split = Tiles::new(80u32, machine)?.group(8)?;
/// assert!(split.iter().map(|tile| tile.len()).eq([16, 16, 8, 0, 16, 16, 8, 0]));
/// assert_eq!([split.device(1), split.device(2)], [Some((40..80).into()), None]);
/// assert_eq!((split.group_used(), split.topology()), (8, machine));
///
/// assert_eq!(Tiles::new(81u32, machine)?.group(8)?.group_used(), 1);
/// # Ok::<(), tileplan::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Tiles<T> {
    topology: Topology,
    rule: Rule<T>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Rule<T> {
    Grouped(Grouped<T>),
    Ungrouped(Spread<T>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Grouped<T> {
    group: Wide<T>,
    devices: Grains<T>,
    tiles_of_full_device: Grains<T>,
    tiles_of_last_busy_device: Grains<T>,
}

impl<T: Int> Grouped<T> {
    /// The device's first channel, and the cut of its channels over its tiles.
    #[inline]
    const fn device(&self, device: usize) -> (Wide<T>, Grains<T>) {
        let (start, end) = self.devices.bounds(device);
        let tiles = if end.below(self.devices.items) {
            self.tiles_of_full_device
        } else if start.below(end) {
            self.tiles_of_last_busy_device
        } else {
            Grains::new(Wide::ZERO, Wide::ONE)
        };
        (start, tiles)
    }
}

impl<T: Int> Tiles<T> {
    /// Splits `channels` in groups of 1, in constant time. [Example](Self#example).
    ///
    /// # Errors
    /// If `channels` is negative.
    #[inline]
    pub fn new(channels: T, topology: Topology) -> Result<Self, Error> {
        Self::from_wide(non_negative(channels, Argument::Channels)?, topology, 1)
    }

    /// Keeps each `group` of channels on one tile if it divides them, in constant time.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// If `group` is not positive.
    #[inline]
    pub fn group(self, group: T) -> Result<Self, Error> {
        Self::from_wide(
            self.item_total().get(),
            self.topology,
            non_negative(group, Argument::Group)?,
        )
    }

    /// The group asked for, or 1 if that does not divide the channels, in constant time.
    /// [Example](Self#example).
    #[inline]
    #[must_use]
    pub fn group_used(&self) -> T {
        match &self.rule {
            Rule::Grouped(grouped) => grouped.group.value(),
            Rule::Ungrouped(_) => T::one(),
        }
    }

    /// The channels of all the tiles of `device`, or `None` past the last device, in constant time.
    /// [Example](Self#example).
    #[must_use]
    pub fn device(&self, device: usize) -> Option<Interval<T>> {
        let Topology {
            devices,
            tiles_per_device,
        } = self.topology;
        (device < devices).then(|| {
            let first_tile = device.wrapping_mul(tiles_per_device);
            let last_tile = first_tile.wrapping_add(tiles_per_device).wrapping_sub(1);
            Interval::new(
                self.bounds(first_tile).0.value(),
                self.bounds(last_tile).1.value(),
            )
        })
    }

    /// The machine, in constant time. [Example](Self#example).
    #[inline]
    pub const fn topology(&self) -> Topology {
        self.topology
    }

    #[inline]
    pub(crate) const fn from_wide(
        channels: u64,
        topology: Topology,
        group: u64,
    ) -> Result<Self, Error> {
        attempt!(nonzero(group, Argument::Group));
        let (items, group) = (Wide::<T>::new(channels), Wide::new(group));
        let rule = if items.div_rem(group).1.get() == 0 {
            let devices = Grains::in_turn(items, group, topology.devices);
            let last_start = devices.start(devices.count.minus(Wide::ONE));
            Rule::Grouped(Grouped {
                group,
                devices,
                tiles_of_full_device: Grains::in_turn(
                    devices.size,
                    group,
                    topology.tiles_per_device,
                ),
                tiles_of_last_busy_device: Grains::in_turn(
                    items.minus(last_start),
                    group,
                    topology.tiles_per_device,
                ),
            })
        } else {
            Rule::Ungrouped(Spread {
                items,
                parts: topology.tiles(),
            })
        };
        Ok(Self { topology, rule })
    }

    pub(crate) const fn bounds(&self, tile: usize) -> (Wide<T>, Wide<T>) {
        match &self.rule {
            Rule::Grouped(grouped) => {
                let (device, tile) =
                    Wide::<T>::count(tile).div_rem(Wide::count(self.topology.tiles_per_device));
                let (first, tiles) = grouped.device(device.index());
                let (start, end) = tiles.bounds(tile.index());
                (first.plus(start), first.plus(end))
            }
            Rule::Ungrouped(spread) => spread.bounds(tile),
        }
    }
}

impl<T: Int> ClosedForm<T> for Tiles<T> {
    #[inline]
    fn item_total(&self) -> Wide<T> {
        match &self.rule {
            Rule::Grouped(grouped) => grouped.devices.items,
            Rule::Ungrouped(spread) => spread.items,
        }
    }

    #[inline]
    fn part_bounds(&self, part: usize) -> (Wide<T>, Wide<T>) {
        self.bounds(part)
    }

    fn part_holding(&self, item: Wide<T>) -> usize {
        match &self.rule {
            Rule::Grouped(grouped) => {
                let (device, channel) = item.div_rem(grouped.devices.size);
                let (_, tiles) = grouped.device(device.index());
                device
                    .times(Wide::count(self.topology.tiles_per_device))
                    .plus(channel.over(tiles.size))
                    .index()
            }
            Rule::Ungrouped(spread) => spread.part_holding(item),
        }
    }

    #[inline]
    fn stretch(&self, number: usize) -> Stretch<T> {
        match &self.rule {
            Rule::Grouped(grouped) => {
                let (first, tiles) = grouped.device(number);
                Stretch::even(
                    first,
                    first.plus(tiles.items),
                    tiles.size,
                    tiles.count.index(),
                    self.topology.tiles_per_device,
                )
            }
            Rule::Ungrouped(spread) => spread.stretch(number),
        }
    }
}

split!(Tiles, |split| split.topology.tiles());
