use core::hint::black_box;

use tileplan::prelude::*;
use tileplan::split::{Balanced, Bottleneck, Deal, Proportional, Spread, Tiles, Topology, Workers};
use tileplan::{Error, Int, Interval, const_table};

use crate::sweep::{STEPS, Sweep};
use crate::tour::Tour;

/// At 23 KiB it could not be in the micro:bit's RAM.
static CHANNELS_BY_TILE: [Interval<u16>; 4 * 1472] =
    const_table!(u16, Tiles::new(60_000, Topology::new(4, 1472)).group(8));

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let items = black_box(80u32);
    let weights = black_box(&[5u32, 1, 1, 3, 4, 1]);
    tour.intervals("Balanced", Balanced::new(items, 4)?.grain(16)?)?;
    tour.intervals("Spread", Spread::new(items, 7)?)?;
    tour.plan("Workers", Workers::new(items, 3)?.inner_size(288)?)?;
    tour.intervals("Tiles", Tiles::new(items, Topology::new(2, 4)?)?.group(8)?)?;
    tour.intervals("Deal", Deal::new(items, 6)?.grain(4)?.min_per_part(18)?)?;
    tour.intervals("Proportional", Proportional::new(items, weights)?)?;
    tour.intervals("Bottleneck", Bottleneck::new(weights, 3)?)?;
    let totals = black_box(&[0u32, 5, 6, 7, 10, 14, 15]);
    tour.intervals(
        "Bottleneck from totals",
        Bottleneck::from_totals(totals, 4)?,
    )?;
    table_in_flash(tour)
}

fn table_in_flash(tour: &mut Tour) -> Result<(), Error> {
    let table = black_box(&CHANNELS_BY_TILE);
    let split = Tiles::new(black_box(60_000), Topology::new(4, 1472)?)?.group(8)?;
    assert!(split.iter().eq(table.iter().copied()));
    tour.digest.add_all(table);
    tour.list("const_table!, first tiles", &table[..2]);
    Ok(())
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.case("Balanced", balanced);
    sweep.case("Spread", spread);
    sweep.case("Workers", workers);
    sweep.case("Tiles", tiles);
    sweep.case("Deal", deal);
    sweep.case("Proportional", proportional);
    sweep.case("Bottleneck", bottleneck);
}

fn balanced<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let split = Balanced::new(sweep.number(), sweep.count())?;
    sweep.split(split);
    let split = split.grain(sweep.number())?;
    sweep.split(split);
    Ok(())
}

fn spread<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let split = Spread::new(sweep.number(), sweep.count())?;
    sweep.split(split);
    Ok(())
}

fn workers<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let split = Workers::new(sweep.number(), sweep.count())?;
    sweep.split(split);
    let split = split.inner_size(sweep.number())?;
    sweep.plan(split);
    Ok(())
}

fn tiles<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let devices = 1 + sweep.below(4);
    let topology = Topology::new(devices, sweep.count() / devices)?;
    // Other numbers of channels ignore the group.
    let group = sweep.number().max(T::one());
    let channels = sweep.number();
    for channels in [channels, channels / group * group] {
        sweep.split(Tiles::new(channels, topology)?.group(group)?);
    }
    Ok(())
}

fn deal<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let split = Deal::new(sweep.number(), sweep.count())?;
    sweep.split(split);
    let split = split.grain(sweep.number())?.min_per_part(sweep.number())?;
    sweep.split(split);
    Ok(())
}

fn proportional<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let shares = sweep.weights();
    let split = Proportional::new(sweep.number(), &shares)?;
    sweep.plan(split);
    let split = split.grain(sweep.number())?;
    sweep.plan(split);
    Ok(())
}

fn bottleneck<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let weights = sweep.weights();
    let split = Bottleneck::new(&weights, 1 + sweep.below(STEPS))?;
    sweep.digest.add(split.heaviest());
    sweep.plan::<Interval<T>>(split);
    Ok(())
}
