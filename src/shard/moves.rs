//! The lists of a reshard's moves. All come from one [`Walk`] over the other side's blocks.

use core::iter::FusedIterator;

use super::walk::Walk;
use super::{Count, Move, Reshard, Sharding};
use crate::storage::{Entries, into_iter, plan, write_all};
use crate::{Error, Int, Interval};

impl<'a, T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Reshard<'a, T, MAX_RANK, MAX_MESH_RANK>
{
    /// The moves that `device` receives, its local one included, at O(rank + mesh rank) each.
    /// [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::NoSuchDevice`] if it is in neither mesh.
    #[inline]
    pub fn incoming(
        &self,
        device: usize,
    ) -> Result<Incoming<'a, T, MAX_RANK, MAX_MESH_RANK>, Error> {
        Ok(Incoming::new(*self, self.checked(device)?))
    }

    /// The moves that `device` sends, its local one included. They take O(rank + mesh rank) for
    /// each device whose new block meets this one's old block. [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::NoSuchDevice`] if it is in neither mesh.
    #[inline]
    pub fn outgoing(
        &self,
        device: usize,
    ) -> Result<Outgoing<'a, T, MAX_RANK, MAX_MESH_RANK>, Error> {
        Ok(Outgoing::new(*self, self.checked(device)?))
    }

    /// The moves that `device` sends or receives, merged in the common [order](Self#order), with
    /// its local one once. The cost is that of both lists. [Example](Self#example).
    ///
    /// # Errors
    /// [`Error::NoSuchDevice`] if it is in neither mesh.
    #[inline]
    pub fn involving(
        &self,
        device: usize,
    ) -> Result<Involving<'a, T, MAX_RANK, MAX_MESH_RANK>, Error> {
        Ok(Involving {
            incoming: self.incoming(device)?,
            outgoing: self.outgoing(device)?,
        })
    }

    /// Every device's moves, at O(rank + mesh rank) each. [Example](Self#example).
    pub fn iter(&self) -> Moves<'a, T, MAX_RANK, MAX_MESH_RANK> {
        let mut whole = [Interval::default(); MAX_RANK];
        for (side, &len) in whole.iter_mut().zip(self.new.shape()) {
            side.end = len;
        }
        let receivers = Receivers::new(Walk::new(self.new, whole));
        let incoming = Incoming::new(*self, receivers.device(self.new));
        Moves {
            receivers,
            incoming,
        }
    }
}

/// A walk over the blocks of `other` that meet the block of `device` in `own`.
fn meeting<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>(
    own: &Sharding<T, MAX_RANK, MAX_MESH_RANK>,
    device: Count,
    other: &Sharding<T, MAX_RANK, MAX_MESH_RANK>,
) -> Walk<T, MAX_RANK> {
    if device.value() >= own.len() {
        return Walk::done();
    }
    Walk::new(other, own.sides(device))
}

/// Stands on each replica of each block of a walk in turn.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Receivers<T, const MAX_RANK: usize> {
    walk: Walk<T, MAX_RANK>,
    copy: Count,
}

impl<T: Int, const MAX_RANK: usize> Receivers<T, MAX_RANK> {
    #[inline]
    fn new(walk: Walk<T, MAX_RANK>) -> Self {
        let copy = Count::zero();
        Self { walk, copy }
    }

    #[inline]
    fn device<const MAX_MESH_RANK: usize>(
        &self,
        new: &Sharding<T, MAX_RANK, MAX_MESH_RANK>,
    ) -> Count {
        self.walk.first_holder() + new.replica_offset(self.copy)
    }

    #[inline]
    fn advance<const MAX_MESH_RANK: usize>(&mut self, new: &Sharding<T, MAX_RANK, MAX_MESH_RANK>) {
        self.copy += Count::one();
        if self.copy.value() == new.replicas() {
            self.copy = Count::zero();
            self.walk.advance(new);
        }
    }
}

macro_rules! move_list {
    ($(#[$doc:meta])* $name:ident<$lifetime:lifetime> { $($fields:tt)* }) => {
        $(#[$doc])*
        ///
        /// As a [`Plan`](crate::Plan) it writes the moves that are left, and `table_len` walks them
        /// to count them.
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[must_use = "iterators do nothing until they are consumed"]
        pub struct $name<$lifetime, T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize = 4> {
            $($fields)*
        }

        impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> FusedIterator
            for $name<'_, T, MAX_RANK, MAX_MESH_RANK>
        {
        }

        plan!(
            [T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize]
            $name<'_, T, MAX_RANK, MAX_MESH_RANK>,
            [Move<T, MAX_RANK>; |moves| moves.clone().fold(0usize, |len, _| len.saturating_add(1))]
        );

        impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> Entries<Move<T, MAX_RANK>>
            for $name<'_, T, MAX_RANK, MAX_MESH_RANK>
        {
            fn write_entries(&self, table: &mut [Move<T, MAX_RANK>]) -> usize {
                write_all(self.clone(), table)
            }
        }
    };
}

move_list! {
    /// The moves that one device receives. [Example](Reshard#example).
    Incoming<'a> {
        reshard: Reshard<'a, T, MAX_RANK, MAX_MESH_RANK>,
        receiver: Count,
        /// Which replica of its new block the receiver is.
        copy: Count,
        /// The first holder of the receiver's own old block.
        held: Count,
        old_blocks: Walk<T, MAX_RANK>,
    }
}

impl<'a, T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Incoming<'a, T, MAX_RANK, MAX_MESH_RANK>
{
    fn new(reshard: Reshard<'a, T, MAX_RANK, MAX_MESH_RANK>, receiver: Count) -> Self {
        Self {
            reshard,
            receiver,
            copy: reshard.new.as_replica(receiver).1,
            held: reshard.old.as_replica(receiver).0,
            old_blocks: meeting(reshard.new, receiver, reshard.old),
        }
    }

    #[inline]
    fn sender(&self) -> Count {
        let (reshard, walk) = (self.reshard, &self.old_blocks);
        let first_holder = walk.first_holder();
        if reshard.old.replicas() == 1 {
            return first_holder;
        }
        if first_holder == self.held {
            return self.receiver;
        }
        let turn = reshard.first_turn(&walk.sides(), &walk.within) + self.copy;
        first_holder + reshard.old.replica_offset(reshard.serving_replica(turn))
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> Iterator
    for Incoming<'_, T, MAX_RANK, MAX_MESH_RANK>
{
    type Item = Move<T, MAX_RANK>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.old_blocks.is_done {
            return None;
        }
        let from = (self.sender(), self.old_blocks.sides());
        let to = (self.receiver, self.old_blocks.within);
        self.old_blocks.advance(self.reshard.old);
        Some(Move::between(from, to, self.reshard.old.rank()))
    }
}

move_list! {
    /// The moves that one device sends. [Example](Reshard#example).
    Outgoing<'a> {
        reshard: Reshard<'a, T, MAX_RANK, MAX_MESH_RANK>,
        sender: Count,
        /// The first holder of the sender's old block, and which replica the sender is.
        held: Count,
        copy: Count,
        /// Between calls, it stands on a receiver that this sender serves.
        receivers: Receivers<T, MAX_RANK>,
        /// The turn of the first replica of the new block that it stands on.
        first_turn: Count,
    }
}

impl<'a, T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Outgoing<'a, T, MAX_RANK, MAX_MESH_RANK>
{
    fn new(reshard: Reshard<'a, T, MAX_RANK, MAX_MESH_RANK>, sender: Count) -> Self {
        let (held, copy) = reshard.old.as_replica(sender);
        let mut outgoing = Self {
            reshard,
            sender,
            held,
            copy,
            receivers: Receivers::new(meeting(reshard.old, sender, reshard.new)),
            first_turn: Count::zero(),
        };
        if reshard.old.replicas() > 1 {
            outgoing.skip_others_receivers();
        }
        outgoing
    }

    /// Passes the receivers that another replica serves.
    fn skip_others_receivers(&mut self) {
        let reshard = self.reshard;
        while !self.receivers.walk.is_done {
            let Receivers { walk, copy } = &self.receivers;
            if copy.is_zero() {
                self.first_turn = reshard.first_turn(&walk.within, &walk.sides());
            }
            let receiver = self.receivers.device(reshard.new);
            let is_my_turn = reshard.serving_replica(self.first_turn + *copy) == self.copy;
            if receiver == self.sender
                || (is_my_turn && reshard.old.as_replica(receiver).0 != self.held)
            {
                return;
            }
            self.receivers.advance(reshard.new);
        }
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> Iterator
    for Outgoing<'_, T, MAX_RANK, MAX_MESH_RANK>
{
    type Item = Move<T, MAX_RANK>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (Reshard { old, new }, walk) = (self.reshard, &self.receivers.walk);
        if walk.is_done {
            return None;
        }
        let from = (self.sender, walk.within);
        let to = (self.receivers.device(new), walk.sides());
        self.receivers.advance(new);
        if old.replicas() > 1 {
            self.skip_others_receivers();
        }
        Some(Move::between(from, to, old.rank()))
    }
}

move_list! {
    /// The moves that one device sends or receives. [Example](Reshard#example).
    Involving<'a> {
        incoming: Incoming<'a, T, MAX_RANK, MAX_MESH_RANK>,
        outgoing: Outgoing<'a, T, MAX_RANK, MAX_MESH_RANK>,
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> Iterator
    for Involving<'_, T, MAX_RANK, MAX_MESH_RANK>
{
    type Item = Move<T, MAX_RANK>;

    /// The order goes receiver by receiver, so the incoming moves come in one stretch.
    fn next(&mut self) -> Option<Self::Item> {
        let Self { incoming, outgoing } = self;
        loop {
            let receivers = &outgoing.receivers;
            let next_receiver = (
                receivers.walk.sides(),
                receivers.device(outgoing.reshard.new),
            );
            let own_turn_has_come = receivers.walk.is_done
                || next_receiver >= (incoming.old_blocks.within, incoming.receiver);
            if own_turn_has_come && !incoming.old_blocks.is_done {
                return incoming.next();
            }
            let step = outgoing.next()?;
            if !step.is_local() {
                return Some(step);
            }
        }
    }
}

move_list! {
    /// The moves of all devices. [Example](Reshard#example).
    Moves<'a> {
        receivers: Receivers<T, MAX_RANK>,
        incoming: Incoming<'a, T, MAX_RANK, MAX_MESH_RANK>,
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> Iterator
    for Moves<'_, T, MAX_RANK, MAX_MESH_RANK>
{
    type Item = Move<T, MAX_RANK>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let reshard = self.incoming.reshard;
        if self.incoming.old_blocks.is_done && !self.receivers.walk.is_done {
            self.receivers.advance(reshard.new);
            if !self.receivers.walk.is_done {
                self.incoming = Incoming::new(reshard, self.receivers.device(reshard.new));
            }
        }
        self.incoming.next()
    }
}

into_iter!(
    ['a, T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize]
    Reshard<'a, T, MAX_RANK, MAX_MESH_RANK>, Moves<'a, T, MAX_RANK, MAX_MESH_RANK>
);
