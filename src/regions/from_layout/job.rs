//! Each tile's elements as pieces of memory, sorted and swept into a [`Table`].

use super::aliases::Aliases;
use super::sweep::sweep;
use crate::layout::{Alias, Order, Piece, Slabs, Walker};
use crate::regions::mapping::{IntervalLists, Place, Survey};
use crate::regions::store::{SolvedTiles, Table, Tile};
use crate::storage::{RecordsMut, arena_layout, merge_sort};
use crate::{Arena, Error, Int, Word};

arena_layout! {
    /// What follows the table.
    struct Scratch<T>(tile_pieces: usize) {
        pieces: [Piece<T>; tile_pieces],
    }
}

pub(super) const fn arena_len<T: Int>(tiles: usize, slots: usize, tile_pieces: usize) -> usize {
    let table = Table::<T>::new(tiles, slots, true).words();
    table.saturating_add(Scratch::<T>::words(tile_pieces))
}

/// What the planners that read a layout share.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Job<'a, T: Int> {
    layout: &'a dyn Slabs<T>,
    survey: Survey<T>,
    tiles: usize,
    pieces: usize,
    most_pieces_in_a_tile: usize,
    order: Order,
    pub(super) aliases: Aliases,
}

impl<'a, T: Int> Job<'a, T> {
    #[inline(always)]
    pub(super) fn new(
        layout: &'a dyn Slabs<T>,
        lists: &dyn IntervalLists<T>,
        survey: Survey<T>,
        order: Order,
    ) -> Self {
        let pieces = if survey.is_faulty() {
            Pieces::default()
        } else {
            count_pieces(layout, lists, order)
        };
        Self {
            layout,
            survey,
            tiles: lists.interval_list_count(),
            pieces: pieces.total,
            most_pieces_in_a_tile: pieces.most_in_a_tile,
            order,
            aliases: Aliases::Reject,
        }
    }

    /// Faulty intervals need only the words that it takes to say why. Aliases do not shrink the
    /// arena, since a caller may size it first and choose the policy afterwards.
    pub(super) fn arena_len(&self) -> usize {
        let check = self.survey.arena_len();
        if self.survey.is_faulty() {
            return check;
        }
        arena_len::<T>(self.tiles, self.slots(), self.most_pieces_in_a_tile).max(check)
    }

    // Only the phases are out of line, so that their stack frames do not add up.
    #[inline(always)]
    pub(super) fn solve<const IS_MAPPING: bool, A: Arena>(
        &self,
        lists: &dyn IntervalLists<T>,
        mut arena: A,
    ) -> Result<SolvedTiles<T, A>, Error> {
        let words =
            self.survey
                .check_and_reserve::<IS_MAPPING>(lists, &mut arena, self.arena_len())?;
        if let Some((buffer, offset)) = self.fill(lists, words) {
            return Err(Error::Aliased {
                buffer,
                offset: offset.wide(),
            });
        }
        Ok(SolvedTiles::new(arena, self.table()))
    }

    fn table(&self) -> Table<T> {
        Table::new(self.tiles, self.slots(), true)
    }

    /// Each piece that hides the middle of another cuts it in two.
    fn slots(&self) -> usize {
        let can_cut = self.aliases == Aliases::KeepLowest && self.order == Order::Elements;
        self.pieces.saturating_mul(if can_cut { 2 } else { 1 })
    }

    /// Stops at the first alias that the policy rejects, and returns it.
    #[inline(never)]
    fn fill(&self, lists: &dyn IntervalLists<T>, words: &mut [Word]) -> Option<Alias<T>> {
        let mut walker = Walker::new(self.layout, self.order);
        for tile in 0..self.tiles {
            walk_tile(lists, tile, &mut walker, self.pieces_in(words));
            let broadcast = walker.broadcast.filter(|_| self.aliases == Aliases::Reject);
            let alias = broadcast.or_else(|| self.write_tile(tile, walker.pieces, words));
            if alias.is_some() {
                return alias;
            }
        }
        None
    }

    #[inline(never)]
    fn pieces_in<'w>(&self, mut words: &'w mut [Word]) -> RecordsMut<'w, Piece<T>> {
        self.table().carve(&mut words);
        Scratch::<T>::carve(&mut words, self.most_pieces_in_a_tile).pieces
    }

    #[inline(never)]
    fn write_tile(&self, tile: usize, pieces: usize, mut words: &mut [Word]) -> Option<Alias<T>> {
        let mut writer = self.table().carve(&mut words);
        let mut pieces = Scratch::<T>::carve(&mut words, pieces).pieces;
        let before = writer.tiles.get(tile.wrapping_sub(1)).unwrap_or_default();
        let spare = writer.lend_slots(before.next_slot.index());
        merge_sort(pieces.reborrow(), spare, |piece| {
            (piece.buffer, piece.start)
        });
        writer.tiles.write(tile, Tile::empty(before.next_slot));
        sweep(pieces, self.aliases, self.order, &mut writer, tile)
    }
}

#[derive(Default)]
struct Pieces {
    total: usize,
    most_in_a_tile: usize,
}

#[inline(never)]
fn count_pieces<T: Int>(
    layout: &dyn Slabs<T>,
    lists: &dyn IntervalLists<T>,
    order: Order,
) -> Pieces {
    let (mut walker, mut total, mut most_in_a_tile) = (Walker::new(layout, order), 0usize, 0);
    for tile in 0..lists.interval_list_count() {
        walk_tile(lists, tile, &mut walker, RecordsMut::default());
        total = total.saturating_add(walker.pieces);
        most_in_a_tile = walker.pieces.max(most_in_a_tile);
    }
    Pieces {
        total,
        most_in_a_tile,
    }
}

/// Neighbours in the list that adjoin are read as one interval, which has fewer pieces.
#[inline(never)]
fn walk_tile<T: Int>(
    lists: &dyn IntervalLists<T>,
    tile: usize,
    walker: &mut Walker<'_, T>,
    mut pieces: RecordsMut<'_, Piece<T>>,
) {
    walker.pieces = 0;
    let mut place = Place::default();
    loop {
        let mut intervals = lists.interval_batch(tile, &mut place);
        while let Some(first) = intervals.split_off_first() {
            let (mut start, mut end) = first.ends();
            while let Some((next, rest)) = intervals.split_first() {
                match next.ends() {
                    (next_start, next_end) if next_start == end => end = next_end,
                    (next_start, next_end) if next_end == start => start = next_start,
                    _ if next.is_empty() => {}
                    _ => break,
                }
                intervals = rest;
            }
            walker.walk(start, end, pieces.reborrow());
        }
        if place.is_between_lists() {
            return;
        }
    }
}
