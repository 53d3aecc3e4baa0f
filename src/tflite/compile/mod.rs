//! Compiles a model to a program: a recipe for each layer, then a plan, then the bytes.

mod arithmetic;
mod compiled;
mod conv;
mod copies;
mod dilated;
mod emit;
mod exponential;
mod functions;
mod options;
mod recipe;
mod requantize;
mod sliding;
mod writer;

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

pub use self::compiled::Compiled;
use self::emit::Emitter;
pub use self::options::{Options, Outline};
use self::recipe::{Recipe, Refusal, Task, View, element_type};
use super::schema::Code;
use super::{Model, ModelError, Network, Source};
use crate::graph::{self, Graph, LayerKind, Read, Slide};
use crate::kernels;
use crate::program::format::LIMIT;
use crate::program::{Kind, Operator, Program};
use crate::stream::Stream;

/// A layer of the graph, in both of the ways in which a plan may run it.
struct Forms {
    /// The number of its operator, or of the input that it receives.
    origin: usize,
    streamed: Recipe,
    whole: Recipe,
}

impl Model<'_> {
    /// Plans the model and writes it as a [program](crate::program), at about the cost of
    /// [`Stream::solve`]. `docs/program.md` lists the operators, and has an example.
    ///
    /// # Errors
    /// [`ModelError::Unsupported`] names every operator that no kernel runs.
    /// [`ModelError::Plan`] gives the best peak if the capacity cannot be met. Also if the
    /// alignment is no power of two, or the program or its memory would reach 2 GiB.
    pub fn compile(&self, options: &Options) -> Result<Compiled, ModelError> {
        if !options.align.is_power_of_two() || options.align >= LIMIT {
            return Err(unsupported(
                "a program's alignment must be a power of two below 2 GiB",
            ));
        }
        let rejoined = dilated::rejoin(self);
        let model = rejoined.as_ref().unwrap_or(self);
        let network = model.lower(options.inputs)?;
        let forms = model.forms(&network, options)?;
        let (lowered, too_large) = (network.layers(), "the model needs 2 GiB of memory or more");
        let graph = network.graph(&lowered)?;

        // The kernels decide what is read and how much scratch there is.
        let reads = |forms: &Forms| reads_of(&forms.streamed, &network, &graph);
        let reads: Vec<_> = forms.iter().map(reads).collect();
        let mut layers = Vec::new();
        for ((forms, reads), lowered) in forms.iter().zip(&reads).zip(&lowered) {
            let layer = match forms.streamed.kind {
                Kind::Rows => graph::Layer::rows(reads, lowered.writes()),
                Kind::Fold => graph::Layer::fold(reads, lowered.writes()),
                Kind::Whole => graph::Layer::whole(reads, lowered.writes()),
            };
            let bytes =
                |recipe: &Recipe| u32::try_from(recipe.scratch).or(Err(unsupported(too_large)));
            let layer =
                (layer.scratch(bytes(&forms.streamed)?)).whole_scratch(bytes(&forms.whole)?);
            let gathers = options.gathered && forms.streamed.operator.slides();
            layers.push(if gathers { layer.gathered() } else { layer });
        }
        let stream = Stream::new(&network.graph(&layers)?).align(options.align)?;
        let stream = stream.effort(options.effort);
        let stream = (options.capacity).map_or(stream, |bytes| stream.capacity(bytes));
        let stream = match options.short_steps {
            true => stream.without_tail(),
            false => stream,
        };
        let plan = stream.solve(Vec::new())?;
        if plan.peak() as usize >= LIMIT {
            return Err(unsupported(too_large));
        }
        let emitter = Emitter {
            model,
            network: &network,
            plan: &plan,
        };
        let bytes = emitter.program(&forms, options);
        check(&bytes).map_err(|cause| {
            unsupported(&format!("the model is beyond a program's limits: {cause}"))
        })?;
        Ok(Compiled {
            bytes,
            buffers: plan.buffers().iter().collect(),
            whole_peak: plan.whole_peak(),
        })
    }

    /// The recipes of every layer, or everything that stands in their way.
    fn forms(&self, network: &Network, options: &Options) -> Result<Vec<Forms>, ModelError> {
        let layers = network.layers();
        let graph = network.graph(&layers)?;
        let rows = |tensor: usize| graph.tensors()[tensor].rows();
        let (mut all, mut refused) = (Vec::new(), BTreeSet::new());
        for (at, layer) in layers.iter().enumerate() {
            let written = layer.writes().first().copied().map_or(1, rows);
            let forms = match network.source(at) {
                Some(Source::Operator(origin)) => {
                    let operator = &self.operators[origin];
                    let read = operator.input(0).map_or(1, |x| {
                        // A constant is not in the graph, but is read by its own rows.
                        (network.graph_tensor(x)).map_or(self.tensors[x].rows(), rows)
                    });
                    let needs_one_pointer =
                        options.gathered && operator.code == Code::FULLY_CONNECTED;
                    let (kind, rows) = match layer.kind() {
                        LayerKind::Rows if written > 1 => (Kind::Rows, [read, written]),
                        LayerKind::Fold if !needs_one_pointer => (Kind::Fold, [read, 1]),
                        _ => (Kind::Whole, [1, 1]),
                    };
                    let task = Task {
                        model: self,
                        operator,
                        options,
                        kind,
                        rows,
                    };
                    both_forms(task, origin).map_err(|why| format!("{} {why}", operator.name))
                }
                Some(Source::Arrival(origin)) => Ok(self.arrival(origin, written)),
                None => continue,
            };
            match forms {
                Ok(forms) => all.push(forms),
                Err(text) => drop(refused.insert(String::from(text.trim_end()))),
            }
        }
        if !refused.is_empty() {
            return Err(refusal(&refused));
        }
        for &port in self.inputs.iter().chain(&self.outputs) {
            if element_type(&self.tensors[port]).is_err() || network.graph_tensor(port).is_none() {
                return Err(unsupported(&format!(
                    "{} cannot be a program's input or output: those are int8, uint8 or float32, \
                     and neither empty nor constant",
                    self.describe(port)
                )));
            }
        }
        Ok(all)
    }

    fn arrival(&self, origin: usize, rows: usize) -> Forms {
        let view = View::new(self, self.inputs[origin], rows, None);
        let recipe = || Recipe::new(Operator::Input, Kind::Rows, Vec::new(), view);
        Forms {
            origin,
            streamed: recipe(),
            whole: recipe(),
        }
    }
}

fn unsupported(text: &str) -> ModelError {
    ModelError::Unsupported(text.into())
}

/// Some Keras layers without a kernel have a close relative with one.
fn refusal(operators: &BTreeSet<String>) -> ModelError {
    const REMEDIES: [(&str, &str); 2] = [
        (
            "RESIZE_BILINEAR",
            "; give Keras's Resizing or UpSampling2D interpolation=\"nearest\"",
        ),
        (
            "TRANSPOSE_CONV",
            "; in place of Keras's Conv2DTranspose, use UpSampling2D and Conv2D",
        ),
    ];
    let mut text = format!(
        "no kernel runs {}: convert the model to full int8, with supported operators only",
        Vec::from_iter(operators.iter().map(String::as_str)).join(", ")
    );
    for (operator, remedy) in REMEDIES {
        if operators.contains(operator) {
            text += remedy;
        }
    }
    ModelError::Unsupported(text)
}

fn both_forms(task: Task<'_>, origin: usize) -> Result<Forms, Refusal> {
    let with_scratch = |task: Task<'_>| {
        let mut recipe = task.recipe()?;
        if let Some(bytes) = &task.options.scratch {
            recipe.scratch = recipe.scratch.max(bytes(&Outline {
                operator: recipe.operator,
                kind: recipe.kind,
                input: recipe.inputs[0].shape,
                output: recipe.output.shape,
                filter: recipe.filter,
            }));
        }
        Ok::<_, Refusal>(recipe)
    };
    let (kind, rows) = (Kind::Whole, [1, 1]);
    let whole = with_scratch(Task { kind, rows, ..task })?;
    let streamed = match task.kind {
        Kind::Whole => whole.clone(),
        _ => with_scratch(task)?,
    };
    Ok(Forms {
        origin,
        streamed,
        whole,
    })
}

/// A tensor that a kernel cuts into other rows than the graph does must exist whole.
fn reads_of(recipe: &Recipe, network: &Network, graph: &Graph<'_, u32>) -> Vec<Read> {
    let read = |view: &View| {
        let tensor = network.graph_tensor(view.tensor)?;
        Some(match view.window {
            Some([span, stride, before, repeat])
                if view.shape[0] == graph.tensors()[tensor].rows() =>
            {
                let slide = Slide::new(span).stride(stride);
                Read::rows(tensor, slide.before(before).repeat(repeat))
            }
            _ => Read::all(tensor),
        })
    };
    recipe.inputs.iter().filter_map(read).collect()
}

/// Makes the checks that firmware will make, so that a model at their limits is refused here.
fn check(bytes: &[u8]) -> Result<(), String> {
    let program = Program::new(bytes).map_err(|error| format!("{error}"))?;
    for layer in program.layers() {
        let is_callers = layer.operator() == Operator::Input || layer.weights().is_some();
        if !is_callers && !kernels::ALL.iter().any(|kernel| kernel.accepts(&layer)) {
            return Err(format!("no kernel accepts operator {}", layer.origin()));
        }
    }
    Ok(())
}
