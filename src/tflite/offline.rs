//! Plans for TensorFlow Lite Micro, which runs layers whole and takes offsets from the file.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use super::error::ModelError;
use super::extend::with_metadata;
use super::model::Model;
use super::read::bytes;
use super::tensor::Tensor;
use crate::placement::{Buffer, PlacementCheck};

const ENTRY: &str = "OfflineMemoryAllocation";
const ALIGN: u64 = 16;
const LEFT_TO_THE_INTERPRETER: i32 = -1;

impl Model<'_> {
    /// A buffer for each of the [tensors](Self::tensors), as TensorFlow Lite Micro allocates them,
    /// in linear time. Constants and variables have no bytes.
    ///
    /// Once they are placed, [`greedy_peak`](crate::placement::Placed::greedy_peak) is what that
    /// interpreter's own rule needs for them. Its arena also holds kernels' scratch, the tensors of
    /// other subgraphs and persistent data. [Example](Self::with_offline_plan).
    #[must_use]
    pub fn buffers(&self) -> Vec<Buffer<u64>> {
        let end = self.operators.len();
        let mut steps = vec![None; self.tensors.len()];
        let mut use_at = |at: usize, step: usize, is_written: bool| {
            let first = if is_written { step } else { 0 };
            steps[at].get_or_insert(first..first).end = step + 1;
        };
        self.inputs.iter().for_each(|&at| use_at(at, 0, true));
        for (step, operator) in (1..).zip(&self.operators) {
            (operator.present_inputs()).for_each(|at| use_at(at, step, false));
            operator.written().for_each(|at| use_at(at, step, true));
        }
        self.outputs.iter().for_each(|&at| use_at(at, end, false));

        let buffers = self.tensors.iter().zip(steps).map(|(tensor, steps)| {
            // That interpreter gives a whole byte to an element of a few bits.
            let width = tensor.bits().unwrap_or(0).div_ceil(8);
            let elements = tensor.allocated.map_or(0, |n| n.max(tensor.elements()));
            match (steps, elements as u64 * width) {
                (None, _) | (_, 0) => Buffer::unused(0),
                (Some(steps), size) => {
                    Buffer::new(size.next_multiple_of(ALIGN), steps).align(ALIGN)
                }
            }
        });
        buffers.collect()
    }

    /// Whether the file has offsets for TensorFlow Lite Micro already, as one from Arm's Vela has.
    #[must_use]
    pub fn has_offline_plan(&self) -> bool {
        let mut entries = self.root.metadata().into_iter().flatten();
        entries.any(|entry| bytes(entry.name()) == ENTRY.as_bytes())
    }

    /// A copy of the file that tells TensorFlow Lite Micro to put the [`buffers`](Self::buffers)
    /// at these offsets. That interpreter checks nothing, so this runs a [`PlacementCheck`] first.
    ///
    /// # Errors
    /// If the model has such a plan already, or stores a wrong shape, which that interpreter would
    /// trust. Also if the offsets fail the check, or if they or the file reach 2 GiB.
    ///
    /// # Example
    /// ```
    /// use tileplan::tflite::Model;
    /// use tileplan::placement::Placement;
    ///
    /// let model = Model::read(include_bytes!("../../examples/models/mnist.tflite"))?;
    /// let buffers = model.buffers();
    /// let placement = Placement::new(&buffers)?;
    /// let placed = placement.solve(Vec::new())?;
    /// assert!(Some(placed.peak()) <= placed.greedy_peak());
    ///
    /// let offsets: Vec<u64> = placed.offsets().into_iter().collect();
    /// let planned = model.with_offline_plan(&offsets)?;
    /// assert!(Model::read(&planned)?.has_offline_plan());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_offline_plan(&self, offsets: &[u64]) -> Result<Vec<u8>, ModelError> {
        if self.has_offline_plan() {
            return Err(ModelError::AlreadyPlanned);
        }
        let is_wrong =
            |t: &Tensor| t.open_axes != 0 && t.allocated.is_some_and(|n| n != t.elements());
        if let Some(at) = self.tensors.iter().position(is_wrong) {
            return Err(ModelError::Unsupported(format!(
                "the stored shape of {} is wrong, and TensorFlow Lite Micro would trust it: \
                 convert the model with batch_size=1",
                self.describe(at)
            )));
        }
        let buffers = self.buffers();
        let check = PlacementCheck::new(&buffers, offsets)?;
        let peak = check.solve(Vec::new())?;
        if i32::try_from(peak).is_err() {
            return Err(ModelError::Unsupported(format!(
                "the plan takes {peak} bytes, and an offline plan must stay below 2 GiB: \
                 convert the model again, with a smaller input"
            )));
        }

        let word = |(buffer, &offset): (&Buffer<u64>, &u64)| match buffer.size() {
            0 => LEFT_TO_THE_INTERPRETER,
            _ => offset as i32,
        };
        let mut words: Vec<i32> = buffers.iter().zip(offsets).map(word).collect();
        for subgraph in self.root.subgraphs().into_iter().flatten().skip(1) {
            for (at, tensor) in subgraph.tensors().into_iter().flatten().enumerate() {
                words.push(LEFT_TO_THE_INTERPRETER);
                // The interpreter looks every subgraph's variables up among the first one's offsets.
                if tensor.variable() {
                    words[at] = LEFT_TO_THE_INTERPRETER;
                }
            }
        }
        let (version, subgraph) = (0, 0);
        let words = [&[version, subgraph, words.len() as i32], &words[..]].concat();
        let data: Vec<u8> = words.into_iter().flat_map(i32::to_le_bytes).collect();
        with_metadata(self, ENTRY, &data)
    }
}
