use tileplan::stream::Stream;

use super::*;
use crate::model::stream::{Plain, PlainLayer, execute};

vectors!(stream(
    tensors: Vec<(usize, u64)>, layers: Vec<PlainLayer>, inputs: Vec<usize>, outputs: Vec<usize>,
    align: usize, least: u64, at_most: u64
) {
    let plain = Plain { tensors, layers, inputs, outputs };
    plain.with_graph::<T, _>(|graph| {
        let planner = Stream::new(&graph.unwrap()).align(align).unwrap().effort(5000).without_tail();
        match planner.solve(&mut dirty_arena(planner.arena_len())[..]) {
            Ok(plan) => {
                execute(&plain, &plan, align);
                assert!((least..=at_most).contains(&wide(plan.max_live())));
                Some(())
            }
            Err(error) => {
                assert_eq!(error, Error::Overflow(Quantity::Peak));
                assert!(narrow::<T>(2 * at_most).is_none());
                None
            }
        }
    })??;
});
