//! Everything that the planners assume of a graph.

use super::{Graph, Layer, LayerFault, LayerKind, Read, Slide, Tensor, TensorFault};
use crate::storage::numbered;
use crate::{Error, Int};

pub(super) fn all<T: Int>(graph: &Graph<'_, T>) -> Result<(), Error> {
    let tensors = graph.tensors().len();
    let mut rows = 0;
    for (tensor, given) in numbered(graph.tensors()) {
        check_tensor(given, &mut rows).map_err(|fault| Error::BadTensor { tensor, fault })?;
    }
    for list in [graph.inputs(), graph.outputs()] {
        if let Some(&tensor) = list.iter().find(|&&tensor| tensor >= tensors) {
            let fault = TensorFault::Missing;
            return Err(Error::BadTensor { tensor, fault });
        }
    }
    let mut steps = 0;
    for (layer, given) in numbered(graph.layers()) {
        check_layer(graph, given, &mut steps).map_err(|fault| Error::BadLayer { layer, fault })?;
    }
    let mut first = 0usize;
    while first < tensors {
        check_writers(graph, first)?;
        first = first.saturating_add(Written::LEN);
    }
    Ok(())
}

/// Adds `more` to `total`, and says whether that is within the limit.
fn stays_within_limit(total: &mut usize, more: usize) -> bool {
    *total = total.saturating_add(more);
    *total < usize::MAX && *total as u64 <= u64::from(Graph::MAX_ROWS)
}

fn check_tensor<T: Int>(tensor: &Tensor<T>, rows: &mut usize) -> Result<(), TensorFault> {
    if tensor.rows() == 0 || tensor.row_bytes() <= T::zero() {
        Err(TensorFault::Empty)
    } else if !stays_within_limit(rows, tensor.rows()) {
        Err(TensorFault::TooManyRows)
    } else {
        let bytes = u64::checked_mul(tensor.row_bytes().into_wide(), tensor.rows() as u64);
        let fitting = bytes.filter(|&bytes| bytes <= T::PLAN_MAX);
        fitting.map(drop).ok_or(TensorFault::TooLarge)
    }
}

fn check_layer<T: Int>(
    graph: &Graph<'_, T>,
    layer: &Layer<'_, T>,
    steps: &mut usize,
) -> Result<(), LayerFault> {
    let (reads, writes) = (layer.reads(), layer.writes());
    let mut named = reads.iter().map(Read::tensor).chain(writes.iter().copied());
    let mut slides = reads.iter().filter_map(Read::slide);
    Err(match layer.kind() {
        _ if named.any(|tensor| tensor >= graph.tensors().len()) => LayerFault::NoSuchTensor,
        _ if layer.scratch_bytes().min(layer.whole_scratch_bytes()) < T::zero() => {
            LayerFault::NegativeScratch
        }
        LayerKind::Rows if writes.len() != 1 => LayerFault::NotOneOutput,
        LayerKind::Rows if !slides.all(|slide| slide.is_valid()) => LayerFault::BadSlide,
        LayerKind::Fold if reads.len() != 1 || slides.next() != Some(Slide::new(1)) => {
            LayerFault::NotRowForRow
        }
        LayerKind::Whole if slides.next().is_some() => LayerFault::SlideOnWhole,
        _ if !stays_within_limit(steps, graph.steps_of(layer)) => LayerFault::TooManySteps,
        _ => return Ok(()),
    })
}

/// Which of a few consecutive tensors have been written. A bit for all would need an arena.
struct Written {
    first: usize,
    bits: [u8; Self::LEN / 8],
}

impl Written {
    const LEN: usize = 256;

    /// `None` for a tensor that is not among them.
    fn bit(&mut self, tensor: usize) -> Option<(&mut u8, u8)> {
        let position = tensor.checked_sub(self.first)?;
        Some((self.bits.get_mut(position / 8)?, 1 << (position % 8)))
    }

    fn lacks(&mut self, tensor: usize) -> bool {
        self.bit(tensor).is_some_and(|(byte, bit)| *byte & bit == 0)
    }

    fn add(&mut self, tensors: &[usize]) -> Result<(), Error> {
        for &tensor in tensors {
            if let Some((byte, bit)) = self.bit(tensor) {
                if *byte & bit != 0 {
                    let fault = TensorFault::WrittenTwice;
                    return Err(Error::BadTensor { tensor, fault });
                }
                *byte |= bit;
            }
        }
        Ok(())
    }
}

/// Checks that each tensor from `first` on is written once, before it is read.
fn check_writers<T: Int>(graph: &Graph<'_, T>, first: usize) -> Result<(), Error> {
    let bits = Default::default();
    let mut written = Written { first, bits };
    written.add(graph.inputs())?;
    for (layer, given) in numbered(graph.layers()) {
        if given
            .reads()
            .iter()
            .any(|read| written.lacks(read.tensor()))
        {
            let fault = LayerFault::ReadsTooEarly;
            return Err(Error::BadLayer { layer, fault });
        }
        written.add(given.writes())?;
    }
    let end = first.saturating_add(Written::LEN);
    let unwritten = (first..end.min(graph.tensors().len())).find(|&tensor| written.lacks(tensor));
    unwritten.map_or(Ok(()), |tensor| {
        let fault = TensorFault::NeverWritten;
        Err(Error::BadTensor { tensor, fault })
    })
}
