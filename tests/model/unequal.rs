//! Stages, packings and carried shares, by trying everything or going grain by grain.

use std::cmp::Reverse;
use std::ops::Range;

/// A cost and a speed.
pub type Time = (u64, u64);

pub fn is_quicker((cost, speed): Time, (other_cost, other_speed): Time) -> bool {
    u128::from(cost) * u128::from(other_speed) < u128::from(other_cost) * u128::from(speed)
}

#[derive(Clone, Debug)]
pub struct Machine {
    pub costs: Vec<u64>,
    pub bytes: Vec<u64>,
    pub speeds: Vec<u64>,
    pub caps: Vec<u64>,
}

impl Machine {
    /// The time of the slowest stage, or `None` if one is over its cap.
    pub fn time(&self, plan: &[Range<usize>]) -> Option<Time> {
        assert_eq!(plan.len(), self.speeds.len());
        assert!(plan.is_sorted_by(|one, next| one.end == next.start));
        assert!(plan.iter().cloned().flatten().eq(0..self.costs.len()));
        let mut slowest = (0, 1);
        for (device, stage) in plan.iter().enumerate() {
            if self.bytes[stage.clone()].iter().sum::<u64>() > self.caps[device] {
                return None;
            }
            let time = (self.costs[stage.clone()].iter().sum(), self.speeds[device]);
            if is_quicker(slowest, time) {
                slowest = time;
            }
        }
        Some(slowest)
    }

    pub fn least_time(&self) -> Option<Time> {
        self.least_time_after(&mut Vec::new())
    }

    fn least_time_after(&self, plan: &mut Vec<Range<usize>>) -> Option<Time> {
        let start = plan.last().map_or(0, |stage| stage.end);
        if plan.len() == self.speeds.len() {
            return (start == self.costs.len()).then(|| self.time(plan))?;
        }
        let times = (start..=self.costs.len()).filter_map(|end| {
            plan.push(start..end);
            let time = self.least_time_after(plan);
            plan.pop();
            time
        });
        times.reduce(|best, time| if is_quicker(time, best) { time } else { best })
    }
}

/// The load of the heaviest part, or `None` if a part has too many items.
pub fn heaviest(loads: &[u64], owners: &[usize], parts: usize, max_items: usize) -> Option<u64> {
    assert_eq!(owners.len(), loads.len());
    let mut held = vec![(0, 0); parts];
    for (&load, &owner) in loads.iter().zip(owners) {
        held[owner] = (held[owner].0 + load, held[owner].1 + 1);
    }
    let fits = held.iter().all(|&(_, count)| count <= max_items);
    held.iter().map(|&(load, _)| load).max().filter(|_| fits)
}

pub fn best_packing(loads: &[u64], parts: usize, max_items: usize) -> Option<u64> {
    let items = loads.len() as u32;
    let heaviest_of = |digits: usize| {
        let owners = Vec::from_iter((0..items).map(|item| digits / parts.pow(item) % parts));
        heaviest(loads, &owners, parts, max_items)
    };
    (0..parts.pow(items)).filter_map(heaviest_of).min()
}

/// Each item's part.
pub fn largest_first(loads: &[u64], parts: usize, max_items: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..loads.len());
    order.sort_by_key(|&item| Reverse(loads[item]));
    let (mut owners, mut held) = (vec![0; loads.len()], vec![(0, 0); parts]);
    for item in order {
        let with_room = (0..parts).filter(|&part| held[part].1 < max_items);
        let part = with_room.min_by_key(|&part| held[part].0).unwrap();
        (owners[item], held[part]) = (part, (held[part].0 + loads[item], held[part].1 + 1));
    }
    owners
}

/// The size of every part.
pub fn carried(items: u64, shares: &[u64], grain: u64, earlier: &[u64]) -> Vec<u64> {
    let total_share = u128::from(shares.iter().sum::<u64>());
    let new_total = u128::from(items + earlier.iter().sum::<u64>());
    let mut counts = vec![0; shares.len()];
    for _ in 0..items.div_ceil(grain) {
        // Whole items and a fraction, since the product would not fit an `i128`.
        let shortfall = |part: usize| {
            let due = new_total * u128::from(shares[part]);
            let held = i128::from(earlier[part]) + i128::from(counts[part]) * i128::from(grain);
            ((due / total_share) as i128 - held, due % total_share)
        };
        let takers = (0..shares.len()).filter(|&part| shares[part] > 0);
        let part = takers.min_by_key(|&part| Reverse(shortfall(part))).unwrap();
        counts[part] += 1;
    }
    super::split::in_grains(items, grain, counts)
}
