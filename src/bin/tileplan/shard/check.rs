//! Carries out a reshard on real arrays, with a mailbox for each pair of devices.

use std::collections::HashMap;

use tileplan::layout::{Layout, View};

use super::{Block, MAX_RANK, Reshard, Sharding};
use crate::Result;

/// Shortens long axes to a prime, so that the pieces are uneven and the array stays small.
pub fn small_shape(shape: &[u64]) -> Vec<u64> {
    const LONGEST: [u64; MAX_RANK + 1] = [1, 4093, 61, 17, 7];
    shape
        .iter()
        .map(|&len| len.min(LONGEST[shape.len()]))
        .collect()
}

/// Senders use only their outgoing moves and receivers their incoming ones, as real devices would.
pub fn run_moves(old: &Sharding, new: &Sharding) -> Result {
    let reshard = Reshard::new(old, new)?;
    let mut mail = HashMap::new();
    for (sender, block) in old.iter().enumerate() {
        let memory = contents(old.shape(), &block);
        for step in reshard.outgoing(sender)? {
            let source = offsets(old.local_view(sender)?.block(&step.source)?);
            let message: Vec<_> = source.map(|offset| memory[offset]).collect();
            mail.insert((sender, step.receiver), message);
        }
    }
    for (receiver, block) in new.iter().enumerate() {
        let mut memory = vec![u64::MAX; block.elements() as usize];
        for step in reshard.incoming(receiver)? {
            let sender = step.sender;
            let message = mail
                .remove(&(sender, receiver))
                .ok_or_else(|| format!("device {receiver} waits for device {sender} in vain"))?;
            let destination = offsets(new.local_view(receiver)?.block(&step.destination)?);
            for (offset, value) in destination.zip(message) {
                memory[offset] = value;
            }
        }
        if memory != contents(new.shape(), &block) {
            return Err(format!("device {receiver} did not get its block").into());
        }
    }
    match mail.len() {
        0 => Ok(()),
        unread => Err(format!("{unread} messages were never received").into()),
    }
}

/// Each element's value is its row-major number in the tensor, worked out without the library.
fn contents(shape: &[u64], block: &Block) -> Vec<u64> {
    let axes = shape.iter().zip(block.intervals());
    axes.fold(vec![0], |outer, (len, &side)| {
        let row = |outer: u64| side.into_iter().map(move |at| outer * len + at);
        outer.into_iter().flat_map(row).collect()
    })
}

fn offsets(view: View<u64, MAX_RANK>) -> impl Iterator<Item = usize> {
    let addresses = (0..view.elements()).filter_map(move |element| view.address(element));
    addresses.map(|address| address.offset as usize)
}
