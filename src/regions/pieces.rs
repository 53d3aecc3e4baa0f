//! Each tile's elements as address runs, sorted and swept into a [`Table`].

use super::coverage::{self, Survey};
use super::mapping::Lists;
use super::sort::sort;
use super::sweep::sweep;
use super::table::{self, Table, Writer};
use super::{Aliases, SolvedTiles};
use crate::layout::{Alias, Order, Piece, Slabs, Walker};
use crate::num::Num;
use crate::storage::{read_or_default, reserve, take_records, words_for, write};
use crate::{Arena, Argument, Error, Int, Interval, Word};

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

/// The table, and then one tile's pieces. Until its records are written, they are the sort's spare.
pub(super) const fn arena_len<T: Int>(tiles: usize, records: usize, tile_pieces: usize) -> usize {
    table::arena_len::<T>(tiles, records, true).saturating_add(words_for::<T>(tile_pieces, 4))
}

impl<'a, T: Int> Job<'a, T> {
    #[inline(always)]
    pub(super) fn new(
        layout: &'a dyn Slabs<T>,
        lists: &dyn Lists<T>,
        argument: Argument,
        order: Order,
    ) -> Result<Self, Error> {
        let survey = Survey::new(lists, argument)?;
        let (pieces, most_pieces_in_a_tile) = count_pieces(layout, lists, order);
        Ok(Self {
            layout,
            survey,
            tiles: lists.list_count(),
            pieces,
            most_pieces_in_a_tile,
            order,
            aliases: Aliases::Reject,
        })
    }

    pub(super) fn arena_len(&self) -> usize {
        let own = arena_len::<T>(self.tiles, self.records(), self.most_pieces_in_a_tile);
        own.max(coverage::arena_len::<T>(self.survey.intervals))
    }

    // Only the phases are out of line, so that their stack frames do not add up.
    #[inline(always)]
    pub(super) fn solve<A: Arena>(
        &self,
        lists: &dyn Lists<T>,
        mut arena: A,
    ) -> Result<SolvedTiles<T, A>, Error> {
        let words = reserve(&mut arena, self.arena_len())?;
        self.survey
            .check(lists, self.layout.element_count(), words)?;
        if let Some((buffer, offset)) = self.fill(lists, words) {
            return Err(Error::Aliased {
                buffer,
                offset: offset.wide(),
            });
        }
        Ok(SolvedTiles {
            arena,
            table: self.table(),
        })
    }

    fn table(&self) -> Table<T> {
        Table::new(self.tiles, self.records(), true)
    }

    /// Each piece that hides the middle of another cuts it in two.
    fn records(&self) -> usize {
        let can_cut = self.aliases == Aliases::KeepLowest && self.order == Order::Elements;
        self.pieces.saturating_mul(if can_cut { 2 } else { 1 })
    }

    /// Stops at the first alias that the policy rejects, and returns it.
    #[inline(never)]
    fn fill(&self, lists: &dyn Lists<T>, words: &mut [Word]) -> Option<Alias<T>> {
        let mut walker = Walker::new(self.layout, self.order);
        for tile in 0..self.tiles {
            walk_tile(lists, tile, &mut walker, self.pieces_in(words));
            let broadcast = walker.broadcast.filter(|_| self.aliases == Aliases::Reject);
            if let Some(alias) = broadcast.or_else(|| self.write_tile(tile, walker.runs, words)) {
                return Some(alias);
            }
        }
        None
    }

    #[inline(never)]
    fn pieces_in<'w>(&self, mut words: &'w mut [Word]) -> &'w mut [Piece<T>] {
        self.table().writer(&mut words);
        take_records::<T, 4>(&mut words, self.most_pieces_in_a_tile)
    }

    #[inline(never)]
    fn write_tile(&self, tile: usize, pieces: usize, mut words: &mut [Word]) -> Option<Alias<T>> {
        let mut writer = self.table().writer(&mut words);
        let pieces = take_records::<T, 4>(&mut words, pieces);
        let [_, end_of_last_tile, ..] = read_or_default(writer.tiles, tile.wrapping_sub(1));
        let first = Num::<T>::load(end_of_last_tile);
        let unwritten = writer.records.get_mut(first.index()..).unwrap_or_default();
        sort::<T, 4>(pieces, unwritten.as_flattened_mut().as_chunks_mut().0);
        write(writer.tiles, tile, Writer::empty_tile(first));
        sweep(pieces, self.aliases, self.order, &mut writer, tile)
    }
}

/// The pieces of all tiles together, and of the tile that has most.
#[inline(never)]
fn count_pieces<T: Int>(
    layout: &dyn Slabs<T>,
    lists: &dyn Lists<T>,
    order: Order,
) -> (usize, usize) {
    let (mut walker, mut total, mut most) = (Walker::new(layout, order), 0usize, 0);
    for tile in 0..lists.list_count() {
        walk_tile(lists, tile, &mut walker, &mut []);
        (total, most) = (total.saturating_add(walker.runs), walker.runs.max(most));
    }
    (total, most)
}

/// Neighbours in the list that adjoin are read as one interval, which has fewer runs. Elements
/// out of range are passed over, for the check to report in its turn.
#[inline(never)]
fn walk_tile<T: Int>(
    lists: &dyn Lists<T>,
    tile: usize,
    walker: &mut Walker<'_, T>,
    pieces: &mut [Piece<T>],
) {
    walker.runs = 0;
    let mut spare = Interval::default();
    let mut intervals = lists.list_at(tile, &mut spare);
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
        walker.walk(start, end, pieces);
    }
}
