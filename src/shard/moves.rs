//! The lists of a reshard's moves. All come from one [`Walk`] over the other side's blocks.

use super::walk::{Receivers, Walk};
use super::{Incoming, Move, Outgoing, Reshard};
use crate::storage::into_iter;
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

        impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> Iterator
            for $name<'_, T, MAX_RANK, MAX_MESH_RANK>
        {
            type Item = Move<T, MAX_RANK>;

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                self.next_move()
            }

            // That of `core` can panic.
            fn count(self) -> usize {
                self.fold(0, |count, _| count.saturating_add(1))
            }
        }

        impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize> core::iter::FusedIterator
            for $name<'_, T, MAX_RANK, MAX_MESH_RANK>
        {
        }

        $crate::storage::plan!(
            [T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize]
            $name<'_, T, MAX_RANK, MAX_MESH_RANK>,
            [Move<T, MAX_RANK>; |moves| moves.clone().count()]
        );

        impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
            $crate::storage::Entries<Move<T, MAX_RANK>> for $name<'_, T, MAX_RANK, MAX_MESH_RANK>
        {
            fn write_entries(&self, table: &mut [Move<T, MAX_RANK>]) -> usize {
                $crate::storage::write_all(self.clone(), table)
            }
        }
    };
}
pub(super) use move_list;

move_list! {
    /// The moves that one device sends or receives. [Example](Reshard#example).
    Involving<'a> {
        incoming: Incoming<'a, T, MAX_RANK, MAX_MESH_RANK>,
        outgoing: Outgoing<'a, T, MAX_RANK, MAX_MESH_RANK>,
    }
}

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Involving<'_, T, MAX_RANK, MAX_MESH_RANK>
{
    /// The order goes receiver by receiver, so the incoming moves come in one stretch.
    fn next_move(&mut self) -> Option<Move<T, MAX_RANK>> {
        let Self { incoming, outgoing } = self;
        loop {
            let receivers = &outgoing.receivers;
            let next_receiver = (
                receivers.walk.sides(),
                receivers.device(incoming.reshard.new),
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

impl<T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Moves<'_, T, MAX_RANK, MAX_MESH_RANK>
{
    #[inline]
    fn next_move(&mut self) -> Option<Move<T, MAX_RANK>> {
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
