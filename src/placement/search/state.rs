//! A partial placement, and the changes that the search makes to it.
//!
//! Time is cut into *sections*, one for each largest set of items that are alive together. Every
//! unplaced item will lie above the placed ones that it shares a section with.

use super::slot::{Decision, FIXED, FREE, PLACED, Slot};
use crate::Interval;
use crate::num::{Sum, gcd};
use crate::placement::bytes::{lowest_gap, padding};
use crate::placement::items::Item;
use crate::storage::{Record, Records, RecordsMut, arena_layout, heap_sort, numbered};

arena_layout! {
    /// There are no more sections than items.
    pub(super) struct Arrays(items: usize) {
        slots: [Slot; items],
        fixed: [usize; items],
        group: [usize; items],
        // A decision for each item, and room for bans. An attempt that needs more gives up.
        decisions: [Decision; items.saturating_mul(3).saturating_add(32)],
        tops: [Sum; items],
        needs: [Sum; items],
        floors: [Sum; items],
        spares: [Sum; items],
        choices: [usize; items],
        blames: [usize; items],
    }
}

pub(super) struct State<'a> {
    pub(super) slots: RecordsMut<'a, Slot>,
    /// The fixed items, in order of their offsets.
    fixed: RecordsMut<'a, usize>,
    /// The first `group_len` are unplaced items that share no section with the other unplaced ones.
    pub(super) group: RecordsMut<'a, usize>,
    pub(super) group_len: usize,
    /// The position of the group's first item.
    pub(super) group_start: usize,
    /// The section of the last dead end.
    pub(super) focus: usize,
    pub(super) decisions: RecordsMut<'a, Decision>,

    /// For each section, the highest end of a placed item.
    tops: RecordsMut<'a, Sum>,
    /// For each section, the bytes of the unplaced items, with their padding.
    pub(super) needs: RecordsMut<'a, Sum>,
    /// For each section, the lowest offset that an unplaced item can take.
    pub(super) floors: RecordsMut<'a, Sum>,
    /// For each section, the most padding of an unplaced item. The highest item needs none.
    pub(super) spares: RecordsMut<'a, Sum>,
    /// For each section, the number of items that could be placed next.
    pub(super) choices: RecordsMut<'a, usize>,
    /// For each section, how often it has held a dead end, with older ones counting less.
    pub(super) blames: RecordsMut<'a, usize>,

    pub(super) has_padding: bool,
    /// The least effort that a [`clear`](Self::clear) takes, and so any attempt.
    pub(super) first_look: Sum,
    /// The effort that the budget is yet to hear of. It has 64 bits, so that every target counts alike.
    pub(super) spent: Sum,
}

impl<'a> State<'a> {
    #[inline(never)]
    pub(super) fn new(items: Records<'_, Item>, mut arrays: Arrays<'a>) -> Self {
        // A section ends wherever an item does. For each item, this counts those before its start.
        let mut before = arrays.group.reborrow();
        before.fill(0);
        for item in items.iter() {
            before.write(item.until.wrapping_sub(1), 1);
        }
        let mut sections = 0usize;
        before.update_each(|count| (*count, sections) = (sections, sections.wrapping_add(*count)));

        let (grain, mut fixed, mut has_padding) = (grain(items), 0usize, false);
        let mut first_look = Sum::zero();
        for (position, item) in numbered(items.iter()) {
            let slot = Slot {
                first_section: before.read(position),
                end_section: before.get(item.until).unwrap_or(sections),
                flags: if item.is_fixed() { FIXED } else { FREE },
                size: item.size,
                align: item.align,
                padding: padding(item.size, grain),
                offset: item.offset,
                ..Slot::default()
            };
            arrays.slots.write(position, slot);
            first_look += Sum::of(slot.sections().len());
            has_padding |= !slot.padding.is_zero();
            if item.is_fixed() {
                arrays.fixed.write(fixed, position);
                fixed = fixed.wrapping_add(1);
            }
        }
        first_look += Sum::of(fixed) * Sum::of(items.len().wrapping_sub(fixed));
        let mut fixed = arrays.fixed.take(fixed);
        heap_sort(fixed.reborrow(), |position| items.read(position).offset);
        arrays.blames.fill(0);
        arrays.spares.fill(Sum::zero());
        Self {
            slots: arrays.slots,
            fixed,
            group: arrays.group,
            group_len: 0,
            group_start: 0,
            focus: 0,
            decisions: arrays.decisions,
            tops: arrays.tops.take(sections),
            needs: arrays.needs,
            floors: arrays.floors,
            spares: arrays.spares,
            choices: arrays.choices,
            blames: arrays.blames,
            has_padding,
            first_look,
            spent: Sum::zero(),
        }
    }

    /// The most bytes that a section needs, with the padding that cannot be avoided.
    pub(super) fn greatest_need(&mut self) -> Sum {
        self.clear();
        for slot in self.slots.shared().iter() {
            raise(&mut self.spares, slot.sections(), slot.padding);
        }
        (0..self.tops.len()).fold(Sum::zero(), |most, section| most.max(self.need(section)))
    }

    /// A need past `u64` wraps, which only makes it a weaker bound.
    #[inline(always)]
    pub(super) fn need(&self, section: usize) -> Sum {
        self.needs
            .read(section)
            .wrapping_sub(self.spares.read(section))
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, effort: usize) {
        self.spent += Sum::of(effort);
    }

    /// The positions and slots of the group.
    #[inline(always)]
    pub(super) fn members(&self) -> impl Iterator<Item = (usize, Slot)> {
        let group = self.group.shared().between(0, self.group_len).iter();
        group.map(|position| (position, self.slots.read(position)))
    }

    /// Takes back every placement and every ban.
    pub(super) fn clear(&mut self) {
        self.slots.update_each(|slot| {
            slot.flags &= !PLACED;
            slot.banned_below = Sum::zero();
        });
        self.refresh(Interval::new(0, self.tops.len()));
    }

    /// Places a member of the group at its lowest offset.
    pub(super) fn place(&mut self, position: usize) {
        self.slots.update(position, |slot| slot.flags |= PLACED);
        let placed = self.slots.read(position);
        let (sections, end) = (placed.sections(), placed.end());
        raise(&mut self.tops, sections, end);
        within(&mut self.needs, sections)
            .update_each(|need| *need = need.wrapping_sub(placed.padded_size()));
        for member in 0..self.group_len {
            let position = self.group.read(member);
            let slot = self.slots.read(position);
            if slot.touches(sections) && slot.flags == FREE && slot.offset < end {
                self.lift(position, end);
            }
        }
    }

    /// Takes back a placement. Its sections then need a [`refresh`](Self::refresh).
    pub(super) fn unplace(&mut self, position: usize) {
        self.slots.update(position, |slot| slot.flags &= !PLACED);
    }

    /// Works out again all that follows from the items placed in `sections`. A record of the old
    /// values would be quicker, but would not fit in linear memory.
    #[inline(never)]
    pub(super) fn refresh(&mut self, sections: Interval) {
        within(&mut self.tops, sections).fill(Sum::zero());
        within(&mut self.needs, sections).fill(Sum::zero());
        for position in 0..self.slots.len() {
            let slot = self.slots.read(position);
            if !slot.touches(sections) {
                continue;
            }
            let shared = sections.intersection(slot.sections());
            if slot.is_placed() {
                raise(&mut self.tops, shared, slot.end());
            } else {
                within(&mut self.needs, shared)
                    .update_each(|need| *need = need.wrapping_add(slot.padded_size()));
            }
            self.spend(shared.len());
        }
        for position in 0..self.slots.len() {
            let slot = self.slots.read(position);
            if slot.touches(sections) && slot.flags == FREE {
                let tops = within(&mut self.tops, slot.sections()).into_shared();
                let top = tops.iter().fold(Sum::zero(), Sum::max);
                self.lift(position, top);
                self.spend(slot.sections().len());
            }
        }
        self.spend(self.slots.len());
        self.group_start = 0;
    }

    /// Moves a free item to its lowest offset from `floor` up that misses the fixed items.
    #[inline]
    fn lift(&mut self, position: usize, floor: Sum) {
        let slot = self.slots.read(position);
        let fixed = self.fixed.shared().iter().map(|at| self.slots.read(at));
        let taken = fixed
            .filter(|fixed| fixed.touches(slot.sections()))
            .map(|fixed| (fixed.offset, fixed.end()));
        let offset = lowest_gap(floor, slot.size, slot.align, taken);
        self.slots.update(position, |slot| slot.offset = offset);
        self.spend(self.fixed.len());
    }
}

/// The greatest number that every offset is a multiple of. There is a free item.
fn grain(items: Records<'_, Item>) -> Sum {
    let multiple = |item: Item| {
        if item.is_fixed() {
            item.offset
        } else {
            item.align
        }
    };
    Sum::new(items.iter().map(|item| multiple(item).wide()).fold(0, gcd))
}

#[inline(always)]
pub(super) fn within<'a, R: Record>(
    values: &'a mut RecordsMut<'_, R>,
    sections: Interval,
) -> RecordsMut<'a, R> {
    values.between(sections.start, sections.end)
}

#[inline(always)]
pub(super) fn raise(values: &mut RecordsMut<'_, Sum>, sections: Interval, least: Sum) {
    within(values, sections).update_each(|value| *value = least.max(*value));
}
