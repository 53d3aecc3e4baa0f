//! Windows position by position, and tilings by walking every step of every choice.

use std::ops::Range;

use serde::Deserialize;
use tileplan::Int;
use tileplan::tiling::{self, Dimension, Kernel, Nest, Tiling};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slide {
    pub kernel: u64,
    pub stride: u64,
    pub dilation: u64,
    pub pad: (u64, u64),
}

impl Slide {
    pub fn span(&self) -> u64 {
        (self.kernel - 1) * self.dilation + 1
    }

    /// Below zero in the leading padding.
    pub fn position(&self, output: u64, tap: u64) -> i64 {
        (output * self.stride + tap * self.dilation) as i64 - self.pad.0 as i64
    }

    pub fn outputs(&self, len: u64) -> u64 {
        let fits =
            |&output: &u64| self.position(output, self.kernel - 1) < (len + self.pad.1) as i64;
        (0..).take_while(fits).count() as u64
    }

    /// The padding before, the inputs, and the padding after.
    pub fn reads(&self, len: u64, outputs: &Range<u64>) -> (u64, Range<u64>, u64) {
        let start = self.position(outputs.start, 0);
        let end = self.position(outputs.end - 1, self.kernel - 1) + 1;
        let clamp = |position: i64| position.clamp(0, len as i64) as u64;
        (
            (start..end.min(0)).count() as u64,
            clamp(start)..clamp(end),
            (start.max(len as i64)..end).count() as u64,
        )
    }

    pub fn kernel<T: Int>(&self) -> Option<Kernel<T>> {
        let kernel = Kernel::new(T::from(self.kernel)?).stride(T::from(self.stride)?);
        let kernel = kernel.dilation(T::from(self.dilation)?);
        Some(kernel.padding(T::from(self.pad.0)?, T::from(self.pad.1)?))
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dim {
    pub axis: usize,
    #[serde(default)]
    pub len: u64,
    pub window: Option<Slide>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Input,
    Output,
    Scratch,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Operand {
    pub role: Role,
    pub bytes: usize,
    pub slots: usize,
    pub dims: Vec<Dim>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Layer {
    /// Each extent and grain.
    pub axes: Vec<(u64, u64)>,
    pub operands: Vec<Operand>,
    pub align: usize,
    pub row_cost: u64,
    pub tile_cost: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    pub footprint: u64,
    pub bytes: u64,
    pub cost: u64,
}

type Block = Vec<Range<u64>>;

impl Operand {
    fn reads(&self, step: &Block) -> Vec<(u64, Range<u64>, u64)> {
        let reads = |dim: &Dim| match dim.window {
            Some(window) => window.reads(dim.len, &step[dim.axis]),
            None => (0, step[dim.axis].clone(), 0),
        };
        self.dims.iter().map(reads).collect()
    }

    fn differs(&self, step: &Block, other: Option<&Block>) -> bool {
        other.is_none_or(|other| self.dims.iter().any(|it| step[it.axis] != other[it.axis]))
    }
}

impl Layer {
    /// `None` if `T` cannot hold an argument.
    pub fn nest<T: Int, const RANK: usize>(&self) -> Option<Nest<T, RANK>> {
        let extents = self.axes.iter().map(|axis| T::from(axis.0));
        let mut nest = Nest::new(&extents.collect::<Option<Vec<T>>>()?).unwrap();
        for (axis, &(_, grain)) in self.axes.iter().enumerate() {
            nest = nest.grain(axis, T::from(grain)?).unwrap();
        }
        for (number, operand) in self.operands.iter().enumerate() {
            let dimension = |dim: &Dim| match dim.window {
                Some(slide) => {
                    let window = tiling::Window::new(T::from(dim.len)?, slide.kernel()?);
                    Some(Dimension::through(dim.axis, window.unwrap()))
                }
                None => Some(Dimension::along(dim.axis)),
            };
            let dimensions: Vec<_> = operand.dims.iter().map(dimension).collect::<Option<_>>()?;
            let new = match operand.role {
                Role::Input => tiling::Operand::input,
                Role::Output => tiling::Operand::output,
                Role::Scratch => tiling::Operand::scratch,
            };
            let operand = new(&dimensions, operand.bytes).slots(operand.slots);
            nest = nest.operand(number, operand).unwrap();
        }
        let nest = nest.align(self.align).unwrap();
        Some(nest.row_cost(self.row_cost).step_cost(self.tile_cost))
    }

    pub fn output(&self) -> &Operand {
        let mut operands = self.operands.iter();
        operands.find(|it| it.role == Role::Output).unwrap()
    }

    pub fn is_reduction(&self, axis: usize) -> bool {
        self.output().dims.iter().all(|dim| dim.axis != axis)
    }

    pub fn steps(&self, sizes: &[u64], order: &[usize]) -> Vec<Block> {
        let mut steps = vec![self.axes.iter().map(|axis| 0..axis.0).collect::<Block>()];
        for &axis in order {
            let (extent, size) = (self.axes[axis].0, sizes[axis]);
            let cut = |step: Block| {
                (0..extent).step_by(size as usize).map(move |start| {
                    let mut step = step.clone();
                    step[axis] = start..extent.min(start + size);
                    step
                })
            };
            steps = steps.into_iter().flat_map(cut).collect();
        }
        steps
    }

    /// The bytes of one slot, and the number of slots.
    fn slots(&self, operand: &Operand, sizes: &[u64]) -> (u64, usize) {
        let points = |dim: &Dim| match dim.window {
            Some(it) => dim.len.min((sizes[dim.axis] - 1) * it.stride + it.span()),
            None => sizes[dim.axis],
        };
        let bytes = operand.dims.iter().map(points).product::<u64>() * operand.bytes as u64;
        let is_cut = (operand.dims.iter()).any(|dim| sizes[dim.axis] < self.axes[dim.axis].0);
        let slots = if is_cut { operand.slots } else { 1 };
        (bytes.next_multiple_of(self.align as u64), slots)
    }

    pub fn footprint(&self, sizes: &[u64]) -> u64 {
        let slots = self.operands.iter().map(|it| self.slots(it, sizes));
        slots.map(|(bytes, slots)| bytes * slots as u64).sum()
    }

    pub fn figures(&self, sizes: &[u64], order: &[usize]) -> Figures {
        let steps = self.steps(sizes, order);
        let (mut bytes, mut rows) = (0, 0);
        for operand in self.operands.iter().filter(|it| it.role != Role::Scratch) {
            let last_cut = operand.dims.iter().rposition(|it| order.contains(&it.axis));
            for (index, step) in steps.iter().enumerate() {
                if operand.differs(step, steps.get(index.wrapping_sub(1))) {
                    let lens = operand
                        .reads(step)
                        .into_iter()
                        .map(|it| it.1.end - it.1.start);
                    bytes += lens.clone().product::<u64>() * operand.bytes as u64;
                    rows += lens.take(last_cut.unwrap_or(0)).product::<u64>();
                }
            }
        }
        Figures {
            footprint: self.footprint(sizes),
            bytes,
            cost: bytes + rows * self.row_cost + steps.len() as u64 * self.tile_cost,
        }
    }

    pub fn all_sizes(&self) -> Vec<Vec<u64>> {
        let mut all = vec![vec![]];
        for &(extent, grain) in &self.axes {
            let grains = extent.div_ceil(grain);
            let size = |blocks| extent.min(grains.div_ceil(blocks) * grain);
            let mut sizes: Vec<_> = (1..=grains).map(size).collect();
            sizes.dedup();
            let extend = |head: &Vec<u64>| {
                sizes
                    .iter()
                    .map(|&it| [head, &[it][..]].concat())
                    .collect::<Vec<_>>()
            };
            all = all.iter().flat_map(extend).collect();
        }
        all
    }

    pub fn all_orders(&self, sizes: &[u64]) -> Vec<Vec<usize>> {
        let cut: Vec<_> = (0..sizes.len())
            .filter(|&it| sizes[it] < self.axes[it].0)
            .collect();
        let mut orders = vec![vec![]];
        for _ in &cut {
            let extend = |head: &Vec<usize>| {
                let unused = cut.iter().filter(|axis| !head.contains(axis));
                unused
                    .map(|&it| [head, &[it][..]].concat())
                    .collect::<Vec<_>>()
            };
            orders = orders.iter().flat_map(extend).collect();
        }
        orders.retain(|order| order.is_sorted_by_key(|&axis| self.is_reduction(axis)));
        orders
    }

    pub fn least_footprint(&self) -> u64 {
        let all = self.all_sizes();
        all.iter().map(|it| self.footprint(it)).min().unwrap()
    }

    /// Holds every step of `tiling` to the walk, and returns the walk's figures.
    pub fn check<T: Int, const RANK: usize>(&self, tiling: &Tiling<T, RANK>) -> Figures {
        let wide = |value: T| value.to_u64().unwrap();
        let range = |it: &tileplan::Interval<T>| wide(it.start)..wide(it.end);
        let sizes: Vec<_> = tiling.sizes().iter().map(|&size| wide(size)).collect();
        assert!(self.all_orders(&sizes).contains(&tiling.order().to_vec()));
        let steps = self.steps(&sizes, &tiling.order());
        assert_eq!(tiling.steps().len(), steps.len());

        let mut moves = vec![0; self.operands.len()];
        let mut slots = vec![None; tiling.slot_count()];
        for (index, (step, block)) in tiling.steps().iter().zip(&steps).enumerate() {
            let (previous, next) = (steps.get(index.wrapping_sub(1)), steps.get(index + 1));
            assert_eq!(
                &step.intervals().iter().map(range).collect::<Block>(),
                block
            );
            assert_eq!(
                step.starts_reduction(),
                self.output().differs(block, previous)
            );
            assert_eq!(step.ends_reduction(), self.output().differs(block, next));
            assert_eq!(step.operands().count(), self.operands.len());

            for (piece, operand) in step.operands().zip(&self.operands) {
                let (own, all_reads) = (piece.block(), piece.reads());
                for (dim, reads) in operand.reads(block).into_iter().enumerate() {
                    let tiling::Reads {
                        before,
                        inputs,
                        after,
                    } = all_reads[dim];
                    assert_eq!(inputs, own.intervals()[dim]);
                    assert_eq!(
                        (wide(before), range(&own.intervals()[dim]), wide(after)),
                        reads
                    );
                }
                let whole = tiling.nest().view(piece.operand()).unwrap();
                assert_eq!(Ok(piece.tensor_view()), whole.block(&own));
                let in_slot = piece.slot_view();
                assert_eq!(own.view().at_offset(in_slot.offset()), Ok(in_slot));
                let is_new = operand.differs(block, previous);
                let (bytes, count) = self.slots(operand, &sizes);
                assert_eq!(piece.is_loaded(), operand.role == Role::Input && is_new);
                assert_eq!(
                    piece.may_load_early(),
                    piece.is_loaded() && index > 0 && count > 1
                );
                let is_last = operand.differs(block, next);
                assert_eq!(piece.is_stored(), operand.role == Role::Output && is_last);

                moves[piece.operand()] += usize::from(is_new);
                let slot = range(&piece.slot());
                assert_eq!(
                    (slot.end - slot.start, slot.start % self.align as u64),
                    (bytes, 0)
                );
                assert_eq!(
                    wide(piece.slot_view().offset()) * piece.element_bytes() as u64,
                    slot.start
                );
                let held = range(&piece.bytes());
                assert!(held.start == slot.start && held.end <= slot.end);
                let owner = (slot, piece.operand(), (moves[piece.operand()] - 1) % count);
                assert_eq!(*slots[piece.tag()].get_or_insert(owner.clone()), owner);
            }
        }
        let mut slots: Vec<_> = slots.into_iter().flatten().map(|it| it.0).collect();
        slots.sort_by_key(|slot| (slot.start, slot.end));
        assert!(slots.windows(2).all(|pair| pair[0].end <= pair[1].start));
        assert!(slots.last().unwrap().end <= wide(tiling.footprint()));

        let figures = self.figures(&sizes, &tiling.order());
        let reported = Figures {
            footprint: wide(tiling.footprint()),
            bytes: tiling.bytes_moved().unwrap(),
            cost: tiling.cost().unwrap(),
        };
        assert_eq!(reported, figures);
        figures
    }
}
