use super::Memory;
use crate::num::Sum;
use crate::storage::{
    Entries, List, Records, format_as_list, list, plan, plan_of_items, write_all,
};
use crate::{Arena, Word};

/// The result of [`Pack`](super::Pack): a list of parts, each of which lists its items.
///
/// As a [`Plan`](crate::Plan), it writes a table with the number of each item's part. Every method
/// takes constant time. [Example](super::Pack#example).
#[derive(Clone)]
#[must_use]
pub struct Packing<A> {
    arena: A,
    summary: Summary,
}

#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub(super) items: usize,
    pub(super) parts: usize,
    pub(super) heaviest: Sum,
    pub(super) lower_bound: Sum,
}

impl<A: Arena> Packing<A> {
    pub(super) fn new(arena: A, summary: Summary) -> Self {
        Self { arena, summary }
    }

    /// The weight of the heaviest part.
    #[must_use]
    pub fn heaviest(&self) -> u64 {
        self.summary.heaviest.wide()
    }

    /// A weight that no packing's heaviest part is below. It may be that none reaches it.
    #[must_use]
    pub fn lower_bound(&self) -> u64 {
        self.summary.lower_bound.wide()
    }

    /// Whether the heaviest part is at the lower bound, which proves that no packing is better.
    #[must_use]
    pub fn is_optimal(&self) -> bool {
        self.heaviest() == self.lower_bound()
    }

    /// The part that holds `item`, or `None` if there is no such item.
    #[must_use]
    pub fn owner(&self, item: usize) -> Option<usize> {
        self.memory().owners.get(item)
    }

    fn memory(&self) -> Memory<'_, &[Word]> {
        let Summary { items, parts, .. } = self.summary;
        Memory::carve(&mut self.arena.stored_words(), items, parts)
    }
}

impl<'a, A: Arena> List for &'a Packing<A> {
    type Item = PackedPart<'a>;

    fn item_count(&self) -> usize {
        self.summary.parts
    }

    fn item(&self, position: usize) -> PackedPart<'a> {
        let memory = Packing::memory(self);
        let part = memory.parts.get(position).unwrap_or_default();
        let end = part.first.wrapping_add(part.count);
        PackedPart {
            items: memory.members.between(part.first, end),
            weight: part.weight,
        }
    }
}

list!(owner [A: Arena] Packing<A>, PackedPart<'_>, "parts");
format_as_list!([A: Arena] Packing<A>);
plan!([A: Arena] Packing<A>, [usize; |packing| packing.summary.items]);

impl<A: Arena> Entries<usize> for Packing<A> {
    fn write_entries(&self, table: &mut [usize]) -> usize {
        write_all(self.memory().owners.iter(), table)
    }
}

/// One part of a [`Packing`]: the numbers of its items, in ascending order.
/// [Example](super::Pack#example).
#[derive(Clone, Copy)]
#[must_use]
pub struct PackedPart<'a> {
    items: Records<'a, usize>,
    weight: Sum,
}

impl PackedPart<'_> {
    /// The sum of its items' weights, in constant time.
    #[must_use]
    pub fn weight(&self) -> u64 {
        self.weight.wide()
    }
}

impl List for PackedPart<'_> {
    type Item = usize;

    fn item_count(&self) -> usize {
        self.items.len()
    }

    fn item(&self, position: usize) -> usize {
        self.items.read(position)
    }
}

list!(view ['a] PackedPart<'a>, usize, "items");
format_as_list!([] PackedPart<'_>);
plan_of_items!([] PackedPart<'_>, usize);
