//! A layer's windows hold every element that its operator needs, by a model of single elements.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rand_xoshiro::rand_core::SeedableRng;
use tileplan::graph::LayerKind;
use tileplan::tflite::{Inputs, Model};

use crate::sketch::{Sketch, code};

type Point = [i32; 4];
/// The input and the point in it of each element that a point of the output needs.
type Needs = Box<dyn Fn(Point) -> Vec<(usize, Point)>>;
type Case = fn(&mut Sketch, &mut Random, Point) -> Needs;

fn points(shape: Point) -> impl Iterator<Item = Point> {
    (0..shape.iter().product()).map(move |at| point(at, shape))
}

fn point(at: i32, shape: Point) -> Point {
    std::array::from_fn(|axis| at / shape[axis + 1..].iter().product::<i32>() % shape[axis])
}

fn flat(point: Point, shape: Point) -> i32 {
    (0..4).fold(0, |at, axis| at * shape[axis] + point[axis])
}

fn window(sketch: &mut Sketch, random: &mut Random, x: Point, is_pool: bool) -> Needs {
    let mut pair = |most| [(); 2].map(|()| random.random_range(1..=most));
    let (taps, stride, dilation) = (pair(4), pair(3), pair(if is_pool { 1 } else { 2 }));
    let span = [0, 1].map(|side| (taps[side] - 1) * dilation[side] + 1);
    let is_valid = span[0] <= x[1] && span[1] <= x[2] && random.random();
    let starts = [0, 1].map(|side| x[side + 1] - i32::from(is_valid) * (span[side] - 1));
    let len = [0, 1].map(|side| (starts[side] + stride[side] - 1) / stride[side]);
    let pad = [0, 1].map(|s| ((len[s] - 1) * stride[s] + span[s] - x[s + 1]).max(0) / 2);
    let (y, start) = (
        [x[0], len[0], len[1], x[3]],
        [is_valid.into(), stride[1], stride[0]],
    );
    if is_pool {
        sketch.apply(code::AVERAGE_POOL_2D, &[0], &y);
        sketch.last().options = (5, [&start[..], &[taps[1], taps[0]]].concat());
    } else {
        let filter = sketch.weights(&[x[3], taps[0], taps[1], x[3]]);
        sketch.apply(code::CONV_2D, &[0, filter, -1], &y);
        sketch.last().options = (1, [&start[..], &[0, dilation[1], dilation[0]]].concat());
    }
    Box::new(move |p| {
        let at = |s: usize, tap: i32| p[s + 1] * stride[s] + tap * dilation[s] - pad[s];
        let taps = points([1, taps[0], taps[1], x[3]]);
        let read = taps.map(|t| (0, [p[0], at(0, t[1]), at(1, t[2]), t[3]]));
        read.collect()
    })
}

fn add(sketch: &mut Sketch, random: &mut Random, y: Point) -> Needs {
    let x = y.map(|len| if random.random() { len } else { 1 });
    let ones = x.iter().take_while(|&&len| len == 1).count().min(3);
    let other = sketch.input(&x[random.random_range(0..=ones)..]);
    sketch.apply(code::ADD, &[0, other], &y);
    Box::new(move |p| vec![(0, p), (1, [0, 1, 2, 3].map(|a| p[a] % x[a]))])
}

fn concatenation(sketch: &mut Sketch, random: &mut Random, x: Point) -> Needs {
    let (axis, mut other, mut y) = (random.random_range(0..4), x, x);
    other[axis] = random.random_range(1..4);
    y[axis] += other[axis];
    let other = sketch.input(&other);
    sketch.apply(code::CONCATENATION, &[0, other], &y);
    sketch.last().options = (10, vec![axis as i32 - 4 * random.random_range(0..2)]);
    Box::new(move |p| {
        let mut in_other = p;
        in_other[axis] -= x[axis];
        vec![(0, p), (1, in_other)]
    })
}

fn pad(sketch: &mut Sketch, random: &mut Random, x: Point) -> Needs {
    let margins = [(); 8].map(|()| random.random_range(-3..3).max(0));
    let operand = sketch.integers(&margins);
    let y = [0, 1, 2, 3].map(|a| x[a] + margins[2 * a] + margins[2 * a + 1]);
    sketch.apply(code::PAD, &[0, operand], &y);
    Box::new(move |p| vec![(0, [0, 1, 2, 3].map(|a| p[a] - margins[2 * a]))])
}

fn resize(sketch: &mut Sketch, random: &mut Random, x: Point) -> Needs {
    let mut y = x;
    for len in &mut y[1..3] {
        *len =
            *len * [1, 1, 2, 2, 3, 41][random.random_range(0..6)] + random.random_range(0..5) / 4;
    }
    let mode = random.random_range(0..3);
    let size = sketch.integers(&y[1..3]);
    sketch.apply(code::RESIZE_NEAREST_NEIGHBOR, &[0, size], &y);
    sketch.last().options = (74, vec![(mode == 1).into(), (mode == 2).into()]);
    Box::new(move |p| {
        let nearest = |a: usize| match mode {
            1 if y[a] > 1 => (p[a] as f32 * ((x[a] - 1) as f32 / (y[a] - 1) as f32)).round(),
            2 => (p[a] as f32 + 0.5) * (x[a] as f32 / y[a] as f32),
            _ => p[a] as f32 * (x[a] as f32 / y[a] as f32),
        };
        vec![(0, [p[0], nearest(1) as i32, nearest(2) as i32, p[3]])]
    })
}

fn bilinear(sketch: &mut Sketch, random: &mut Random, x: Point) -> Needs {
    let (mut y, mode) = (x, random.random_range(0..3));
    for len in &mut y[1..3] {
        let corner = random.random_range(0..2);
        *len = (*len - corner) * random.random_range(1..5) + corner;
    }
    let size = sketch.integers(&y[1..3]);
    sketch.apply(code::RESIZE_BILINEAR, &[0, size], &y);
    sketch.last().options = (15, vec![0, 0, (mode == 1).into(), (mode == 2).into()]);
    Box::new(move |p| {
        let [row, column] = [1, 2].map(|a| match mode {
            1 if y[a] > 1 => p[a] as f32 * ((x[a] - 1) as f32 / (y[a] - 1) as f32),
            2 => (p[a] as f32 + 0.5) * (x[a] as f32 / y[a] as f32) - 0.5,
            _ => p[a] as f32 * (x[a] as f32 / y[a] as f32),
        });
        let corner = |round: fn(f32) -> f32| [p[0], round(row) as i32, round(column) as i32, p[3]];
        vec![(0, corner(f32::floor)), (0, corner(f32::ceil))]
    })
}

fn transposed(sketch: &mut Sketch, random: &mut Random, x: Point) -> Needs {
    let (stride, taps) = (random.random_range(1..4), random.random_range(1..6));
    let is_valid = random.random();
    let overhang = (taps - stride).max(0);
    let (more, pad) = if is_valid {
        (overhang, 0)
    } else {
        (0, overhang / 2)
    };
    let y = [x[0], x[1] * stride + more, x[2] * stride + more, 1];
    let (shape, filter) = (sketch.integers(&y), sketch.weights(&[1, taps, taps, x[3]]));
    sketch.apply(code::TRANSPOSE_CONV, &[shape, filter, 0], &y);
    sketch.last().options = (49, vec![is_valid.into(), stride, stride]);
    Box::new(move |p| {
        let reaches = |q: &Point, a: usize| (0..taps).contains(&(p[a] + pad - q[a] * stride));
        let read = points(x).filter(|q| reaches(q, 1) && reaches(q, 2));
        read.map(|q| (0, q)).collect()
    })
}

fn reduction(sketch: &mut Sketch, random: &mut Random, x: Point) -> Needs {
    let axes = [(); 2].map(|()| random.random_range(-4..4i32));
    let is_reduced = |a: usize| axes.iter().any(|axis| axis.rem_euclid(4) == a as i32);
    let reduced = [0, 1, 2, 3].map(|a| if is_reduced(a) { x[a] } else { 1 });
    let operand = sketch.integers(&axes);
    let y = [0, 1, 2, 3].map(|a| x[a] / reduced[a]);
    sketch.apply(code::MEAN, &[0, operand], &y);
    sketch.last().options = (27, vec![1]);
    Box::new(move |p| {
        let read = points(reduced).map(|r| (0, [0, 1, 2, 3].map(|a| p[a] + r[a])));
        read.collect()
    })
}

fn tile(sketch: &mut Sketch, random: &mut Random, x: Point) -> Needs {
    let times = [(); 4].map(|()| random.random_range(0..3).max(1));
    let operand = sketch.integers(&times);
    let y = [0, 1, 2, 3].map(|a| x[a] * times[a]);
    sketch.apply(code::TILE, &[0, operand], &y);
    Box::new(move |p| vec![(0, [0, 1, 2, 3].map(|a| p[a] % x[a]))])
}

fn transpose(sketch: &mut Sketch, random: &mut Random, x: Point) -> Needs {
    let mut order = [0, 1, 2, 3];
    order.swap(random.random_range(0..4), random.random_range(0..4));
    let operand = sketch.integers(&order.map(|axis| axis as i32));
    sketch.apply(code::TRANSPOSE, &[0, operand], &order.map(|axis| x[axis]));
    // A swap is its own inverse.
    Box::new(move |p| vec![(0, order.map(|axis| p[axis]))])
}

fn along_channels(sketch: &mut Sketch, random: &mut Random, x: Point) -> Needs {
    if random.random() {
        sketch.apply(code::SOFTMAX, &[0], &x);
    } else {
        let weights = sketch.weights(&[2, x[3]]);
        sketch.apply(code::FULLY_CONNECTED, &[0, weights], &[x[0], x[1], x[2], 2]);
        sketch.last().options = (8, vec![0, 0, 1]);
    }
    Box::new(move |p| (0..x[3]).map(|c| (0, [p[0], p[1], p[2], c])).collect())
}

/// It is the input of an activation, so that its rows matter.
fn reshape(sketch: &mut Sketch, random: &mut Random, x: Point) -> Needs {
    let mut y = x;
    let (from, to) = (random.random_range(1..4), random.random_range(1..4));
    let moved = std::mem::replace(&mut y[from], 1);
    y[to] *= moved;
    let target = sketch.integers(&y);
    let reshaped = sketch.apply(code::RESHAPE, &[0, target], &y);
    sketch.apply(code::RELU, &[reshaped], &y);
    Box::new(move |p| vec![(0, point(flat(p, y), x))])
}

/// Checks the first layer, and says whether it streams.
fn check(sketch: &Sketch, needs: &Needs) -> bool {
    let file = sketch.file();
    let model = Model::read(&file).unwrap();
    let network = model.lower(Inputs::Whole).unwrap();
    let layers = network.layers();
    let (graph, layer) = (network.graph(&layers).unwrap(), layers[0]);
    if layer.kind() != LayerKind::Rows {
        return false;
    }
    let shape_of = |tensor: i32| -> Point {
        let shape = &sketch.tensors[tensor as usize].shape;
        let padded = [&vec![1; 4 - shape.len()][..], shape].concat();
        padded.try_into().unwrap()
    };
    let row_of =
        |tensor: usize, at: i32| at as usize / graph.tensors()[tensor].row_bytes() as usize;
    for (at, p) in (0..).zip(points(shape_of(sketch.outputs[0]))) {
        for (input, needed) in needs(p) {
            let (read, shape) = (layer.reads()[input], shape_of(sketch.inputs[input]));
            let is_inside = (0..4).all(|a| (0..shape[a]).contains(&needed[a]));
            if let Some(slide) = read.slide().filter(|_| is_inside) {
                let rows = graph.tensors()[read.tensor()].rows();
                let held = slide.rows_read(row_of(layer.writes()[0], at), rows);
                let row = row_of(read.tensor(), flat(needed, shape));
                assert!((held.start..held.end).contains(&row), "{p:?} of {sketch:?}");
            }
        }
    }
    layer.reads().iter().any(|read| read.slide().is_some())
}

#[test]
fn windows_hold_all_that_a_row_needs() {
    let cases: [Case; 13] = [
        |sketch, random, x| window(sketch, random, x, false),
        |sketch, random, x| window(sketch, random, x, true),
        add,
        concatenation,
        pad,
        resize,
        bilinear,
        transposed,
        reduction,
        tile,
        along_channels,
        reshape,
        transpose,
    ];
    let mut random = Random::seed_from_u64(22);
    for (number, case) in cases.into_iter().enumerate() {
        let mut streamed = 0;
        for _ in 0..150 {
            let ranges = [-4..3, 0..6, 0..6, 1..3];
            let shape = ranges.map(|range| random.random_range(range).max(1));
            let mut sketch = Sketch::default();
            sketch.input(&shape);
            let needs = case(&mut sketch, &mut random, shape);
            streamed += usize::from(check(&sketch, &needs));
        }
        assert!(streamed >= 12, "case {number} streamed {streamed} times");
    }
}
