use std::ops::Range;

use super::from_sizes;

pub fn decreasing(steps: u64, numerator: u64, denominator: u64) -> Vec<Range<u64>> {
    let longest = (2 * steps).isqrt().saturating_sub(1) * numerator / denominator;
    let mut sizes: Vec<_> = (1..=longest).rev().collect();
    while sizes.iter().sum::<u64>() < steps {
        sizes.push(1);
    }
    from_sizes(sizes)
}

pub fn weighted(weights: &[u64]) -> Vec<Range<u64>> {
    let steps = weights.len() as u64;
    let sum = |count: u64| {
        weights[..count as usize]
            .iter()
            .map(|&weight| u128::from(weight))
            .sum::<u128>()
    };
    if sum(steps) == 0 {
        return decreasing(steps, 3, 4);
    }
    let levels: Vec<_> = (0..=steps)
        .map(|count| (u128::from(steps) * sum(count) / sum(steps)) as u64)
        .collect();
    let moved = |segment: Range<u64>| {
        let best = levels
            .iter()
            .filter(|&&level| level <= segment.start)
            .max()
            .unwrap();
        levels.iter().position(|level| level == best).unwrap() as u64
    };
    let mut starts: Vec<_> = decreasing(steps, 3, 4)
        .into_iter()
        .map(moved)
        .chain([steps])
        .collect();
    starts.dedup();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// The peak and recompute of a plan, which must be a partition into non-empty segments.
pub fn score(plan: &[Range<usize>], bytes: &[u64], costs: &[u64]) -> (u64, u64) {
    assert!(plan.iter().all(|segment| !segment.is_empty()));
    assert!(
        plan.iter().cloned().flatten().eq(0..bytes.len()),
        "{plan:?}"
    );
    let is_kept = |step: usize| plan.iter().any(|segment| segment.end == step + 1);
    let held = |segment: &Range<usize>| {
        let live = (0..segment.end).filter(|&step| segment.contains(&step) || is_kept(step));
        live.map(|step| bytes[step]).sum()
    };
    let before_last = 0..plan.last().map_or(0, |segment| segment.start);
    let recompute = before_last
        .filter(|&step| !is_kept(step))
        .map(|step| costs[step])
        .sum();
    (plan.iter().map(held).max().unwrap_or(0), recompute)
}

pub fn all_scores(bytes: &[u64], costs: &[u64]) -> Vec<(u64, u64)> {
    super::partitions(bytes.len())
        .map(|plan| score(&plan, bytes, costs))
        .collect()
}

/// The positions of these costs and bytes, the cheapest per byte first, and those of no bytes last.
pub fn by_cost_per_byte(steps: impl Iterator<Item = (u64, u64)>) -> Vec<usize> {
    let ratio =
        |(cost, bytes): (u64, u64)| (if bytes == 0 { 1 } else { cost.into() }, bytes.into());
    let ratios: Vec<(u128, u128)> = steps.map(ratio).collect();
    let mut order = Vec::from_iter(0..ratios.len());
    order.sort_by(|&a, &b| (ratios[a].0 * ratios[b].1).cmp(&(ratios[b].0 * ratios[a].1)));
    order
}

/// Drops outputs in order of cost per byte until the peak fits. Returns the recompute, if it does.
pub fn greedy(bytes: &[u64], costs: &[u64], budget: u64) -> Option<u64> {
    let order = by_cost_per_byte((1..bytes.len()).map(|next| (costs[next - 1], bytes[next - 1])));
    let mut scores = (0..=order.len()).map(|taken| {
        let kept = (0..bytes.len()).filter(|step| !order[..taken].contains(step));
        let mut start = 0;
        let plan = kept.map(|step| std::mem::replace(&mut start, step + 1)..step + 1);
        score(&Vec::from_iter(plan), bytes, costs)
    });
    scores.find(|score| score.0 <= budget).map(|score| score.1)
}
