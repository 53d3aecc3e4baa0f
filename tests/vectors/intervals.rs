use tileplan::checkpoint::{Chain, Decreasing, LeastPeak, Weighted, WithinBudget};
use tileplan::layout::View;
use tileplan::matrix::{Grid, Rows};
use tileplan::regions::RegionsByTile;
use tileplan::split::{Balanced, Bottleneck, Deal, Spread, Tiles, Topology, WorkerShare, Workers};

use super::*;

vectors!(balanced(items: u64, parts: usize, grain: u64, sizes: Vec<Pair>) {
    let split = Balanced::<T>::new(narrow(items)?, parts).unwrap().grain(narrow(grain)?).unwrap();
    assert_eq!(support::parts(split), expand(&sizes));
});

vectors!(spread(items: u64, parts: usize, sizes: Vec<Pair>) {
    assert_eq!(support::parts(Spread::<T>::new(narrow(items)?, parts).unwrap()), expand(&sizes));
});

vectors!(workers(channels: u64, inner_size: u64, workers: usize, sizes: Vec<u64>, channel_offsets: Vec<u64>, data_offsets: Vec<u64>) {
    let split = Workers::<T>::new(narrow(channels)?, workers).unwrap().inner_size(narrow(inner_size)?);
    if channels.checked_mul(inner_size).and_then(narrow::<T>).is_none() {
        assert_eq!(split, Err(Error::Overflow(Quantity::DataLen)));
        return None;
    }
    let (split, table) = (split.unwrap(), entries(&split.unwrap()));
    let (active, idle) = table.split_at(split.active_workers());
    let column = |field: fn(&WorkerShare<T>) -> T| active.iter().map(field).map(wide).collect::<Vec<_>>();
    assert_eq!(column(|share| share.count), sizes);
    assert_eq!(column(|share| share.channel_offset), channel_offsets);
    assert_eq!(column(|share| share.data_offset), data_offsets);
    assert_eq!(idle, vec![WorkerShare::default(); workers - sizes.len()]);
    assert_eq!(looked_up(split)[..sizes.len()], model::from_sizes(sizes));
});

vectors!(tiles(channels: u64, group: u64, devices: usize, tiles_per_device: usize, group_used: u64, sizes: Vec<Pair>) {
    let machine = Topology::new(devices, tiles_per_device).unwrap();
    let split = Tiles::<T>::new(narrow(channels)?, machine).unwrap().group(narrow(group)?).unwrap();
    assert_eq!((wide(split.group_used()), parts(split)), (group_used, expand(&sizes)));
});

vectors!(deal(total: u64, grain: u64, max_parts: usize, min_per_part: u64, sizes: Vec<Pair>) {
    let split = Deal::<T>::new(narrow(total)?, max_parts).unwrap().grain(narrow(grain)?).unwrap();
    let split = split.min_per_part(narrow(min_per_part)?).unwrap();
    assert_eq!(parts(split.without_idle_parts()), expand(&sizes));
});

vectors!(bottleneck(weights: Vec<u64>, parts: usize, bottleneck: u64) {
    let check = |split: Bottleneck<T>| {
        let plan = positions(entries(&split));
        assert!(plan.len() == parts && plan.iter().cloned().flatten().eq(0..weights.len()));
        assert!(plan.iter().take(weights.len()).all(|part| !part.is_empty()));
        assert_eq!([split.heaviest(), model::split::heaviest(&weights, plan)], [bottleneck; 2]);
    };
    check(Bottleneck::new(&narrow_all(&weights)?, parts).unwrap());
    let totals: Vec<u64> = (0..=weights.len()).map(|count| weights[..count].iter().sum()).collect();
    if let Some(totals) = narrow_all(&totals) {
        check(Bottleneck::from_totals(&totals, parts).unwrap());
    }
});

vectors!(rows(interval: Pair, width: u64, first_row: Option<u64>, columns: Vec<Pair>) {
    let rows = Rows::<T>::new(narrow(interval.0)?..narrow(interval.1)?, narrow(width)?).unwrap();
    assert_eq!((rows.first_row().map(wide), ranges(entries(&rows))), (first_row, to_ranges(&columns)));
});

#[derive(Clone, Debug, Deserialize, PartialEq)]
struct Shape {
    height: usize,
    column_widths: Vec<u64>,
}

vectors!(grid(width: u64, region: Vec<Pair>, grid: Option<Shape>) {
    let region = intervals::<T>(&to_ranges(&region))?;
    let found = Grid::new(&region, narrow(width)?).map(|grid| Shape {
        height: grid.height(),
        column_widths: entries(&grid).into_iter().map(wide).collect(),
    });
    assert_eq!(found, grid.ok_or(Error::NotAGrid));
});

vectors!(regions(shape: Vec<u64>, strides: Vec<i64>, offset: u64, mapping: Vec<Vec<Pair>>, regions: Option<Vec<Vec<Vec<Pair>>>>) {
    let reach = shape.iter().zip(&strides).map(|(&len, &stride)| len.saturating_sub(1) * stride.max(0) as u64);
    let end_address = if shape.contains(&0) { 0 } else { offset + reach.sum::<u64>() + 1 };
    narrow::<T>(end_address)?;
    let mapping: Vec<_> = mapping.iter().map(|tile| intervals::<T>(&to_ranges(tile))).collect::<Option<_>>()?;
    let view = View::<T, 8>::from_raw(&narrow_all::<T>(&shape)?, &strides, narrow(offset)?).unwrap();
    let planner = RegionsByTile::new(&view, &mapping[..]).unwrap();
    let found = in_exact_arena(planner.arena_len(), |arena| {
        Ok(planner.solve(arena)?.iter().map(region_ranges).collect::<Vec<_>>())
    });
    match regions {
        Some(tiles) => {
            let tiles = tiles.iter().map(|tile| tile.iter().map(|region| to_ranges(region)).collect());
            assert_eq!(found, Ok(tiles.collect()));
        }
        None => assert!(matches!(found, Err(Error::Aliased { .. })), "{found:?}"),
    }
});

vectors!(decreasing(steps: u64, taper: (u32, u32), sizes: Vec<Pair>) {
    let plan = Decreasing::<T>::new(narrow(steps)?).unwrap().taper(taper.0, taper.1).unwrap();
    assert_eq!([ranges(entries(&plan)), ranges(plan)], [expand(&sizes), expand(&sizes)]);
});

vectors!(weighted(weights: Vec<u64>, sizes: Vec<Pair>) {
    narrow::<T>(weights.len() as u64)?;
    assert_eq!(ranges::<T>(entries(&Weighted::new(&weights).unwrap())), expand(&sizes));
    assert_eq!(ranges(Weighted::<T>::new(&narrow_all(&weights)?).unwrap()), expand(&sizes));
});

vectors!(least_peak(bytes: Vec<u64>, peak: u64) {
    let own_bytes = narrow_all::<T>(&bytes)?;
    let planner = LeastPeak::new(Chain::new(&own_bytes).unwrap());
    let found = in_exact_arena(planner.arena_len(), |arena| {
        let plan = planner.solve(arena)?;
        Ok([plan.peak(), model::checkpoint::score(&positions(entries(&plan)), &bytes, &bytes).0])
    });
    assert_eq!(found, Ok([peak; 2]));
});

vectors!(budget(bytes: Vec<u64>, costs: Vec<u64>, budget: u64, recompute: Option<u64>) {
    let (own_bytes, own_costs) = (narrow_all::<T>(&bytes)?, narrow_all::<T>(&costs)?);
    let chain = Chain::new(&own_bytes).unwrap().costs(&own_costs).unwrap();
    let planner = WithinBudget::new(chain, budget).trade_offs(4096).unwrap();
    let mut arena = vec![tileplan::Word::ZERO; planner.arena_len()];
    match (planner.solve(&mut arena[..]), recompute) {
        (Ok(plan), Some(recompute)) => {
            let score = model::checkpoint::score(&positions(entries(&plan)), &bytes, &costs);
            assert_eq!(score, (plan.peak(), plan.recompute()));
            assert!(plan.peak() <= budget && plan.is_optimal());
            assert_eq!(plan.recompute(), recompute);
        }
        (Err(Error::OverBudget { least_peak }), None) => assert!(least_peak > budget),
        (found, _) => panic!("{found:?}"),
    }
});
