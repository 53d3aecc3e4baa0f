use super::Streamed;
use super::search::{self, Goal};
use super::tables::{Counts, Network};
use crate::graph::Graph;
use crate::int::{fit, positive};
use crate::num::Sum;
use crate::placement::Placement;
use crate::storage::{read, reserve};
use crate::{Arena, Argument, Error, Int, Quantity};

/// Orders a graph's steps and places its rows, for the least peak or for one within a capacity.
///
/// It cuts the layers into groups, in each of which a step runs only when a later layer needs its
/// row, and takes the cuts that leave the fewest bytes alive. A call for each row costs time, so it
/// then runs the longest tail of the layers whole that does not raise the peak. The peak is never
/// above that of running every layer whole, but it is not proven the least.
///
/// [Example](super#example).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Stream<'a, T = usize> {
    graph: Graph<'a, T>,
    align: Sum,
    goal: Goal,
}

impl Stream<'_> {
    /// An arena length that is enough for any graph whose tensors have up to `rows` rows together,
    /// and whose layers have up to `steps` steps. It takes constant time.
    #[must_use]
    pub const fn arena_bound(rows: usize, steps: usize) -> usize {
        search::arena_len(Counts {
            layers: steps,
            holdings: rows.saturating_add(steps),
            steps,
            buffers: rows.saturating_add(steps),
        })
    }
}

impl<'a, T: Int> Stream<'a, T> {
    /// Prepares to plan `graph`, in constant time.
    pub fn new(graph: &Graph<'a, T>) -> Self {
        Self {
            graph: *graph,
            align: Sum::new(4),
            goal: Goal {
                capacity: None,
                effort: Placement::DEFAULT_EFFORT,
                has_tail: true,
            },
        }
    }

    /// Makes each buffer's offset a multiple of `bytes`. The default is 4. The rows of an input or
    /// a solid tensor are packed, so only the first of them is aligned.
    ///
    /// # Errors
    /// If `bytes` is 0.
    pub fn align(mut self, bytes: usize) -> Result<Self, Error> {
        self.align = Sum::new(positive(bytes, Argument::Align)?);
        Ok(self)
    }

    /// Makes a peak above `bytes` an error, and spends any room below it on a longer tail of whole
    /// layers. With room for everything, each layer is one step.
    pub fn capacity(mut self, bytes: u64) -> Self {
        self.goal.capacity = Some(Sum::new(bytes));
        self
    }

    /// Runs every layer as the graph describes it, for kernels that cannot run a layer whole. The
    /// peak can then be above that of whole layers, whose rows are packed.
    pub const fn without_tail(mut self) -> Self {
        self.goal.has_tail = false;
        self
    }

    /// Sets the [effort](Placement::effort) of each placement that the search makes.
    pub const fn effort(mut self, effort: u64) -> Self {
        self.goal.effort = effort;
        self
    }

    /// The words that [`solve`](Self::solve) needs, in O(tensors + layers).
    #[must_use]
    pub fn arena_len(&self) -> usize {
        search::arena_len(Counts::of(&self.graph))
    }

    /// Makes the plan. That takes a few placements of its buffers, and trials of groups in
    /// O(layers² × steps). The trials are bounded, at about a second on a server.
    ///
    /// # Errors
    /// [`Error::OverCapacity`], which gives the best peak. Also if the peak does not fit `T`, the
    /// bytes of all buffers together do not fit `u64`, or the [`Arena`] is too short.
    pub fn solve<A: Arena>(&self, mut arena: A) -> Result<Streamed<'a, T, A>, Error> {
        let mut network = Network {
            graph: self.graph,
            tail: 0,
            align: self.align,
        };
        let counts = Counts::of(&self.graph);
        let words = reserve(&mut arena, search::arena_len(counts))?;
        let summary = search::run(network, counts, self.goal, words)?;
        if let Some(capacity) = self
            .goal
            .capacity
            .filter(|&capacity| summary.peak > capacity)
        {
            return Err(Error::OverCapacity {
                is_proven: self.has_an_end_above(capacity),
                best_peak: summary.peak.wide(),
            });
        }
        fit::<T>(summary.peak.wide(), Quantity::Peak)?;
        network.tail = summary.tail;
        Ok(Streamed::new(network, summary, arena))
    }

    /// Whether an input or an output, which must exist whole, is larger than `capacity`.
    fn has_an_end_above(&self, capacity: Sum) -> bool {
        let mut ends = self.graph.inputs().iter().chain(self.graph.outputs());
        ends.any(|&tensor| read(self.graph.tensors(), tensor).bytes() > capacity.wide())
    }
}
