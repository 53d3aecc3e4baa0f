//! Each function gives the size of every part.

/// Hands out the items grain by grain, `counts[p]` grains to part `p`.
pub fn in_grains(items: u64, grain: u64, counts: Vec<u64>) -> Vec<u64> {
    let mut left = items;
    let mut take = |grains: u64| {
        let size = left.min(grains.saturating_mul(grain));
        left -= size;
        size
    };
    counts.into_iter().map(&mut take).collect()
}

pub fn balanced(items: u64, parts: usize, grain: u64) -> Vec<u64> {
    let mut counts = vec![0; parts];
    for number in 0..items.div_ceil(grain) {
        counts[number as usize % parts] += 1;
    }
    in_grains(items, grain, counts)
}

pub fn chunk(items: u64, parts: usize, grain: u64) -> Vec<u64> {
    in_grains(items, grain, in_turn(items.div_ceil(grain), parts))
}

pub fn chunk_from_max_size(items: u64, max_size: u64, grain: u64) -> Vec<u64> {
    let mut sizes = Vec::new();
    let mut left = items;
    while left > 0 {
        sizes.push(left.min(max_size - max_size % grain));
        left -= sizes[sizes.len() - 1];
    }
    sizes
}

/// Not sizes: this gives the items of every part.
pub fn cyclic(items: u64, grain: u64, parts: usize, first: usize) -> Vec<Vec<u64>> {
    let mut held = vec![Vec::new(); parts];
    for item in 0..items {
        held[((item / grain) as usize + first % parts) % parts].push(item);
    }
    held
}

pub fn spread(items: u64, parts: usize) -> Vec<u64> {
    let mut sizes = vec![0; parts];
    for item in 0..items {
        sizes[(item * parts as u64 / items) as usize] += 1;
    }
    sizes
}

pub fn workers(channels: u64, workers: usize) -> Vec<u64> {
    let mut sizes = spread(channels, workers);
    sizes.sort_by_key(|&size| size == 0);
    sizes
}

pub fn in_turn(items: u64, takers: usize) -> Vec<u64> {
    in_grains(items, 1, vec![items.div_ceil(takers as u64); takers])
}

pub fn tiles(channels: u64, group: u64, devices: usize, tiles_per_device: usize) -> Vec<u64> {
    if !channels.is_multiple_of(group) {
        return spread(channels, devices * tiles_per_device);
    }
    let tiles = in_turn(channels / group, devices)
        .into_iter()
        .flat_map(|groups| in_turn(groups, tiles_per_device));
    tiles.map(|groups| groups * group).collect()
}

pub fn deal(items: u64, parts: usize, grain: u64, min_per_part: u64) -> Vec<u64> {
    let grains = items.div_ceil(grain);
    let mut counts = Vec::new();
    if grains > 0 {
        let mut cap = grains.div_ceil(parts as u64);
        if min_per_part > 0 {
            cap = cap.max(grains.div_ceil((grains / min_per_part.div_ceil(grain)).max(1)));
        }
        let used = u128::from(grains.div_ceil(cap));
        let start = |part| (part * u128::from(grains) / used) as u64;
        counts.extend((0..used).map(|part| start(part + 1) - start(part)));
    }
    counts.resize(parts, 0);
    in_grains(items, grain, counts)
}

pub fn proportional(items: u64, shares: &[u64], grain: u64) -> Vec<u64> {
    let (grains, total) = (
        items.div_ceil(grain),
        u128::from(shares.iter().sum::<u64>()),
    );
    let quota = |part: usize| u128::from(grains) * u128::from(shares[part]);
    let mut counts: Vec<_> = (0..shares.len())
        .map(|part| (quota(part) / total) as u64)
        .collect();
    let mut order: Vec<_> = (0..shares.len()).collect();
    order.sort_by_key(|&part| std::cmp::Reverse(quota(part) % total));
    for &part in &order[..(grains - counts.iter().sum::<u64>()) as usize] {
        counts[part] += 1;
    }
    in_grains(items, grain, counts)
}

/// The least weight of the heaviest part.
pub fn bottleneck(weights: &[u64], parts: usize) -> u64 {
    let few_enough = super::partitions(weights.len()).filter(|plan| plan.len() <= parts);
    few_enough
        .map(|plan| heaviest(weights, plan))
        .min()
        .unwrap()
}

/// Each part takes all that it can within `heaviest`, but leaves an item for every later one.
pub fn greedy(weights: &[u64], parts: usize, heaviest: u64) -> Vec<u64> {
    let (mut sizes, mut rest) = (Vec::new(), weights);
    for later in (0..parts).rev() {
        let fits = |&len: &usize| rest[..len].iter().sum::<u64>() <= heaviest;
        let most = rest.len().saturating_sub(later).max(1).min(rest.len());
        let len = (0..=most).rfind(fits).unwrap();
        sizes.push(len as u64);
        rest = &rest[len..];
    }
    sizes
}

pub fn heaviest(weights: &[u64], plan: impl IntoIterator<Item = std::ops::Range<usize>>) -> u64 {
    plan.into_iter()
        .map(|part| weights[part].iter().sum())
        .max()
        .unwrap_or(0)
}
