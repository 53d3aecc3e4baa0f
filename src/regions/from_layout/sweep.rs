//! From one tile's sorted pieces to its regions.

use super::aliases::Aliases;
use crate::Int;
use crate::layout::{Alias, Order, Piece};
use crate::num::Num;
use crate::regions::store::{Link, Origin, Writer};
use crate::storage::RecordsMut;
use crate::storage::heap::{remove_top, sift_up};

/// Walks up the addresses, and gives each to the lowest-numbered element there. Stops at the first
/// alias that the policy rejects, and returns it.
///
/// The pieces that cover the current address form a heap in the records already walked past.
/// Without aliases it never holds more than one.
#[inline]
pub(super) fn sweep<T: Int>(
    mut pieces: RecordsMut<'_, Piece<T>>,
    aliases: Aliases,
    order: Order,
    writer: &mut Writer<'_, T>,
    tile: usize,
) -> Option<Alias<T>> {
    let by_element = |piece: Piece<T>| piece.first_element;
    let (mut next, mut live) = (0usize, 0usize);
    let (mut buffer, mut offset) = (Num::zero(), Num::zero());
    let mut next_element = None;
    loop {
        // How far the addresses can go before another piece starts.
        let mut stop = Num::new(u64::MAX);
        while let Some(piece) = pieces.get(next) {
            if (piece.buffer, piece.start) != (buffer, offset) {
                if live > 0 {
                    if piece.buffer == buffer {
                        stop = piece.start;
                    }
                    break;
                }
                (buffer, offset, next_element) = (piece.buffer, piece.start, None);
            }
            if live > 0 && aliases == Aliases::Reject {
                return Some((buffer.wide() as u32, offset));
            }
            sift_up(&mut pieces, live, piece, by_element);
            (next, live) = (next.wrapping_add(1), live.wrapping_add(1));
        }
        if live == 0 {
            return None;
        }

        let lowest = pieces.read(0);
        let element = lowest.first_element + (offset - lowest.start);
        let len = stop.min(lowest.end) - offset;
        let link = match next_element {
            None => Link::NewRegion,
            Some(expected) if expected == element || order == Order::Addresses => {
                Link::SameInterval
            }
            Some(_) => Link::SameRegion,
        };
        let region = writer.push(tile, element, len, link);
        if link == Link::NewRegion {
            writer.origins.write(region, Origin { buffer, offset });
        }
        offset += len;
        next_element = Some(element + len);

        while live > 0 && pieces.read(0).end <= offset {
            live = live.wrapping_sub(1);
            if live > 0 {
                remove_top(&mut pieces, live, by_element);
            }
        }
    }
}
