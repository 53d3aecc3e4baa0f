//! A graph as plain data, and a runtime that moves tags where a real one would move numbers.

use serde::Deserialize;
use tileplan::graph::{Graph, Layer, LayerKind, Read, Slide, Tensor};
use tileplan::stream::{StreamStep, Streamed};
use tileplan::{Arena, Error, Int, Interval};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Rows,
    Fold,
    Whole,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlainLayer {
    pub kind: Kind,
    pub scratch: u64,
    /// A tensor, and `[span, stride, before, repeat]`.
    pub reads: Vec<(usize, Option<[usize; 4]>)>,
    pub writes: Vec<usize>,
    pub whole_scratch: Option<u64>,
    #[serde(default)]
    pub is_gathered: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Plain {
    pub tensors: Vec<(usize, u64)>,
    pub layers: Vec<PlainLayer>,
    pub inputs: Vec<usize>,
    pub outputs: Vec<usize>,
}

impl Plain {
    /// `None` if `T` cannot hold the graph.
    pub fn with_graph<T: Int, R>(
        &self,
        then: impl FnOnce(Result<Graph<T>, Error>) -> R,
    ) -> Option<R> {
        let tensor = |&(rows, bytes): &(usize, u64)| {
            T::from(bytes.checked_mul(rows as u64)?)?;
            Some(Tensor::new(rows, T::from(bytes)?))
        };
        let tensors = self
            .tensors
            .iter()
            .map(tensor)
            .collect::<Option<Vec<_>>>()?;
        let read = |&(tensor, window): &(usize, Option<[usize; 4]>)| match window {
            Some([span, stride, before, repeat]) => Read::rows(
                tensor,
                Slide::new(span)
                    .stride(stride)
                    .before(before)
                    .repeat(repeat),
            ),
            None => Read::all(tensor),
        };
        let reads = Vec::from_iter(
            self.layers
                .iter()
                .map(|layer| Vec::from_iter(layer.reads.iter().map(read))),
        );
        let layers = self.layers.iter().zip(&reads).map(|(plain, reads)| {
            let mut layer = match plain.kind {
                Kind::Rows => Layer::rows(reads, &plain.writes),
                Kind::Fold => Layer::fold(reads, &plain.writes),
                Kind::Whole => Layer::whole(reads, &plain.writes),
            };
            if let Some(bytes) = plain.whole_scratch {
                layer = layer.whole_scratch(T::from(bytes)?);
            }
            layer = layer.scratch(T::from(plain.scratch)?);
            Some(if plain.is_gathered {
                layer.gathered()
            } else {
                layer
            })
        });
        let layers = layers.collect::<Option<Vec<_>>>()?;
        Some(then(Graph::new(
            &tensors,
            &layers,
            &self.inputs,
            &self.outputs,
        )))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tag {
    Rubbish,
    Row {
        tensor: usize,
        row: usize,
        byte: usize,
    },
    Sums {
        layer: usize,
        byte: usize,
    },
}

struct Machine<'a> {
    graph: &'a Plain,
    memory: Vec<Tag>,
    align: usize,
}

fn cast<T: Int>(bytes: Interval<T>) -> Interval {
    bytes.cast().unwrap()
}

impl Machine<'_> {
    fn tags(&self, tensor: usize, rows: std::ops::Range<usize>) -> Vec<Tag> {
        let bytes = 0..self.graph.tensors[tensor].1 as usize;
        let row = |row| {
            bytes
                .clone()
                .map(move |byte| Tag::Row { tensor, row, byte })
        };
        rows.flat_map(row).collect()
    }

    fn all_tags(&self, tensor: usize) -> Vec<Tag> {
        self.tags(tensor, 0..self.graph.tensors[tensor].0)
    }

    fn at<T: Int>(&mut self, bytes: Interval<T>) -> &mut [Tag] {
        &mut self.memory[cast(bytes).to_range()]
    }

    fn assert_aligned<T: Int>(&self, bytes: Interval<T>) {
        assert_eq!(cast(bytes).start % self.align, 0, "{bytes:?}");
    }

    /// Writes before it reads, so that any overlap of the two shows.
    fn step<T: Int>(&mut self, step: StreamStep<T>, steps: usize, is_whole: bool) {
        let (layer, number) = (step.layer(), step.number());
        let plain = &self.graph.layers[layer];
        let kind = if is_whole { Kind::Whole } else { plain.kind };
        let is_last = number + 1 == steps;
        assert_eq!((step.is_first(), step.is_last()), (number == 0, is_last));
        assert_eq!(step.kind() == LayerKind::Whole, kind == Kind::Whole);

        let scratch = match kind {
            Kind::Whole => plain.whole_scratch.unwrap_or(plain.scratch),
            _ => plain.scratch,
        };
        let sums = Vec::from_iter((0..scratch as usize).map(|byte| Tag::Sums { layer, byte }));
        if kind == Kind::Fold && number > 0 {
            assert_eq!(self.at(step.scratch()), sums);
        }
        self.assert_aligned(step.scratch());
        let mut written = vec![(step.scratch(), sums)];
        for (position, &tensor) in plain.writes.iter().enumerate() {
            match (kind, step.output(position)) {
                (Kind::Rows, Some(bytes)) => {
                    written.push((bytes, self.tags(tensor, number..number + 1)))
                }
                (_, Some(bytes)) if is_last => written.push((bytes, self.all_tags(tensor))),
                (_, bytes) => assert!(kind == Kind::Fold && !is_last && bytes.is_none()),
            }
        }
        assert!(
            step.output(plain.writes.len()).is_none() && step.rows(plain.reads.len()).is_none()
        );
        for (position, &(tensor, _)) in plain.reads.iter().enumerate() {
            if let Some(room) = step.rows(position).unwrap().gather_to() {
                let span = plain.reads[position].1.unwrap()[0];
                self.assert_aligned(room);
                written.push((
                    room,
                    self.tags(tensor, 1000 * (position + 1)..1000 * (position + 1) + span),
                ));
            }
        }
        for (bytes, tags) in &written {
            self.at(*bytes).copy_from_slice(tags);
        }
        for (bytes, tags) in &written {
            assert_eq!(self.at(*bytes), tags);
        }

        for (position, &(tensor, window)) in plain.reads.iter().enumerate() {
            let height = self.graph.tensors[tensor].0;
            let [span, stride, before, repeat] =
                window.filter(|_| !is_whole).unwrap_or([height, 0, 0, 1]);
            let top = (number / repeat * stride) as isize - before as isize;
            let wanted = top..top + span as isize;
            let present =
                Vec::from_iter((0..height).filter(|&row| wanted.contains(&(row as isize))));
            let rows = step.rows(position).unwrap();
            assert_eq!(rows.missing_above(), wanted.filter(|&row| row < 0).count());
            assert_eq!(Vec::from_iter(rows.numbers()), present);
            assert_eq!(rows.len(), present.len());
            let mut together = Vec::new();
            for (bytes, row) in rows.iter().zip(present) {
                let tags = self.tags(tensor, row..row + 1);
                assert_eq!(self.at(bytes), tags, "layer {layer}, step {number}");
                together.extend(tags);
            }
            match rows.packed() {
                Some(bytes) => assert_eq!(self.at(bytes), together),
                None => assert_eq!(rows.gather_to().is_some(), plain.is_gathered),
            }
        }
    }
}

/// Runs a plan in exactly its peak's bytes. Fails if a row is read before it is written or after it
/// is reused, or if a step is out of order or missing.
pub fn execute<T: Int, A: Arena>(graph: &Plain, plan: &Streamed<T, A>, align: usize) {
    let memory = vec![Tag::Rubbish; plan.peak().to_usize().unwrap()];
    let mut machine = Machine {
        graph,
        memory,
        align,
    };
    for (position, &tensor) in graph.inputs.iter().enumerate() {
        let (bytes, tags) = (plan.input(position).unwrap(), machine.all_tags(tensor));
        machine.assert_aligned(bytes);
        machine.at(bytes).copy_from_slice(&tags);
    }
    let is_whole = |layer| layer >= plan.streamed_layers();
    let steps =
        Vec::from_iter(
            graph
                .layers
                .iter()
                .enumerate()
                .map(|(number, layer)| match layer.kind {
                    Kind::Rows if !is_whole(number) => graph.tensors[layer.writes[0]].0,
                    Kind::Fold if !is_whole(number) => graph.tensors[layer.reads[0].0].0,
                    _ => 1,
                }),
        );
    let mut done = vec![0; steps.len()];
    for step in plan {
        assert_eq!(step.number(), done[step.layer()]);
        done[step.layer()] += 1;
        machine.step(step, steps[step.layer()], is_whole(step.layer()));
    }
    assert_eq!(done, steps);
    for (position, &tensor) in graph.outputs.iter().enumerate() {
        let (bytes, tags) = (plan.output(position).unwrap(), machine.all_tags(tensor));
        machine.assert_aligned(bytes);
        assert_eq!(machine.at(bytes), tags);
    }

    let mut live = vec![0; plan.len().max(1)];
    for buffer in plan.buffers() {
        if buffer.layer.is_some() {
            machine.assert_aligned(buffer.bytes);
        }
        assert!(buffer.bytes.end <= plan.peak());
        live[buffer.lifetime.to_range()]
            .iter_mut()
            .for_each(|bytes| *bytes += cast(buffer.bytes).len());
    }
    assert_eq!(live.into_iter().max(), plan.max_live().to_usize());
    assert!(plan.max_live() <= plan.peak());
}
