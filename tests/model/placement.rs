//! Placements, by comparing every pair of buffers and trying every order.

use tileplan::placement::Buffer;

type List = [Buffer<u64>];

fn are_alive_together(one: &Buffer<u64>, other: &Buffer<u64>) -> bool {
    let (one, other) = (one.lifetime(), other.lifetime());
    one.start.max(other.start) < one.end.min(other.end)
}

fn collide(buffers: &List, (one, at): (usize, u64), (other, other_at): (usize, u64)) -> bool {
    let (one, other) = (&buffers[one], &buffers[other]);
    are_alive_together(one, other)
        && at.max(other_at) < (at + one.size()).min(other_at + other.size())
}

/// The peak, or `None` if the offsets break a rule.
pub fn peak(buffers: &List, offsets: &[u64]) -> Option<u64> {
    assert_eq!(buffers.len(), offsets.len());
    let placed = || offsets.iter().copied().enumerate();
    let is_valid = placed().all(|(one, at)| {
        at % buffers[one].alignment() == 0
            && buffers[one].fixed_offset().is_none_or(|fixed| fixed == at)
            && !placed()
                .take(one)
                .any(|other| collide(buffers, (one, at), other))
    });
    let ends = placed().map(|(one, at)| at + buffers[one].size());
    is_valid.then(|| ends.max().unwrap_or(0))
}

pub fn max_live(buffers: &List) -> u64 {
    let live_at = |step| {
        let alive = buffers
            .iter()
            .filter(|other| other.lifetime().contains(step));
        alive.map(Buffer::size).sum()
    };
    let starts = buffers.iter().map(|buffer| buffer.lifetime().start);
    starts.map(live_at).max().unwrap_or(0)
}

/// The fixed buffers with their offsets, and the others.
fn fixed_and_free(buffers: &List) -> (Vec<(usize, u64)>, Vec<usize>) {
    let fixed = |one: usize| Some((one, buffers[one].fixed_offset()?));
    let all = || 0..buffers.len();
    (
        all().filter_map(fixed).collect(),
        all().filter(|&one| fixed(one).is_none()).collect(),
    )
}

fn lowest_offset(buffers: &List, placed: &[(usize, u64)], one: usize) -> u64 {
    let mut at = 0;
    while let Some(&(other, other_at)) = placed
        .iter()
        .find(|&&other| collide(buffers, (one, at), other))
    {
        at = (other_at + buffers[other].size()).next_multiple_of(buffers[one].alignment());
    }
    at
}

fn highest_end(buffers: &List, placed: &[(usize, u64)]) -> u64 {
    let ends = placed.iter().map(|&(one, at)| at + buffers[one].size());
    ends.max().unwrap_or(0)
}

/// TensorFlow Lite Micro's rule: the largest first, and the later one on ties.
pub fn greedy_peak(buffers: &List) -> u64 {
    let (mut placed, mut free) = fixed_and_free(buffers);
    free.sort_by_key(|&one| (buffers[one].size(), one));
    for &one in free.iter().rev() {
        placed.push((one, lowest_offset(buffers, &placed, one)));
    }
    highest_end(buffers, &placed)
}

/// Some order of the buffers gives the least peak: that of their offsets in a best placement whose
/// offsets have the least sum. So this tries every order in which the offsets do not go down.
pub fn least_peak(buffers: &List) -> u64 {
    fn extend(
        buffers: &List,
        placed: &mut Vec<(usize, u64)>,
        free: &[usize],
        last: (u64, usize),
        best: &mut u64,
    ) {
        let peak = highest_end(buffers, placed);
        if free.is_empty() || peak >= *best {
            *best = peak.min(*best);
            return;
        }
        for &one in free {
            let at = lowest_offset(buffers, placed, one);
            if (at, one) >= last {
                let rest: Vec<_> = free.iter().copied().filter(|&other| other != one).collect();
                placed.push((one, at));
                extend(buffers, placed, &rest, (at, one), best);
                placed.pop();
            }
        }
    }
    let ((mut placed, free), mut best) = (fixed_and_free(buffers), u64::MAX);
    extend(buffers, &mut placed, &free, (0, 0), &mut best);
    best
}

/// Buffers that fill `steps` steps and `bytes` bytes with no gap, so their least peak is `bytes`.
/// They are laid from the bottom up, each on part of the lowest ledge. `below(n)` draws from `0..n`.
pub fn jigsaw(
    steps: usize,
    bytes: u64,
    longest: usize,
    largest: u64,
    mut below: impl FnMut(u64) -> u64,
) -> Vec<Buffer<u64>> {
    let (mut tops, mut buffers) = (vec![0; steps], Vec::new());
    while let Some(start) = (0..steps)
        .filter(|&step| tops[step] < bytes)
        .min_by_key(|&step| tops[step])
    {
        let top = tops[start];
        let ledge = tops[start..]
            .iter()
            .take_while(|&&other| other == top)
            .count();
        let end = start + ledge.min(1 + below(longest as u64) as usize);
        // Ending level with a neighbour makes ledges for long buffers.
        let beside = [tops.get(start.wrapping_sub(1)), tops.get(end)]
            .into_iter()
            .flatten();
        let level = beside.filter(|&&other| other > top).min();
        let size = match level {
            Some(level) if below(2) == 0 => level - top,
            _ => (bytes - top).min(1 + below(largest)),
        };
        tops[start..end].fill(top + size);
        buffers.push(Buffer::new(size, start..end));
        let (other, last) = (below(buffers.len() as u64) as usize, buffers.len() - 1);
        buffers.swap(other, last);
    }
    buffers
}
