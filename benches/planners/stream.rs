//! Streaming two real networks, beside one placement of the same buffers, and larger versions.

use std::hint::black_box;

use criterion::Criterion;
use tileplan::placement::{Buffer, Placement};
use tileplan::stream::Stream;

use crate::inputs::time;

#[allow(dead_code, reason = "only its plain graph is used")]
#[path = "../../tests/model/stream.rs"]
mod model;

use model::{Kind, Plain, PlainLayer};

/// A network of int8 images that are `width` wide at first, and `height` high.
struct Builder {
    graph: Plain,
    width: u64,
}

impl Builder {
    fn new(height: usize, width: u64, channels: u64) -> Self {
        let graph = Plain {
            tensors: vec![(height, width * channels)],
            inputs: vec![0],
            ..Plain::default()
        };
        Self { graph, width }
    }

    fn last(&self) -> usize {
        self.graph.tensors.len() - 1
    }

    fn channels(&self) -> u64 {
        self.graph.tensors[self.last()].1 / self.width
    }

    fn push(
        &mut self,
        kind: Kind,
        window: Option<[usize; 4]>,
        shape: (usize, u64),
    ) -> &mut PlainLayer {
        let last = self.last();
        self.graph.tensors.push(shape);
        self.graph.layers.push(PlainLayer {
            kind,
            scratch: 0,
            reads: vec![(last, window)],
            writes: vec![last + 1],
            whole_scratch: Some(0),
            is_gathered: false,
        });
        self.graph.layers.last_mut().unwrap()
    }

    fn convolve(&mut self, kernel: usize, stride: usize, channels: u64) -> &mut PlainLayer {
        let rows = self.graph.tensors[self.last()].0.div_ceil(stride);
        self.width = self.width.div_ceil(stride as u64);
        let window = [kernel, stride, kernel.saturating_sub(stride) / 2, 1];
        self.push(Kind::Rows, Some(window), (rows, self.width * channels))
    }

    fn classify(mut self, classes: u64) -> Plain {
        let channels = self.channels();
        self.push(Kind::Fold, Some([1, 1, 0, 1]), (1, channels))
            .scratch = 4 * channels;
        self.push(Kind::Whole, None, (1, classes));
        self.push(Kind::Whole, None, (1, classes));
        self.graph.outputs = vec![self.last()];
        self.graph
    }
}

/// The layers of MobileNetV1 at a quarter of its width, with each block `depth` times.
fn person_detect(height: usize, depth: usize) -> Plain {
    let mut network = Builder::new(96 * height, 96, 1);
    network.convolve(3, 2, 8);
    for (channels, blocks, stride) in [(16, 1, 1), (32, 2, 2), (64, 2, 2), (128, 6, 2), (256, 2, 2)]
    {
        for block in 0..blocks * depth {
            network.convolve(3, if block == 0 { stride } else { 1 }, network.channels());
            network.convolve(1, 1, channels);
        }
    }
    network.classify(2)
}

fn mobilenet_v2(height: usize, depth: usize) -> Plain {
    let mut network = Builder::new(224 * height, 224, 3);
    network.convolve(3, 2, 32);
    let stages = [
        (1, 16, 1, 1),
        (6, 24, 2, 2),
        (6, 32, 3, 2),
        (6, 64, 4, 2),
        (6, 96, 3, 1),
        (6, 160, 3, 2),
        (6, 320, 1, 1),
    ];
    for (expansion, channels, blocks, stride) in stages {
        for block in 0..blocks * depth {
            let (skip, wide) = (network.last(), expansion * network.channels());
            if expansion > 1 {
                network.convolve(1, 1, wide);
            }
            network.convolve(3, if block == 0 { stride } else { 1 }, wide);
            network.convolve(1, 1, channels);
            if block > 0 {
                network
                    .convolve(1, 1, channels)
                    .reads
                    .push((skip, Some([1, 1, 0, 1])));
            }
        }
    }
    network.convolve(1, 1, 1280);
    network.classify(1001)
}

pub fn cases(criterion: &mut Criterion) {
    let networks = [
        ("person_detect", person_detect as fn(_, _) -> _),
        ("mobilenet_v2", mobilenet_v2),
    ];
    for (name, network) in networks {
        for (size, height, depth) in [("", 1, 1), ("/rows_x10", 10, 1), ("/layers_x10", 1, 10)] {
            let plain = network(height, depth);
            plain
                .with_graph::<u32, _>(|graph| {
                    let (planner, mut arena) = (Stream::new(&graph.unwrap()), Vec::new());
                    let id = format!(
                        "stream/{name}{size}/arena_{}_KiB",
                        planner.arena_len() / 256
                    );
                    time(criterion, &id, || {
                        planner.solve(black_box(&mut arena)).map(drop)
                    });
                    if size.is_empty() {
                        let buffers = buffers_of(planner);
                        time(criterion, &format!("stream/{name}/one_placement"), || {
                            Placement::new(&buffers)?
                                .solve(black_box(&mut arena))
                                .map(drop)
                        });
                    }
                })
                .unwrap();
        }
    }
}

fn buffers_of(planner: Stream<u32>) -> Vec<Buffer<u32>> {
    let plan = planner.without_tail().solve(Vec::new()).unwrap();
    let buffers = plan.buffers().iter().map(|placed| {
        let buffer = Buffer::new(placed.bytes.len(), placed.lifetime.to_range());
        match placed.layer {
            Some(_) => buffer.align(4),
            None => buffer.fixed_at(placed.bytes.start),
        }
    });
    buffers.collect()
}
