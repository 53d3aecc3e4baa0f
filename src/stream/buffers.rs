//! Which buffers a network has, and how they look to the placement.

use super::tables::{Holding, Network, Slot, Tables};
use crate::Int;
use crate::graph::{LayerKind, Tensor};
use crate::num::Sum;
use crate::placement::{Buffer, BufferList};
use crate::storage::{Records, RecordsMut, numbered};

/// All of an input is alive at once, and placement slows with the square of that. Larger buffers
/// die a little later, which costs under 0.4% of the input.
const MOST_INPUT_BUFFERS: usize = 512;
/// Stands for the length of a solid tensor until it is cut, to tell it from one of a single row.
const SOLID: usize = 0;

/// Fills in the holdings and the buffers' sizes. Returns the number of buffers, or `None` if their
/// bytes add up to more than `u64` holds.
#[inline(never)]
pub(super) fn lay_out<T: Int>(network: &Network<'_, T>, tables: &mut Tables<'_>) -> Option<usize> {
    count_rows(network, &mut tables.holdings);
    let (mut buffers, mut total, mut inputs_end) = (0usize, Sum::zero(), Sum::zero());
    for position in 0..tables.holdings.len() {
        let mut holding = tables.holdings.read(position);
        let (size, mut packed_bytes) = match network.graph.tensors().get(position) {
            Some(tensor) => (
                cut_tensor(network, tensor, &mut holding)?,
                Sum::new(tensor.bytes()),
            ),
            None => {
                let layer = position.wrapping_sub(network.graph.tensors().len());
                let size = network.scratch_before(tables.holdings.shared(), layer, usize::MAX)?;
                holding.writer = layer.wrapping_add(1);
                holding.len = match network.kind(layer) {
                    _ if size.is_zero() => 0,
                    LayerKind::Rows => network.steps(layer),
                    _ => 1,
                };
                (size, Sum::zero())
            }
        };
        let bytes = size.checked_mul(Sum::of(holding.len))?;
        total = network.after(total, bytes)?;

        holding.first = buffers;
        tables.holdings.write(position, holding);
        let mut slot = Slot {
            size,
            holding: position,
            ..Slot::default()
        };
        for buffer in holding.buffers() {
            if is_fixed(holding) {
                (slot.offset, slot.size) = (inputs_end, size.min(packed_bytes));
                inputs_end += slot.size;
                packed_bytes -= slot.size;
            }
            tables.slots.write(buffer, slot);
        }
        inputs_end = network.after(inputs_end, Sum::zero())?;
        buffers = holding.buffers().end;
    }
    Some(buffers)
}

/// Settles how many buffers a tensor has, and returns the size of each.
fn cut_tensor<T: Int>(
    network: &Network<'_, T>,
    tensor: &Tensor<T>,
    holding: &mut Holding,
) -> Option<Sum> {
    let mut size = Sum::of(tensor.row_bytes());
    if holding.len == SOLID {
        (holding.len, size) = (1, Sum::new(tensor.bytes()));
    } else if holding.is_input() {
        while holding.len > MOST_INPUT_BUFFERS {
            holding.len = holding.len.div_ceil(2);
            holding.shift = holding.shift.wrapping_add(1);
            size += size;
        }
        return Some(size);
    }
    network.after(Sum::zero(), size)
}

/// The rows of an input are packed, so they cannot move one by one.
#[inline]
fn is_fixed(holding: Holding) -> bool {
    holding.is_input() && holding.len > 1
}

/// Gives each tensor its writer, and a buffer for each row unless it is solid.
fn count_rows<T: Int>(network: &Network<'_, T>, holdings: &mut RecordsMut<'_, Holding>) {
    holdings.fill(Holding::default());
    for (tensor, given) in numbered(network.graph.tensors()) {
        holdings.update(tensor, |holding| holding.len = given.rows());
    }
    let make_solid = |holding: &mut Holding| holding.len = SOLID;
    for (layer, given) in numbered(network.graph.layers()) {
        for source in given.reads() {
            if network.slide(layer, source).is_none() {
                holdings.update(source.tensor(), make_solid);
            }
        }
        for &tensor in given.writes() {
            holdings.update(tensor, |holding| holding.writer = layer.wrapping_add(1));
            if network.kind(layer) != LayerKind::Rows {
                holdings.update(tensor, make_solid);
            }
        }
    }
    for &tensor in network.graph.outputs() {
        holdings.update(tensor, make_solid);
    }
}

/// Buffers whose lifetimes are known.
pub(super) struct ToPlace<'a> {
    pub(super) holdings: Records<'a, Holding>,
    pub(super) slots: Records<'a, Slot>,
    pub(super) align: Sum,
}

impl BufferList<u64> for ToPlace<'_> {
    fn count(&self) -> usize {
        self.slots.len()
    }

    fn buffer(&self, position: usize) -> Buffer<u64> {
        let slot = self.slots.read(position);
        let buffer = Buffer::new(slot.size.wide(), slot.born..slot.died);
        if is_fixed(self.holdings.read(slot.holding)) {
            buffer.fixed_at(slot.offset.wide())
        } else {
            buffer.align(self.align.wide())
        }
    }
}
