//! Streamed plans, executed with tags in place of numbers.

mod model;
mod support;

use model::stream::{Kind, Plain, PlainLayer, execute};
use proptest::prelude::*;
use support::*;
use tileplan::placement::Placement;
use tileplan::stream::{Stream, Streamed};
use tileplan::{Argument, Error, Int, Quantity, Word, heapless};

const EFFORT: u64 = 20_000;
const ROW_FOR_ROW: Option<[usize; 4]> = Some([1, 1, 0, 1]);
const SAME_3: Option<[usize; 4]> = Some([3, 1, 1, 1]);

type Reads = Vec<(usize, Option<[usize; 4]>)>;

impl Plain {
    fn input(&mut self, shape: (usize, u64)) -> usize {
        self.inputs.push(self.tensors.len());
        self.tensors.push(shape);
        self.tensors.len() - 1
    }

    fn layer(&mut self, kind: Kind, reads: Reads, shapes: &[(usize, u64)]) -> &mut PlainLayer {
        let first = self.tensors.len();
        self.tensors.extend(shapes);
        self.layers.push(PlainLayer {
            kind,
            scratch: 0,
            reads,
            writes: (first..self.tensors.len()).collect(),
            whole_scratch: None,
            is_gathered: false,
        });
        self.layers.last_mut().unwrap()
    }

    fn rows(&mut self, reads: Reads, shape: (usize, u64)) -> usize {
        self.layer(Kind::Rows, reads, &[shape]).writes[0]
    }

    /// What `then` makes of the plan, once that has been executed.
    fn plan<R>(
        &self,
        align: usize,
        capacity: Option<u64>,
        then: impl Fn(&Streamed<u32, &mut [Word]>) -> R,
    ) -> Result<R, Error> {
        let planned = self.with_graph(|graph| {
            let planner = Stream::new(&graph?).align(align)?.effort(EFFORT);
            let planner = capacity.map_or(planner, |bytes| planner.capacity(bytes));
            let mut arena = dirty_arena(planner.arena_len());
            let plan = planner.solve(&mut arena[..])?;
            execute(self, &plan, align);
            Ok(then(&plan))
        });
        planned.unwrap()
    }

    fn peak(&self) -> u32 {
        self.plan(1, None, |plan| plan.peak()).unwrap()
    }
}

/// Convolutions whose rows shrink and widen as a classifier's do, and their mean.
fn classifier() -> Plain {
    let mut graph = Plain::default();
    let mut last = graph.input((32, 32));
    for shape in [
        (32, 256),
        (32, 256),
        (16, 256),
        (16, 256),
        (8, 128),
        (8, 128),
    ] {
        let stride = graph.tensors[last].0 / shape.0;
        last = graph.rows(vec![(last, Some([3, stride, 1, 1]))], shape);
    }
    graph
        .layer(Kind::Fold, vec![(last, ROW_FOR_ROW)], &[(1, 32)])
        .scratch = 128;
    graph.outputs = vec![last + 1];
    graph
}

fn graphs() -> impl Strategy<Value = Plain> {
    let shape = || (1..9usize, 1..20u64);
    let window = (
        1..5usize,
        1..4usize,
        prop_oneof![4 => 0..3usize, 1 => 0..12usize],
        1..3usize,
    );
    let source = (0..64usize, proptest::option::weighted(0.9, window));
    let kind = prop_oneof![6 => Just(Kind::Rows), 1 => Just(Kind::Fold), 1 => Just(Kind::Whole)];
    let scratch = (
        prop_oneof![Just(0), 0..30u64],
        proptest::option::of(0..30u64),
        any::<bool>(),
    );
    let layer = (
        kind,
        prop::collection::vec(source, 0..4),
        prop::collection::vec(shape(), 1..3),
        scratch,
    );
    let parts = (
        prop::collection::vec(shape(), 0..3),
        prop::collection::vec(layer, 0..8),
        prop::collection::vec(0..64usize, 0..3),
    );
    parts.prop_map(|(inputs, layers, outputs)| {
        let mut graph = Plain::default();
        for shape in inputs {
            graph.input(shape);
        }
        // Recent tensors are the likeliest, which makes long chains with some skips.
        let pick = |graph: &Plain, choice: usize| {
            let back = if choice < 32 { 0 } else { choice };
            (0..graph.tensors.len()).rev().cycle().nth(back)
        };
        for (kind, sources, shapes, scratch) in layers {
            let sources = sources.into_iter();
            let mut reads = Reads::from_iter(sources.filter_map(|(choice, window)| {
                let window = window.filter(|_| kind != Kind::Whole).map(Into::into);
                Some((pick(&graph, choice)?, window))
            }));
            let layer = match (kind, reads.first()) {
                (Kind::Fold, Some(&(tensor, _))) => {
                    reads = vec![(tensor, ROW_FOR_ROW)];
                    graph.layer(kind, reads, &shapes)
                }
                (Kind::Whole, _) => graph.layer(kind, reads, &shapes),
                _ => graph.layer(Kind::Rows, reads, &shapes[..1]),
            };
            (layer.scratch, layer.whole_scratch, layer.is_gathered) = scratch;
        }
        graph.outputs = outputs
            .iter()
            .filter_map(|&choice| pick(&graph, choice))
            .collect();
        graph
    })
}

fn figures<T: Int>(plain: &Plain, align: usize) -> Option<(u64, u64, usize)> {
    plain.with_graph::<T, _>(|graph| {
        let planner = Stream::new(&graph.unwrap())
            .align(align)
            .unwrap()
            .effort(EFFORT);
        let found = in_exact_arena(planner.arena_len(), |arena| {
            let plan = planner.solve(arena)?;
            Ok((wide(plan.peak()), plan.whole_peak(), plan.len()))
        });
        found
            .map_err(|error| assert_eq!(error, Error::Overflow(Quantity::Peak)))
            .ok()
    })?
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_plan_runs_in_exactly_its_peak(graph in graphs(), align in prop::sample::select(vec![1, 3, 4, 16])) {
        let (peak, whole_peak) = graph.plan(align, None, |plan| (plan.peak(), plan.whole_peak())).unwrap();
        prop_assert!(wide(peak) <= whole_peak);
        graph.with_graph::<u32, _>(|checked| {
            let planner = Stream::new(&checked.unwrap()).align(align).unwrap().effort(EFFORT).without_tail();
            let plan = planner.solve(&mut dirty_arena(planner.arena_len())[..]).map(|plan| {
                execute(&graph, &plan, align);
                (plan.streamed_layers(), plan.peak() >= peak)
            });
            assert_eq!(plan, Ok((graph.layers.len(), true)));
        }).unwrap();
    }

    #[test]
    fn a_capacity_is_met_or_refused_with_the_best_peak(graph in graphs(), share in 0..=100u64) {
        let (peak, whole_peak) = graph.plan(4, None, |plan| (wide(plan.peak()), plan.whole_peak())).unwrap();
        let between = peak + (whole_peak - peak) * share / 100;
        for capacity in [peak, between] {
            prop_assert!(graph.plan(4, Some(capacity), |plan| wide(plan.peak())).unwrap() <= capacity);
        }
        prop_assert_eq!(graph.plan(4, Some(whole_peak), |plan| plan.len()), Ok(graph.layers.len()));
        if peak > 0 {
            let refused = graph.plan(4, Some(peak - 1), |_| ());
            let names_the_peak = matches!(refused, Err(Error::OverCapacity { best_peak, .. }) if best_peak == peak);
            prop_assert!(names_the_peak, "{refused:?}");
        }
    }

    #[test]
    fn every_type_that_holds_the_peak_gives_the_same_plan(graph in graphs()) {
        let expected = figures::<u64>(&graph, 2).unwrap();
        prop_assert_eq!(figures::<i16>(&graph, 2), Some(expected));
        prop_assert_eq!(figures::<u8>(&graph, 2), (expected.0 < 256).then_some(expected));
    }

    #[test]
    fn whole_layers_have_the_graphs_own_lifetimes(plain in graphs()) {
        let max_live = plain.plan(1, Some(u64::MAX), |plan| plan.max_live()).unwrap();
        let buffers = plain.with_graph::<u32, _>(|graph| entries(&graph.unwrap().lifetimes())).unwrap();
        let planner = Placement::new(&buffers).unwrap().effort(0);
        let mut arena = dirty_arena(planner.arena_len());
        prop_assert_eq!(planner.solve(&mut arena[..]).unwrap().max_live(), max_live);
    }
}

#[test]
fn a_classifier_needs_a_fraction_of_its_whole_layers() {
    let (peak, whole_peak) = classifier()
        .plan(4, None, |plan| (plan.peak(), plan.whole_peak()))
        .unwrap();
    assert_eq!(whole_peak, 16_384);
    // Three rows into each of the first five layers, and one more for the step that runs.
    assert!(peak <= 1024 + 13 * 256, "{peak}");
}

#[test]
fn more_room_means_fewer_steps() {
    let steps = [5000, 9000, 14_000, 16_384].map(|bytes| {
        classifier()
            .plan(4, Some(bytes), |plan| plan.len())
            .unwrap()
    });
    assert!(
        steps.is_sorted_by(|more, fewer| more > fewer) && steps[3] == 7,
        "{steps:?}"
    );
}

#[test]
fn a_skip_connection_holds_only_the_rows_that_the_other_path_lags() {
    let mut graph = Plain::default();
    let camera = graph.rows(vec![], (64, 100));
    let first = graph.rows(vec![(camera, SAME_3)], (64, 100));
    let second = graph.rows(vec![(first, SAME_3)], (64, 100));
    let sum = graph.rows(vec![(camera, ROW_FOR_ROW), (second, ROW_FOR_ROW)], (64, 1));
    graph.outputs = vec![sum];
    assert!(graph.peak() <= 7 * 100 + 64);
}

#[test]
fn two_inputs_are_reused_as_two_outputs_grow() {
    let mut graph = Plain::default();
    let both = vec![
        (graph.input((16, 7)), ROW_FOR_ROW),
        (graph.input((16, 9)), ROW_FOR_ROW),
    ];
    let wide = graph.rows(both, (16, 200));
    graph.outputs = [3, 5]
        .map(|bytes| graph.rows(vec![(wide, ROW_FOR_ROW)], (16, bytes)))
        .into();
    assert!(graph.plan(4, None, |plan| plan.peak()).unwrap() <= 16 * (7 + 9 + 3 + 5) + 200);
}

#[test]
fn rows_that_only_padding_or_nobody_reads_die_at_once() {
    let mut graph = Plain::default();
    let camera = graph.rows(vec![], (8, 100));
    let unread = graph.rows(vec![], (8, 100));
    graph.outputs = vec![graph.rows(vec![(camera, Some([2, 1, 50, 1]))], (8, 1))];
    assert_eq!(unread, 1);
    assert!(graph.peak() <= 100 + 8);
}

#[test]
fn an_input_that_nobody_reads_lasts_for_the_first_step() {
    let mut graph = Plain::default();
    graph.input((4, 100));
    let small = graph.layer(Kind::Whole, vec![], &[(1, 10)]).writes[0];
    graph.outputs = graph
        .layer(Kind::Whole, vec![(small, None)], &[(1, 400)])
        .writes
        .clone();
    assert_eq!(graph.peak(), 410);
}

#[test]
fn a_very_tall_input_is_reused_in_few_pieces() {
    let mut graph = Plain::default();
    let samples = graph.input((2051, 3));
    graph.outputs = vec![graph.rows(vec![(samples, Some([7, 5, 2, 1]))], (410, 1))];
    let pieces = |plan: &Streamed<_, &mut [Word]>| {
        let pieces = plan
            .buffers()
            .iter()
            .filter(|buffer| buffer.layer.is_none());
        (pieces.count(), plan.max_live())
    };
    let found = graph.with_graph::<u32, _>(|checked| {
        let planner = Stream::new(&checked.unwrap()).effort(0).without_tail();
        let mut arena = dirty_arena(planner.arena_len());
        let plan = planner.solve(&mut arena[..]).unwrap();
        execute(&graph, &plan, 4);
        pieces(&plan)
    });
    assert!(found.is_some_and(|(pieces, live)| pieces <= 512 && live == 3 * 2051 + 412));
}

#[test]
fn only_scattered_rows_get_room_to_be_gathered() {
    let mut graph = classifier();
    graph
        .layers
        .iter_mut()
        .for_each(|layer| layer.is_gathered = true);
    let rooms = graph.plan(4, None, |plan| {
        let room = |layer| {
            plan.iter()
                .find(|step| step.layer() == layer)?
                .rows(0)?
                .gather_to()
        };
        [0, 1, 6].map(|layer| room(layer).map(|bytes| bytes.len()))
    });
    assert_eq!(rooms, Ok([None, Some(3 * 256), None]));
}

#[test]
fn rows_and_buffers_can_be_looked_up() {
    let looked_up = classifier().plan(4, None, |plan| {
        let first = plan.get(0).unwrap();
        assert_eq!(
            (plan.row(1, 0), plan.row(1, 32), plan.row(8, 0)),
            (first.output(0), None, None)
        );
        assert_eq!(
            [1, 7, 8].map(|tensor| plan.is_solid(tensor)),
            [false, true, false]
        );
        assert_eq!(
            (plan.input(1), plan.output(1), plan.graph().layers().len()),
            (None, None, 7)
        );
        assert_eq!(entries(&first.rows(0).unwrap()), [0..32, 32..64]);
        let buffer = entries(&plan.buffers())[32];
        (buffer.layer, buffer.tensor, buffer.lifetime.start)
    });
    assert_eq!(looked_up, Ok((Some(0), Some(1), 0)));
}

#[test]
fn the_bound_sizes_any_arena() {
    const WORDS: usize = Stream::arena_bound(145, 120);
    let peaks = classifier().with_graph::<u16, _>(|graph| {
        let planner = Stream::new(&graph.unwrap()).effort(EFFORT);
        let in_array = planner.solve(&mut [Word::ZERO; WORDS]).unwrap().peak();
        (
            in_array,
            planner
                .solve(&mut heapless::Vec::<Word, WORDS>::new())
                .unwrap()
                .peak(),
        )
    });
    assert!(peaks.is_some_and(|(one, other)| one == other));
}

#[test]
fn bad_arguments_and_sizes_past_the_type_are_errors() {
    assert_eq!(
        classifier().plan(0, None, |_| ()),
        Err(Error::Zero(Argument::Align))
    );
    let refused = classifier().plan(4, Some(1023), |_| ());
    assert!(matches!(
        refused,
        Err(Error::OverCapacity {
            is_proven: true,
            ..
        })
    ));

    let mut graph = Plain::default();
    let input = graph.input((1, u64::MAX / 2));
    graph
        .layer(Kind::Whole, vec![(input, None)], &[(1, u64::MAX / 2)])
        .scratch = 9;
    assert_eq!(figures::<u64>(&graph, 1), None);
}
