use super::moves::move_list;
use super::walk::{Receivers, meeting};
use super::{Count, Move, Reshard};
use crate::Int;

move_list! {
    /// The moves that one device sends. [Example](Reshard#example).
    Outgoing<'a> {
        reshard: Reshard<'a, T, MAX_RANK, MAX_MESH_RANK>,
        sender: Count,
        /// The first holder of the sender's old block, and which replica the sender is.
        held: Count,
        copy: Count,
        /// Between calls, it stands on a receiver that this sender serves.
        pub(super) receivers: Receivers<T, MAX_RANK>,
        /// The turn of the first replica of the new block that it stands on.
        first_turn: Count,
    }
}

impl<'a, T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Outgoing<'a, T, MAX_RANK, MAX_MESH_RANK>
{
    pub(super) fn new(reshard: Reshard<'a, T, MAX_RANK, MAX_MESH_RANK>, sender: Count) -> Self {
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

    #[inline]
    fn next_move(&mut self) -> Option<Move<T, MAX_RANK>> {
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
