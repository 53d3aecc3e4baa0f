use core::hint::black_box;

use tileplan::prelude::*;
use tileplan::split::{
    Balanced, Bottleneck, Chunk, Cyclic, Deal, Pack, Proportional, Spread, Stages, Tiles, Topology,
    Workers,
};
use tileplan::{Error, Int, Interval, Word, const_table};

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
    tour.intervals("Chunk", Chunk::new(items, 3)?.grain(4)?)?;
    tour.intervals(
        "Chunk from a size",
        Chunk::from_max_size(items, 30)?.grain(8)?,
    )?;
    for part in Cyclic::new(items, 2)?.grain(24)?.first_part(1) {
        tour.intervals("Cyclic", part.intervals()?)?;
    }
    let carried = Proportional::new(items, weights)?.after(&[9u32, 0, 20, 0, 7, 1])?;
    tour.intervals("Proportional after others", carried)?;
    let stages = Stages::new(weights, &[3u32, 1, 2])?.memory(weights, &[6, 9, 9])?;
    tour.intervals("Stages", stages.solve()?)?;
    let arena = &mut [Word::ZERO; Pack::arena_bound(6, 3)][..];
    tour.plan("Pack", Pack::new(weights, 3)?.max_items(2)?.solve(arena)?)?;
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
    sweep.case("Chunk", chunk);
    sweep.case("Cyclic", cyclic);
    sweep.rounds(100, "Carried", carried);
    sweep.rounds(200, "Stages", stages);
    sweep.case("Pack", pack);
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

fn chunk<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let (items, grain) = (sweep.number(), sweep.number());
    let split = Chunk::new(items, sweep.count())?.grain(grain)?;
    sweep.split(split);
    // No smaller, so that the number of parts fits every target's `usize`.
    if let Some(first) = split.get(0).filter(|first| first.len() >= grain) {
        sweep.split(Chunk::from_max_size(items, first.len())?.grain(grain)?);
    }
    Ok(())
}

fn cyclic<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let split = Cyclic::new(sweep.number(), sweep.count())?;
    let split = split.grain(sweep.number())?.first_part(sweep.count());
    let last_item = split.items().saturating_sub(T::one());
    for item in [sweep.number(), last_item] {
        let (owner, index) = (split.owner(item), split.local_index(item));
        sweep.digest.add((owner, index));
        if let Some(part) = owner.and_then(|owner| split.get(owner)) {
            let index = sweep.number();
            sweep.digest.add((part.count(), part.item(index)));
            // A longer list is refused only where `usize` is narrow.
            if part.count().to_u32().is_some() {
                sweep.digest.add(part.intervals()?.iter().next_back());
            }
        }
    }
    Ok(())
}

fn carried<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let (shares, earlier) = (sweep.weights(), sweep.weights());
    let split = Proportional::new(sweep.number(), &shares)?.after(&earlier)?;
    let split = split.grain(sweep.number())?;
    sweep.plan(split);
    sweep.digest.add(split.iter().next_back());
    Ok(())
}

fn stages<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let (costs, bytes) = (sweep.weights(), sweep.weights());
    let speeds = [(); 4].map(|()| sweep.number().max(T::one()));
    let caps = [(); 4].map(|()| sweep.number().to_u64().unwrap_or(0).saturating_mul(4));
    let stages = Stages::new(&costs, &speeds)?;
    for caps in [[u64::MAX; 4], caps] {
        let pipeline = stages.memory(&bytes, &caps)?.solve()?;
        sweep.digest.add(pipeline.time());
        sweep.plan::<Interval<T>>(pipeline);
    }
    Ok(())
}

fn pack<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let loads = sweep.weights();
    let pack = Pack::new(&loads, 1 + sweep.below(4))?.max_items(2 + sweep.below(STEPS))?;
    let packing = pack.solve([Word::ZERO; Pack::arena_bound(STEPS, 4)])?;
    sweep
        .digest
        .add((packing.heaviest(), packing.lower_bound()));
    for part in &packing {
        sweep.digest.add(part.weight());
        sweep.plan(part);
    }
    sweep.plan(packing);
    Ok(())
}
