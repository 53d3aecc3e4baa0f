//! One look at a partial placement: whether it is a dead end, and if not, which item comes next.

use super::slot::Slot;
use super::state::{State, raise, within};
use crate::Interval;
use crate::num::Sum;
use crate::placement::bytes::{checked_end, highest, remainder, saturating_end};

/// The blame for one dead end, in units that are small enough to fade by degrees.
pub(super) const BLAME: usize = 16;
/// Blame stops here, so that it is the same whatever the width of `usize`.
const MOST_BLAME: usize = u16::MAX as usize;
/// A look at an item costs about as much as this many looks at a section.
const ITEM_EFFORT: usize = 8;

pub(super) enum Choice {
    /// Every item is placed.
    Done,
    /// The items in these sections cannot all fit.
    DeadEnd(Interval),
    /// Place this item, and if that fails, ban it.
    Try(usize),
    /// If any placement can follow, one with this item next can.
    Forced(usize),
    /// An item just like this one has failed here.
    Ban(usize),
}

impl State<'_> {
    #[inline(never)]
    pub(super) fn choose(&mut self, target: Sum) -> Choice {
        let Some(sections) = self.gather_group() else {
            return Choice::Done;
        };
        let allowed = self.members().filter(|(_, slot)| !slot.is_banned());
        let Some(height) = allowed.map(|(_, slot)| slot.offset).reduce(Sum::min) else {
            return Choice::DeadEnd(sections);
        };
        match self.find_overflow(sections, height, target) {
            Some(overflow) => {
                self.blame(overflow);
                Choice::DeadEnd(overflow)
            }
            None => self.pick(sections, height),
        }
    }

    /// Finds the first group that reaches past the focus, or else the first of all. Groups do not
    /// affect each other, so the one that failed last is finished before any work goes into others.
    fn gather_group(&mut self) -> Option<Interval> {
        loop {
            let (mut sections, mut len) = (Interval::new(0, 0), 0usize);
            let mut position = self.group_start;
            while let Some(slot) = self.slots.get(position) {
                if slot.first_section >= sections.end && sections.end > self.focus {
                    break;
                }
                if !slot.is_placed() {
                    if slot.first_section >= sections.end {
                        (sections.start, len) = (slot.first_section, 0);
                    }
                    sections.end = sections.end.max(slot.end_section);
                    self.group.write(len, position);
                    len = len.wrapping_add(1);
                }
                position = position.wrapping_add(1);
            }
            self.spend(position.wrapping_sub(self.group_start));
            if sections.end > self.focus {
                (self.group_start, self.group_len) = (self.group.read(0), len);
                return Some(sections);
            }
            if self.group_start == 0 && self.focus == 0 {
                return None;
            }
            (self.group_start, self.focus) = (0, 0);
        }
    }

    /// Sections whose items cannot fit. No item of the group will lie below `height`.
    #[inline(never)]
    fn find_overflow(&mut self, sections: Interval, height: Sum, target: Sum) -> Option<Interval> {
        let fits = |offset, size| checked_end(offset, size).is_some_and(|end| end <= target);
        within(&mut self.floors, sections).fill(highest());
        within(&mut self.spares, sections).fill(Sum::zero());
        for member in 0..self.group_len {
            let position = self.group.read(member);
            let slot = self.slots.read(position);
            self.spend(slot.sections().len());
            self.spend(ITEM_EFFORT);
            let mut offset = slot.offset;
            if slot.is_banned() {
                self.spend(self.group_len);
                offset = self.lowest_support(position, height);
            }
            if !fits(offset, slot.size) {
                return Some(slot.sections());
            }
            within(&mut self.floors, slot.sections())
                .update_each(|floor| *floor = offset.min(*floor));
            if self.has_padding {
                raise(&mut self.spares, slot.sections(), slot.padding);
            }
        }
        let mut sections = sections.into_iter();
        let full =
            sections.find(|&section| !fits(self.floors.read(section), self.need(section)))?;
        Some(Interval::new(full, full.wrapping_add(1)))
    }

    /// The lowest that a banned item can lie. It must rest on another, and if no other can take any
    /// of its room, it could as well drop to where it has failed.
    fn lowest_support(&self, position: usize, height: Sum) -> Sum {
        let banned = self.slots.read(position);
        let (mut lowest, mut is_displaced) = (highest(), false);
        for (other, slot) in self.members() {
            if other != position && slot.touches(banned.sections()) {
                lowest = lowest.min(saturating_end(slot.offset.max(height), slot.size));
                is_displaced |= slot.offset.max(height) < banned.end();
            }
        }
        if is_displaced { lowest } else { highest() }
    }

    fn blame(&mut self, sections: Interval) {
        let add = |blame: &mut usize| *blame = blame.saturating_add(BLAME).min(MOST_BLAME);
        self.focus = sections.start;
        self.blames.update(sections.start, add);
        for member in 0..self.group_len {
            self.slots.update(self.group.read(member), |slot| {
                if slot.touches(sections) {
                    add(&mut slot.blame);
                }
            });
        }
    }

    /// Among the items that can lie at `height`, takes the section that has the fewest for its
    /// blame, and there the item with the highest priority.
    #[inline(never)]
    fn pick(&mut self, sections: Interval, height: Sum) -> Choice {
        let is_ready = |slot: Slot| slot.offset == height && !slot.is_banned();
        within(&mut self.choices, sections).fill(0);
        for member in 0..self.group_len {
            let position = self.group.read(member);
            let slot = self.slots.read(position);
            if !is_ready(slot) {
                continue;
            }
            if slot.is_fixed() || slot.sections() == sections && self.can_go_under_all(position) {
                return Choice::Forced(position);
            }
            within(&mut self.choices, slot.sections())
                .update_each(|count| *count = count.wrapping_add(1));
            self.spend(slot.sections().len());
        }

        let (mut tightest, mut fewest, mut its_weight) = (0usize, Sum::one(), Sum::zero());
        for section in sections {
            let choices = Sum::of(self.choices.read(section));
            let weight = Sum::of(self.blames.read(section)) + Sum::of(BLAME);
            if !choices.is_zero() && choices * its_weight < fewest * weight {
                (tightest, fewest, its_weight) = (section, choices, weight);
            }
        }
        self.spend(sections.len());

        let (mut position, mut best) = (0usize, Slot::default());
        for (other, slot) in self.members() {
            if is_ready(slot)
                && slot.sections().contains(tightest)
                && slot.priority >= best.priority
            {
                (position, best) = (other, slot);
            }
        }
        let likeness = |slot: Slot| (slot.offset, slot.sections(), slot.size, slot.align);
        let mut banned = self.members().filter(|(_, slot)| slot.is_banned());
        if banned.any(|(_, slot)| likeness(slot) == likeness(best)) {
            return Choice::Ban(position);
        }
        Choice::Try(position)
    }

    /// An item that is alive throughout its group has each other one wholly above or below it. It
    /// can swap with those below, if they are free to move up by its size.
    fn can_go_under_all(&mut self, position: usize) -> bool {
        self.spend(self.group_len);
        let size = self.slots.read(position).size;
        self.members().all(|(other, slot)| {
            other == position || !slot.is_fixed() && remainder(size, slot.align).is_zero()
        })
    }
}
