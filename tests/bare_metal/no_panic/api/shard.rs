use tileplan::Int;
use tileplan::PlanOf;
use tileplan::layout::Block;
use tileplan::shard::{
    Cut, Incoming, Involving, Mesh, MeshAxis, Move, Moves, Outgoing, Owners, Reshard, Rule,
    Sharding, TensorAxis, fused_len, fused_views,
};

use super::families::{iterable, lists, plan, skipping, value};
use crate::link::keep;

pub fn link_untyped() {
    keep![
        Mesh::<4>::new,
        Mesh::<4>::rank,
        Mesh::<4>::shape,
        Mesh::<4>::devices,
        Mesh::<4>::coordinates,
        Mesh::<4>::device,
    ];
    value::<(Mesh, MeshAxis, TensorAxis, Rule)>();
}

pub fn link<T: Int>() {
    keep![
        Cut::<T>::new,
        Cut::<T>::chunk,
        Cut::<T>::balanced,
        Cut::<T>::grain,
        Mesh::<4>::best_for::<T>,
        Sharding::<T, 3>::new,
        Sharding::<T, 3>::on_best_mesh,
        Sharding::<T, 3>::shape,
        Sharding::<T, 3>::mesh,
        Sharding::<T, 3>::replicas,
        Sharding::<T, 3>::local_view,
        Sharding::<T, 3>::block,
        Sharding::<T, 3>::owners,
        Owners::<T, 3>::local_point,
        Owners::<T, 3>::local_index,
        fused_views::<T, 3, 4, 3>,
        fused_len::<T, 3, 4>,
        Reshard::<T, 3>::new,
        Reshard::<T, 3>::devices,
        Reshard::<T, 3>::incoming,
        Reshard::<T, 3>::outgoing,
        Reshard::<T, 3>::involving,
        Reshard::<T, 3>::iter,
        Move::<T, 3>::is_local,
        Move::<T, 3>::default,
    ];
    lists![Sharding<T, 3>, Owners<T, 3>];
    plan::<Sharding<T, 3>, Block<T, 3>>();
    plan::<Owners<T, 3>, usize>();
    value::<Cut<T>>();
    value::<(Sharding<T, 3>, Reshard<T, 3>, Move<T, 3>)>();
    iterable::<Reshard<T, 3>>();
    iterable::<&Reshard<T, 3>>();
    moves::<T, Incoming<T, 3>>();
    moves::<T, Outgoing<T, 3>>();
    moves::<T, Involving<T, 3>>();
    moves::<T, Moves<T, 3>>();
}

fn moves<T: Int, L: Iterator + PlanOf<Move<T, 3>>>() {
    iterable::<L>();
    skipping::<L>();
    plan::<L, Move<T, 3>>();
}
