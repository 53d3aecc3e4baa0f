use super::Graph;
use crate::Int;
use crate::placement::Buffer;
use crate::storage::{List, format_as_list, list, numbered, plan_of_items, read};

/// The buffers of a [`Graph`] whose layers run whole, each as one step, in their order.
///
/// There is one for each tensor, and then one for each layer's scratch, which may have no bytes.
/// Inputs are alive from the first step, and outputs to the last. A tensor's buffer takes one pass
/// over the layers to find. [Example](super#example).
#[derive(Clone, Copy)]
#[must_use]
pub struct Lifetimes<'a, T = usize>(pub(super) Graph<'a, T>);

impl<T: Int> List for Lifetimes<'_, T> {
    type Item = Buffer<T>;

    #[inline]
    fn item_count(&self) -> usize {
        self.0.tensors().len().saturating_add(self.0.layers().len())
    }

    fn item(&self, position: usize) -> Buffer<T> {
        let graph = &self.0;
        let Some(tensor) = graph.tensors().get(position) else {
            let layer = position.wrapping_sub(graph.tensors().len());
            let scratch = read(graph.layers(), layer).whole_scratch_bytes();
            return Buffer::new(scratch, layer..layer.wrapping_add(1));
        };
        let mut buffer = Buffer::unused(T::from_wide(tensor.bytes()));
        if graph.inputs().contains(&position) {
            buffer.use_at(0);
        }
        if graph.outputs().contains(&position) {
            buffer.use_at(graph.layers().len().saturating_sub(1));
        }
        for (step, layer) in numbered(graph.layers()) {
            let is_read = layer.reads().iter().any(|read| read.tensor() == position);
            if is_read || layer.writes().contains(&position) {
                buffer.use_at(step);
            }
        }
        buffer
    }
}

list!(view ['a, T: Int] Lifetimes<'a, T>, Buffer<T>, "buffers");
format_as_list!([T: Int] Lifetimes<'_, T>, T);
plan_of_items!([T: Int] Lifetimes<'_, T>, Buffer<T>);
