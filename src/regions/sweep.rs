//! From one tile's sorted address runs to its regions.

use super::Aliases;
use super::table::{Link, Writer};
use crate::Int;
use crate::layout::{Alias, Order, Piece};
use crate::num::Num;
use crate::storage::{read, write};

/// Walks up the addresses, and gives each to the lowest-numbered element there. Stops at the first
/// alias that the policy rejects, and returns it.
///
/// The pieces that cover the current address form a heap in the slots already walked past. Without
/// aliases it never holds more than one.
#[inline]
pub(super) fn sweep<T: Int>(
    pieces: &mut [Piece<T>],
    aliases: Aliases,
    order: Order,
    writer: &mut Writer<'_, T>,
    tile: usize,
) -> Option<Alias<T>> {
    let load = Num::<T>::load;
    let (mut next, mut live) = (0usize, 0usize);
    let (mut buffer, mut address) = (Num::zero(), Num::zero());
    let mut next_element = None;
    loop {
        // How far the addresses can go before another piece starts.
        let mut stop = Num::new(u64::MAX);
        while let Some(&piece @ [own_buffer, start, ..]) = pieces.get(next) {
            if (load(own_buffer), load(start)) != (buffer, address) {
                if live > 0 {
                    stop = if load(own_buffer) == buffer {
                        load(start)
                    } else {
                        stop
                    };
                    break;
                }
                (buffer, address, next_element) = (load(own_buffer), load(start), None);
            }
            if live > 0 && aliases == Aliases::Reject {
                return Some((buffer.wide() as u32, address));
            }
            sift_up::<T>(pieces, live, piece);
            (next, live) = (next.wrapping_add(1), live.wrapping_add(1));
        }
        if live == 0 {
            return None;
        }

        let [_, start, end, first_element] = read(pieces, 0);
        let (element, len) = (
            load(first_element) + (address - load(start)),
            stop.min(load(end)) - address,
        );
        let link = match next_element {
            None => Link::NewRegion,
            Some(expected) if expected == element || order == Order::Addresses => {
                Link::SameInterval
            }
            Some(_) => Link::SameRegion,
        };
        if let (Some(region), Link::NewRegion) = (writer.push(tile, element, len, link), link) {
            write(writer.origins, region, [buffer.cell(), address.cell()]);
        }
        address += len;
        next_element = Some(element + len);

        while live > 0 && load(read(pieces, 0)[2]) <= address {
            live = live.wrapping_sub(1);
            remove_top::<T>(pieces, live);
        }
    }
}

#[inline]
fn first_element<T: Int>([.., element]: Piece<T>) -> Num<T> {
    Num::load(element)
}

/// Puts `piece` into the heap, whose slot `hole` is free.
#[inline]
fn sift_up<T: Int>(heap: &mut [Piece<T>], mut hole: usize, piece: Piece<T>) {
    while let Some(parent) = hole.checked_sub(1).map(|before| before / 2) {
        if first_element::<T>(read(heap, parent)) <= first_element::<T>(piece) {
            break;
        }
        write(heap, hole, read(heap, parent));
        hole = parent;
    }
    write(heap, hole, piece);
}

/// Shrinks the heap to `len`: the hole at the top sinks to a leaf, and the last piece fills it.
#[inline]
fn remove_top<T: Int>(heap: &mut [Piece<T>], len: usize) {
    let (mut hole, mut child) = (0usize, 1usize);
    while child < len {
        let sibling = child.wrapping_add(1);
        if sibling < len
            && first_element::<T>(read(heap, sibling)) < first_element::<T>(read(heap, child))
        {
            child = sibling;
        }
        write(heap, hole, read(heap, child));
        (hole, child) = (child, child.wrapping_mul(2).wrapping_add(1));
    }
    if len > 0 {
        sift_up::<T>(heap, hole, read(heap, len));
    }
}
