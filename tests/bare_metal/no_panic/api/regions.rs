use tileplan::layout::{Block, Concat, Layout, Span, View};
use tileplan::regions::{
    Mapping, MappingCheck, Region, RegionList, Regions, RegionsByTile, RegionsFromSorted,
    SolvedRegions, SolvedSpans, SolvedTiles, SpanList, Spans, Work, Workload, linear_mapping,
    max_lines,
};
use tileplan::shard::Sharding;
use tileplan::split::{Balanced, Chunk, Cyclic, CyclicPart, Deal, Spread, Tiles, Workers};
use tileplan::{Int, Interval, heapless};

use super::families::{Words, lists, plan};
use crate::link::keep;

type Lists<T> = [&'static [Interval<T>]];

pub fn link_untyped() {}

pub fn link<T: Int>() {
    keep![
        Regions::<T>::arena_bound,
        Regions::<T>::aliases,
        Regions::<T>::arena_len,
        Regions::<T>::solve::<Words>,
        Spans::<T>::arena_bound,
        Spans::<T>::aliases,
        Spans::<T>::arena_len,
        Spans::<T>::solve::<Words>,
        RegionsByTile::<T>::arena_bound,
        RegionsFromSorted::<T>::arena_bound,
        MappingCheck::<T>::arena_bound,
    ];
    with_layout::<T, View<T, 4>>();
    with_layout::<T, Concat<T, 4>>();
    with_mapping::<T, Lists<T>>();
    with_mapping::<T, [Interval<T>; 4]>();
    with_mapping::<T, heapless::VecView<Interval<T>>>();
    with_mapping::<T, Balanced<T>>();
    with_mapping::<T, Chunk<T>>();
    with_mapping::<T, Cyclic<T>>();
    with_mapping::<T, Sharding<T, 4>>();
    with_mapping::<T, Deal<T>>();
    with_mapping::<T, Spread<T>>();
    with_mapping::<T, Tiles<T>>();
    with_mapping::<T, Workers<T>>();
    results::<T>();
    work::<T, RegionList<T>>();
    work::<T, SpanList<T>>();
}

fn with_layout<T: Int, L: Layout<T> + 'static>() {
    keep![
        max_lines,
        |layout: &L, tiles| linear_mapping(layout, tiles),
        |layout: &'static L, tile: Interval<T>| Regions::new(layout, tile),
        |layout: &'static L, tile: Interval<T>| Spans::new(layout, tile.to_range()),
        |layout: &'static L, tile: &'static [Interval<T>]| Regions::new(layout, tile),
        |layout: &'static L, tile: &'static [Interval<T>]| Spans::new(layout, tile),
        |layout: &'static L, tile: &'static Block<T, 4>| Regions::new(layout, tile),
        |layout: &'static L, tile: &'static CyclicPart<T>| Spans::new(layout, tile),
        |layout: &'static L, mapping: &'static Lists<T>| RegionsByTile::new(layout, mapping),
    ];
}

fn with_mapping<T: Int, M: Mapping<T> + ?Sized + 'static>() {
    keep![
        |view: &'static View<T, 4>, mapping: &'static M| RegionsByTile::new(view, mapping),
        RegionsByTile::<T, M>::clone,
        RegionsByTile::<T, M>::aliases,
        RegionsByTile::<T, M>::arena_len,
        RegionsByTile::<T, M>::solve::<Words>,
        RegionsFromSorted::<T, Lists<T>, M>::new,
        RegionsFromSorted::<T, Lists<T>, M>::clone,
        RegionsFromSorted::<T, Lists<T>, M>::arena_len,
        RegionsFromSorted::<T, Lists<T>, M>::solve::<Words>,
        MappingCheck::<T, M>::new,
        MappingCheck::<T, M>::clone,
        MappingCheck::<T, M>::arena_len,
        |check: &MappingCheck<T, M>, arena: Words| check.solve(arena),
    ];
}

fn results<T: Int>() {
    keep![
        SolvedRegions::<T, Words>::list,
        SolvedSpans::<T, Words>::list,
        RegionList::<T>::elements,
        RegionList::<T>::spans,
        Region::<T>::elements,
        Region::<T>::span,
        SpanList::<T>::elements,
    ];
    lists![SolvedTiles<T, Words>, SolvedRegions<T, Words>, SolvedSpans<T, Words>];
    lists![RegionList<T>, Region<T>, SpanList<T>];
    plan::<Region<T>, Interval<T>>();
    plan::<SpanList<T>, Span<T>>();
    plan::<SolvedSpans<T, Words>, Span<T>>();
}

fn work<T: Int, L: Workload<T>>() {
    keep![
        Work::<T, L>::new,
        Work::<T, L>::grain,
        Work::<T, L>::min_per_worker,
        Work::<T, L>::active_workers,
    ];
    lists![Work<T, L>];
}
