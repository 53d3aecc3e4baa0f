//! Largest first, and then moves and swaps.

use core::cmp::Reverse;
use core::mem;

use super::bound::lower_bound;
use super::packing::Summary;
use super::{Memory, Pack, Part};
use crate::num::Sum;
use crate::storage::heap::{sift_down, sift_up};
use crate::storage::{RecordsMut, merge_sort, read};
use crate::{Int, Word};

#[inline(never)]
pub(super) fn pack<W: Int>(pack: &Pack<'_, W>, mut words: &mut [Word]) -> Summary {
    let items = pack.weights.len();
    let Memory {
        mut owners,
        mut members,
        parts,
    }: Memory<'_> = Memory::carve(&mut words, items, pack.parts);
    for item in 0..items {
        members.write(item, item);
    }
    merge_sort(members.reborrow(), owners.reborrow(), |item: usize| {
        Reverse(read(pack.weights, item))
    });
    let lower_bound = lower_bound(pack, members.shared());

    let mut packer = Packer {
        pack,
        next: owners,
        parts,
    };
    packer.deal(members.shared().iter());
    let heaviest = packer.improve(lower_bound);
    packer.list_by_part(members);
    Summary {
        items,
        parts: pack.parts,
        heaviest,
        lower_bound,
    }
}

/// Each part's items form a list from the lightest up, so two parts compare in one pass.
struct Packer<'a, W> {
    pack: &'a Pack<'a, W>,
    next: RecordsMut<'a, usize>,
    /// A heap, until the items are listed.
    parts: RecordsMut<'a, Part>,
}

impl<W: Int> Packer<'_, W> {
    /// The number that ends a list. A swap that returns it is a move.
    fn none(&self) -> usize {
        self.pack.weights.len()
    }

    fn weight(&self, item: usize) -> Sum {
        let weight = self.pack.weights.get(item);
        weight.map_or(Sum::zero(), |&weight| Sum::of(weight))
    }

    /// Gives each item, from the heaviest down, to the lightest part that has room.
    fn deal(&mut self, items: impl Iterator<Item = usize>) {
        let (len, max_items) = (self.parts.len(), self.pack.max_items);
        for number in 0..len {
            let empty = Part {
                number,
                first: self.none(),
                ..Part::default()
            };
            self.parts.write(number, empty);
        }
        for item in items {
            let mut part = self.parts.read(0);
            self.insert(&mut part, item);
            sift_down(&mut self.parts, len, 0, part, |part| {
                (part.count == max_items, part.weight, part.number)
            });
        }
    }

    /// Lightens the heaviest part until no other part can help. Returns the heaviest weight.
    fn improve(&mut self, lower_bound: Sum) -> Sum {
        let (len, heaviest_first) = (self.parts.len(), |part: Part| Reverse(part.weight));
        for hole in 1..len {
            let part = self.parts.read(hole);
            sift_up(&mut self.parts, hole, part, heaviest_first);
        }
        let (mut effort, mut untried, mut partner) = (self.pack.effort, len.saturating_sub(1), 0);
        loop {
            let mut heavy = self.parts.get(0).unwrap_or_default();
            if heavy.weight <= lower_bound || untried == 0 || effort == 0 {
                return heavy.weight;
            }
            // The lighter parts lie towards the end of the heap.
            partner = if partner > 1 { partner } else { len }.wrapping_sub(1);
            let mut light = self.parts.read(partner);
            effort = effort.saturating_sub(heavy.count.wrapping_add(light.count) as u64);
            if let Some((given, returned)) = self.best_swap(heavy, light) {
                self.hand_over(given, &mut heavy, &mut light);
                if returned != self.none() {
                    self.hand_over(returned, &mut light, &mut heavy);
                }
                // `light` is still lighter than the old top, so it stops below that.
                sift_up(&mut self.parts, partner, light, heaviest_first);
                sift_down(&mut self.parts, len, 0, heavy, heaviest_first);
                untried = len;
            }
            untried = untried.wrapping_sub(1);
        }
    }

    /// The items of `heavy` and `light` whose exchange brings the two closest, if any does.
    fn best_swap(&self, heavy: Part, light: Part) -> Option<(usize, usize)> {
        let (none, gap) = (self.none(), heavy.weight - light.weight);
        let (mut best, mut best_gain) = (None, Sum::zero());
        // The two items of `light` between which the ideal return for `given` lies.
        let (mut given, mut lighter, mut heavier) = (heavy.first, none, light.first);
        while given != none {
            let shift = |returned: usize| self.weight(given).saturating_sub(self.weight(returned));
            while heavier != none && shift(heavier) > gap.shifted_down(1) {
                (lighter, heavier) = (heavier, self.next.read(heavier));
            }
            for returned in [lighter, heavier] {
                let gain = shift(returned).min(gap.saturating_sub(shift(returned)));
                if gain > best_gain && (returned != none || light.count < self.pack.max_items) {
                    (best, best_gain) = (Some((given, returned)), gain);
                }
            }
            given = self.next.read(given);
        }
        best
    }

    fn hand_over(&mut self, item: usize, from: &mut Part, to: &mut Part) {
        let after = self.next.read(item);
        self.relink(from, after, |_, other| other == item);
        (from.weight, from.count) = (from.weight - self.weight(item), from.count.wrapping_sub(1));
        self.insert(to, item);
    }

    fn insert(&mut self, part: &mut Part, item: usize) {
        let weight = self.weight(item);
        let after = self.relink(part, item, |packer, other| packer.weight(other) >= weight);
        self.next.write(item, after);
        (part.weight, part.count) = (part.weight + weight, part.count.wrapping_add(1));
    }

    /// Finds the first link in `part` to an item that `is_sought`, or else its last link. Points
    /// that at `target`, and returns where it led before.
    fn relink(
        &mut self,
        part: &mut Part,
        target: usize,
        is_sought: impl Fn(&Self, usize) -> bool,
    ) -> usize {
        let (mut before, mut item) = (None, part.first);
        while item != self.none() && !is_sought(self, item) {
            (before, item) = (Some(item), self.next.read(item));
        }
        match before {
            Some(before) => self.next.write(before, target),
            None => part.first = target,
        }
        item
    }

    /// Puts the parts in order, turns the links into owners, and lists the items part by part.
    fn list_by_part(mut self, mut members: RecordsMut<'_, usize>) {
        let mut end = 0usize;
        for number in 0..self.parts.len() {
            let mut part = self.parts.read(number);
            while part.number != number {
                self.parts.update(part.number, |displaced| {
                    mem::swap(displaced, &mut part);
                });
            }
            let mut item = part.first;
            while item != self.none() {
                self.next
                    .update(item, |link| item = mem::replace(link, number));
            }
            end = end.wrapping_add(part.count);
            self.parts.write(number, Part { first: end, ..part });
        }
        for item in (0..self.none()).rev() {
            self.parts.update(self.next.read(item), |part| {
                part.first = part.first.wrapping_sub(1);
                members.write(part.first, item);
            });
        }
    }
}
