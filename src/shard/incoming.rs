use super::moves::move_list;
use super::walk::{Walk, meeting};
use super::{Count, Move, Reshard};
use crate::Int;

move_list! {
    /// The moves that one device receives. [Example](Reshard#example).
    Incoming<'a> {
        pub(super) reshard: Reshard<'a, T, MAX_RANK, MAX_MESH_RANK>,
        pub(super) receiver: Count,
        /// Which replica of its new block the receiver is.
        copy: Count,
        /// The first holder of the receiver's own old block.
        held: Count,
        pub(super) old_blocks: Walk<T, MAX_RANK>,
    }
}

impl<'a, T: Int, const MAX_RANK: usize, const MAX_MESH_RANK: usize>
    Incoming<'a, T, MAX_RANK, MAX_MESH_RANK>
{
    pub(super) fn new(reshard: Reshard<'a, T, MAX_RANK, MAX_MESH_RANK>, receiver: Count) -> Self {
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

    #[inline]
    fn next_move(&mut self) -> Option<Move<T, MAX_RANK>> {
        if self.old_blocks.is_done {
            return None;
        }
        let from = (self.sender(), self.old_blocks.sides());
        let to = (self.receiver, self.old_blocks.within);
        self.old_blocks.advance(self.reshard.old);
        Some(Move::between(from, to, self.reshard.old.rank()))
    }
}
