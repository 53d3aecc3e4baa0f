use super::Read;
use crate::Int;

/// How a [`Layer`] is cut into steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum LayerKind {
    /// One step for each row of its one output. See [`Layer::rows`].
    Rows,
    /// One step for each row of its one input. See [`Layer::fold`].
    Fold,
    /// One step. See [`Layer::whole`].
    #[default]
    Whole,
}

/// One operation of a network: what it reads, what it writes, and how it is cut into steps.
///
/// Tensors are named by their positions in the graph's list. [`Graph::new`](super::Graph::new)
/// checks each layer.
///
/// # Example
/// ```
/// use tileplan::graph::{Layer, LayerKind, Read, Slide};
///
/// // A camera that delivers tensor 0 row by row.
/// const CAMERA: Layer<u32> = Layer::rows(&[], &[0]);
/// // A convolution by a library that takes one pointer to its rows, and 288 bytes to work in.
/// const CONVOLUTION: Layer<u32> =
///     Layer::rows(&[Read::rows(0, Slide::new(3).before(1))], &[1]).scratch(288).gathered();
/// // A mean of 16 channels. It needs its sums only while it runs row by row.
/// const MEAN: Layer<u32> = Layer::fold(&[Read::each_row(1)], &[2]).scratch(64).whole_scratch(0);
/// const SOFTMAX: Layer<u32> = Layer::whole(&[Read::all(2)], &[3]);
///
/// assert_eq!((MEAN.kind(), MEAN.reads()[0].tensor(), MEAN.writes()), (LayerKind::Fold, 1, &[2][..]));
/// assert_eq!((MEAN.scratch_bytes(), MEAN.whole_scratch_bytes()), (64, 0));
/// assert!(CONVOLUTION.is_gathered());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Layer<'a, T = usize> {
    kind: LayerKind,
    reads: &'a [Read],
    writes: &'a [usize],
    /// `None` is 0, which a `const fn` cannot make.
    scratch: Option<T>,
    whole_scratch: Option<T>,
    is_gathered: bool,
}

/// Every method takes constant time, and is in the [example](Self#example).
impl<'a, T: Int> Layer<'a, T> {
    /// A layer whose step `s` writes row `s` of its one output, as a convolution, a pool or an
    /// addition does. With no reads, it is an input that arrives row by row.
    #[inline]
    pub const fn rows(reads: &'a [Read], writes: &'a [usize]) -> Self {
        Self::of_kind(LayerKind::Rows, reads, writes)
    }

    /// A layer whose step `s` reads row `s` of its one input, through [`Read::each_row`], as a mean
    /// or a dense layer can. Its scratch lasts from its first step to its last, which writes the
    /// outputs.
    #[inline]
    pub const fn fold(reads: &'a [Read], writes: &'a [usize]) -> Self {
        Self::of_kind(LayerKind::Fold, reads, writes)
    }

    /// A layer that runs in one step, and reads through [`Read::all`].
    #[inline]
    pub const fn whole(reads: &'a [Read], writes: &'a [usize]) -> Self {
        Self::of_kind(LayerKind::Whole, reads, writes)
    }

    #[inline]
    const fn of_kind(kind: LayerKind, reads: &'a [Read], writes: &'a [usize]) -> Self {
        Self {
            kind,
            reads,
            writes,
            scratch: None,
            whole_scratch: None,
            is_gathered: false,
        }
    }

    /// Gives each step `bytes` to work in. The default is 0.
    #[inline]
    pub const fn scratch(mut self, bytes: T) -> Self {
        self.scratch = Some(bytes);
        self
    }

    /// The scratch that the layer needs if it runs whole, as a plan may have any layer do. The
    /// default is its [`scratch`](Self::scratch).
    #[inline]
    pub const fn whole_scratch(mut self, bytes: T) -> Self {
        self.whole_scratch = Some(bytes);
        self
    }

    /// Asks for [room](crate::stream::StepRows::gather_to) to copy a step's rows together, for a
    /// kernel that takes one pointer. Rows that lie together anyway get none.
    #[inline]
    pub const fn gathered(mut self) -> Self {
        self.is_gathered = true;
        self
    }

    /// How it is cut into steps.
    #[inline]
    #[must_use]
    pub const fn kind(&self) -> LayerKind {
        self.kind
    }

    /// What it reads.
    #[inline]
    pub const fn reads(&self) -> &'a [Read] {
        self.reads
    }

    /// The tensors that it writes.
    #[inline]
    #[must_use]
    pub const fn writes(&self) -> &'a [usize] {
        self.writes
    }

    /// The scratch of each of its own steps.
    #[inline]
    #[must_use]
    pub fn scratch_bytes(&self) -> T {
        self.scratch.unwrap_or_default()
    }

    /// Its scratch when it runs whole.
    #[inline]
    #[must_use]
    pub fn whole_scratch_bytes(&self) -> T {
        self.whole_scratch.or(self.scratch).unwrap_or_default()
    }

    /// Whether it asks for its rows to be gathered.
    #[inline]
    #[must_use]
    pub const fn is_gathered(&self) -> bool {
        self.is_gathered
    }
}
