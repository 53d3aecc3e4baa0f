//! From the flatbuffer to plain tensors and operators.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use flatbuffers::{Vector, VerifierOptions};

use super::error::{ModelError, printable};
use super::model::Model;
use super::operator::{Operator, Settings};
use super::schema::{self, Code};
use super::shapes;
use super::tensor::{MAX_LEN, MAX_RANK, Tensor, checked_shape};

impl<'a> Model<'a> {
    /// Reads the bytes of a `.tflite` file, in time and memory linear in their number.
    ///
    /// # Errors
    /// If the file is of another kind or is damaged, or if a tensor's size cannot be known or is
    /// 2 GiB or more.
    pub fn read(file: &'a [u8]) -> Result<Self, ModelError> {
        let root = verify(file)?;
        let main = root.subgraphs().iter().flatten().next();
        let main = main.ok_or_else(|| damaged("it has no subgraph"))?;
        let tensors = read_tensors(file, &root, &main)?;
        let count = tensors.len();
        let operators = main.operators().into_iter().flatten();
        let mut model = Self {
            file,
            root,
            tensors,
            operators: operators
                .map(|operator| read_operator(&root, &operator, count))
                .collect::<Result<_, _>>()?,
            inputs: indices(main.inputs(), count)?,
            outputs: indices(main.outputs(), count)?,
        };
        model.check_writers()?;
        shapes::settle(&mut model)?;
        Ok(model)
    }

    /// Checks that each tensor is written at most once, and before it is read.
    fn check_writers(&mut self) -> Result<(), ModelError> {
        let mut is_used = vec![false; self.tensors.len()];
        let mut is_written = is_used.clone();
        let of_operators = self.operators.iter().flat_map(|operator| {
            let reads = operator.present_inputs().map(|at| (at, false));
            reads.chain(operator.written().map(|at| (at, true)))
        });
        for (at, writes) in (self.inputs.iter().map(|&at| (at, true))).chain(of_operators) {
            let tensor = &mut self.tensors[at];
            if writes && is_used[at] && !tensor.variable && tensor.elements() > 0 {
                let tensor = self.describe(at);
                return Err(damaged(&format!("{tensor} is written after its first use")));
            }
            if writes {
                tensor.data = None;
            }
            is_used[at] = true;
            is_written[at] |= writes;
        }

        // A custom operator, such as an NPU's, may list its workspace among its inputs.
        let builtins = self.operators.iter().filter(|o| o.code != Code::CUSTOM);
        let read = builtins.flat_map(Operator::present_inputs);
        let mut needed = read.chain(self.outputs.iter().copied());
        match needed.find(|&at| self.tensors[at].is_activation() && !is_written[at]) {
            Some(at) => Err(damaged(&format!("{} has no data", self.describe(at)))),
            None => Ok(()),
        }
    }
}

fn damaged(cause: &str) -> ModelError {
    ModelError::Damaged(cause.into())
}

fn verify(file: &[u8]) -> Result<schema::Model<'_>, ModelError> {
    if file.get(4..8) != Some(schema::MODEL_IDENTIFIER.as_bytes()) {
        return Err(ModelError::Foreign);
    }
    let limits = VerifierOptions {
        // Tables can share their parts, so a small file could otherwise unfold into a huge model.
        max_apparent_size: file.len().saturating_mul(8),
        max_tables: file.len(),
        ..VerifierOptions::default()
    };
    schema::root_as_model_with_opts(&limits, file)
        .map_err(|_| damaged("it is cut short, or one of its tables is broken"))
}

pub(super) fn read_tensors<'a>(
    file: &'a [u8],
    root: &schema::Model<'a>,
    subgraph: &schema::Subgraph<'a>,
) -> Result<Vec<Tensor<'a>>, ModelError> {
    let tensors = subgraph.tensors().into_iter().flatten();
    tensors.map(|t| read_tensor(file, root, &t)).collect()
}

fn read_tensor<'a>(
    file: &'a [u8],
    root: &schema::Model<'a>,
    stored: &schema::Tensor<'a>,
) -> Result<Tensor<'a>, ModelError> {
    let name = printable(bytes(stored.name()));
    let lengths = || stored.shape().into_iter().flatten();
    // Some converters store an open length as -1 in the shape itself.
    let shape = lengths().map(|len| if len == -1 { 1 } else { len.into() });
    let shape = checked_shape(shape).ok_or_else(|| beyond_limits(&format!("tensor \"{name}\"")))?;
    let open = |axes: Option<Vector<'_, i32>>| {
        let axes = axes.into_iter().flatten().take(MAX_RANK).enumerate();
        axes.fold(0, |bits, (axis, len)| bits | u32::from(len < 0) << axis)
    };
    let data = match stored.external_buffer() {
        0 => buffer(file, root, stored.buffer())?,
        _ => Some(&[][..]),
    };
    let quantization = stored.quantization();
    let scales = quantization.and_then(|q| q.scales());
    let zero_points = quantization.and_then(|q| q.zero_points());
    Ok(Tensor {
        name,
        element: stored.element(),
        scales: scales.iter().flatten().collect(),
        zero_points: zero_points.iter().flatten().map(|z| z.value()).collect(),
        data: data.filter(|_| !stored.variable()).map(Cow::Borrowed),
        allocated: (data.is_none() && !stored.variable()).then(|| shape.iter().product()),
        sparse: stored.sparsity().is_some(),
        variable: stored.variable(),
        open_axes: open(stored.signature()) | open(stored.shape()),
        has_rank: stored.has_rank(),
        shape,
    })
}

pub(super) fn beyond_limits(tensor: &str) -> ModelError {
    ModelError::Unsupported(format!(
        "{tensor} has a negative length, over {MAX_RANK} axes or over {MAX_LEN} bytes: \
         convert the model again, with a smaller input"
    ))
}

/// A buffer's bytes, which lie in its table or after the flatbuffer. Most buffers have none.
fn buffer<'a>(
    file: &'a [u8],
    root: &schema::Model<'a>,
    index: u32,
) -> Result<Option<&'a [u8]>, ModelError> {
    let buffers = root.buffers().unwrap_or_default();
    if index as usize >= buffers.len() {
        return match index {
            0 => Ok(None),
            _ => Err(damaged("a tensor's buffer does not exist")),
        };
    }
    let buffer = buffers.get(index as usize);
    let data = match buffer.offset() {
        0 | 1 => bytes(buffer.data()),
        offset => (usize::try_from(offset).ok())
            .and_then(|offset| file.get(offset..)?.get(..buffer.size().try_into().ok()?))
            .ok_or_else(|| damaged("it is cut short"))?,
    };
    Ok(Some(data).filter(|data| !data.is_empty()))
}

fn read_operator<'a>(
    root: &schema::Model<'a>,
    stored: &schema::Operator<'a>,
    tensors: usize,
) -> Result<Operator<'a>, ModelError> {
    let (codes, at) = (root.codes().unwrap_or_default(), stored.code_index());
    if at as usize >= codes.len() {
        return Err(damaged("an operator's code does not exist"));
    }
    let entry = codes.get(at as usize);
    // Old files have only the short code, and new ones cap it at 127.
    let code = Code(entry.code().0.max(entry.short_code().into()));
    let name = match code.variant_name() {
        Some(_) if code == Code::CUSTOM => printable(bytes(entry.custom_name())),
        Some(name) => String::from(name),
        None => format!("BUILTIN_{}", code.0),
    };
    let inputs = stored.inputs().into_iter().flatten();
    Ok(Operator {
        code,
        name,
        inputs: inputs
            .map(|input| (input != -1).then(|| index(input, tensors)).transpose())
            .collect::<Result<_, _>>()?,
        outputs: indices(stored.outputs(), tensors)?,
        intermediates: indices(stored.intermediates(), tensors)?,
        settings: Settings::read(stored),
        custom_options: bytes(stored.custom_options()),
        understood: false,
    })
}

pub(super) fn bytes(vector: Option<Vector<'_, u8>>) -> &[u8] {
    vector.map_or(&[], |vector| vector.bytes())
}

fn index(stored: i32, tensors: usize) -> Result<usize, ModelError> {
    let index = usize::try_from(stored).ok().filter(|&at| at < tensors);
    index.ok_or_else(|| ModelError::Damaged(format!("tensor {stored} does not exist")))
}

fn indices(stored: Option<Vector<'_, i32>>, tensors: usize) -> Result<Vec<usize>, ModelError> {
    let stored = stored.into_iter().flatten();
    stored.map(|at| index(at, tensors)).collect()
}
