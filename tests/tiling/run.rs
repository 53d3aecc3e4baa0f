//! Random layers run block by block through real transfers, against the untiled loops.

use crate::model::tiling::Slide;
use crate::support::seeded;
use proptest::prelude::*;
use tileplan::tiling::image::{COLUMNS, ROWS};
use tileplan::tiling::{
    ACCUMULATOR, Action, BIAS, INPUT, Kernel, Nest, OUTPUT, Piece, Role, Step, Tiling, WEIGHTS,
};
use tileplan::transfer::{Engine, LoopLimit};

/// Small limits, so that most blocks take several descriptors.
const ENGINE: Engine<1> = Engine::new(24, [LoopLimit::new(3, -999..=999)]);

/// When the simulated engine carries out a copy.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Timing {
    /// As it is started.
    Early,
    /// At its own wait, which is as late as it may.
    OwnWait,
    /// At the next wait for any copy.
    AnyWait,
}

/// Runs the schedule. Gives the output, and the number of steps that had a copy running beside them.
fn run(
    tiling: &Tiling<usize>,
    mut tensors: Vec<Vec<u8>>,
    timing: Timing,
    kernel: impl Fn(Step<usize>, &mut [u8]),
) -> (Vec<u8>, usize) {
    let mut local = vec![0xA5; tiling.footprint()];
    let mut copy = |piece: Piece<usize>, local: &mut [u8]| {
        let tensor = &mut tensors[piece.operand()][..];
        for descriptor in piece.transfers(&ENGINE).unwrap() {
            match piece.role() {
                Role::Output => descriptor.copy(local, tensor).unwrap(),
                _ => descriptor.copy(tensor, local).unwrap(),
            }
        }
    };
    // For each tag, the copy that has had no wait yet, and whether it is still to be done.
    let mut started: Vec<Option<(Piece<usize>, bool)>> = vec![None; tiling.slot_count()];
    let (mut steps, mut overlapped, mut bytes) = (0, 0, 0);
    for action in tiling.schedule() {
        match action {
            Action::Load(piece) | Action::Store(piece) => {
                let is_load = matches!(action, Action::Load(_));
                assert_eq!((piece.is_loaded(), piece.is_stored()), (is_load, !is_load));
                assert!(
                    started[piece.tag()]
                        .replace((piece, timing != Timing::Early))
                        .is_none()
                );
                bytes += piece.bytes().len() as u64;
                if timing == Timing::Early {
                    copy(piece, &mut local);
                }
            }
            Action::Wait(piece) => {
                for (other, is_due) in started.iter_mut().flatten() {
                    if (timing == Timing::AnyWait || other.tag() == piece.tag())
                        && std::mem::take(is_due)
                    {
                        copy(*other, &mut local);
                    }
                }
                let (awaited, _) = started[piece.tag()].take().unwrap();
                assert_eq!(awaited.step().index(), piece.step().index());
            }
            Action::Compute(step) => {
                assert_eq!(step.index(), steps);
                assert!(step.operands().all(|piece| started[piece.tag()].is_none()));
                overlapped += usize::from(started.iter().flatten().any(|&(_, is_due)| is_due));
                kernel(step, &mut local);
                steps += 1;
            }
        }
    }
    assert!(started.iter().all(Option::is_none));
    assert_eq!(
        (steps, Ok(bytes)),
        (tiling.steps().len(), tiling.bytes_moved())
    );
    (tensors.swap_remove(OUTPUT), overlapped)
}

/// Little-endian numbers of `bytes` each. Sums wrap, and a store keeps the low bytes.
fn get(data: &[u8], bytes: usize, index: usize) -> u32 {
    let number = data[index * bytes..][..bytes].iter().rev();
    number.fold(0, |sum, &byte| sum << 8 | u32::from(byte))
}

fn set(data: &mut [u8], bytes: usize, index: usize, value: u32) {
    data[index * bytes..][..bytes].copy_from_slice(&value.to_le_bytes()[..bytes]);
}

fn points<const RANK: usize>(shape: [usize; RANK]) -> impl Iterator<Item = (usize, [usize; RANK])> {
    (0..shape.iter().product()).map(move |index| {
        let (mut point, mut rest) = (shape, index);
        for len in point.iter_mut().rev() {
            (*len, rest) = (rest % *len, rest / *len);
        }
        (index, point)
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Convolution,
    Depthwise,
    Pooling,
    Product,
    Sum,
}

/// A layer on `[rows, columns, channels]`. A product and a sum ignore the slides.
#[derive(Clone, Debug)]
struct Case {
    kind: Kind,
    shape: [usize; 3],
    channels: usize,
    slides: [Slide; 2],
    bytes: usize,
    has_accumulator: bool,
}

impl Case {
    fn nest(&self) -> Result<Nest<usize, 4>, tileplan::Error> {
        let kernels: [Kernel<usize>; 2] = self.slides.map(|slide| slide.kernel().unwrap());
        let (shape, bytes) = (&self.shape, self.bytes);
        let nest = match self.kind {
            Kind::Convolution => Nest::convolution(shape, self.channels, &kernels, bytes)?,
            Kind::Depthwise => Nest::depthwise(shape, &kernels, bytes)?,
            Kind::Pooling => Nest::pooling(shape, &kernels, bytes)?,
            Kind::Product => Nest::matrix_product([shape[0], self.channels, shape[1]], bytes, 4)?,
            Kind::Sum => Nest::elementwise(shape, 2, bytes)?,
        };
        let nest = if self.has_accumulator {
            nest.accumulator(4)?
        } else {
            nest
        };
        nest.bias(4)
    }

    /// The whole layer, with index arithmetic of its own.
    fn untiled(&self, tensors: &[Vec<u8>]) -> Vec<u8> {
        let [rows, columns, depth] = self.shape;
        let at = |operand: usize, index| get(&tensors[operand], self.bytes, index);
        let [down, across] = self.slides;
        let outputs =
            [down.outputs(rows as u64), across.outputs(columns as u64)].map(|it| it as usize);
        let (taps, summed) = (
            [down.kernel, across.kernel].map(|it| it as usize),
            self.kind == Kind::Convolution,
        );
        let shape = match self.kind {
            Kind::Product => [rows, 1, self.channels],
            Kind::Sum => self.shape,
            _ => [
                outputs[0],
                outputs[1],
                if summed { self.channels } else { depth },
            ],
        };
        let mut output = vec![0; shape.iter().product::<usize>() * self.bytes];
        for (index, [row, column, channel]) in points(shape) {
            let tap = |(tap, [i, j, k]): (usize, [usize; 3])| {
                let y = usize::try_from(down.position(row as u64, i as u64))
                    .ok()
                    .filter(|&y| y < rows)?;
                let x = usize::try_from(across.position(column as u64, j as u64))
                    .ok()
                    .filter(|&x| x < columns)?;
                let weight = match self.kind {
                    Kind::Convolution => at(WEIGHTS, channel * taps[0] * taps[1] * depth + tap),
                    Kind::Depthwise => at(WEIGHTS, tap * depth + channel),
                    _ => 1,
                };
                Some((
                    at(
                        INPUT,
                        (y * columns + x) * depth + if summed { k } else { channel },
                    ),
                    weight,
                ))
            };
            let terms: Vec<_> = match self.kind {
                Kind::Product => (0..columns)
                    .map(|k| {
                        (
                            at(INPUT, row * columns + k),
                            at(WEIGHTS, channel * columns + k),
                        )
                    })
                    .collect(),
                Kind::Sum => vec![(at(INPUT, index), 1), (at(WEIGHTS, index), 1)],
                _ => points([taps[0], taps[1], if summed { depth } else { 1 }])
                    .filter_map(tap)
                    .collect(),
            };
            set(
                &mut output,
                self.bytes,
                index,
                dot(get(&tensors[BIAS], 4, channel), terms),
            );
        }
        output
    }

    /// One step, from nothing but what the step says.
    fn kernel(&self, step: Step<usize>, local: &mut [u8]) {
        let piece = |operand| step.operand(operand).unwrap();
        let held = |operand| {
            step.operand(operand)
                .map_or(vec![], |it| it.bytes().slice(local).unwrap().to_vec())
        };
        let (input, weights, bias) = (held(INPUT), held(WEIGHTS), held(BIAS));
        let at = |data: &[u8], index| get(data, self.bytes, index);
        let (shape, input_shape) = (piece(OUTPUT).block().shape(), piece(INPUT).block().shape());
        let [down, across] = [ROWS, COLUMNS].map(|axis| piece(INPUT).window(axis).ok());
        let shape = match self.kind {
            Kind::Product => [shape[0], 1, shape[1]],
            _ => [shape[0], shape[1], shape[2]],
        };
        for (index, [row, column, channel]) in points(shape) {
            let mut terms = vec![];
            match self.kind {
                Kind::Product => {
                    let len = input_shape[1];
                    terms.extend(
                        (0..len)
                            .map(|k| (at(&input, row * len + k), at(&weights, channel * len + k))),
                    );
                }
                Kind::Sum => terms.extend([(at(&input, index), 1), (at(&weights, index), 1)]),
                _ => {
                    let (down, across) = (down.unwrap(), across.unwrap());
                    for (i, y) in down.taps(row).unwrap() {
                        for (j, x) in across.taps(column).unwrap() {
                            let depth = input_shape[2];
                            let (pixel, tap) = (
                                (y * across.inputs() + x) * depth,
                                (i * across.size() + j) * depth,
                            );
                            let filter = channel * down.size() * across.size() * depth + tap;
                            match self.kind {
                                Kind::Convolution => terms
                                    .extend((0..depth).map(|k| {
                                        (at(&input, pixel + k), at(&weights, filter + k))
                                    })),
                                Kind::Depthwise => terms.push((
                                    at(&input, pixel + channel),
                                    at(&weights, tap + channel),
                                )),
                                _ => terms.push((at(&input, pixel + channel), 1)),
                            }
                        }
                    }
                }
            }
            let so_far = match step.starts_reduction() {
                true => get(&bias, 4, channel),
                false => get(piece(ACCUMULATOR).bytes().slice(local).unwrap(), 4, index),
            };
            let (target, bytes) = if step.ends_reduction() {
                (OUTPUT, self.bytes)
            } else {
                (ACCUMULATOR, 4)
            };
            set(
                piece(target).bytes().slice_mut(local).unwrap(),
                bytes,
                index,
                dot(so_far, terms),
            );
        }
    }
}

fn dot(start: u32, terms: Vec<(u32, u32)>) -> u32 {
    let products = terms
        .into_iter()
        .map(|(left, right)| left.wrapping_mul(right));
    products.fold(start, u32::wrapping_add)
}

prop_compose! {
    fn slide()(kernel in 1..4u64, stride in 1..4u64, dilation in 1..3u64, pad in (0..5u64, 0..5u64)) -> Slide {
        Slide { kernel, stride, dilation, pad }
    }
}

prop_compose! {
    fn case()(
        kind in prop::sample::select(vec![Kind::Convolution, Kind::Depthwise, Kind::Pooling, Kind::Product, Kind::Sum]),
        shape in [1..7usize, 1..7usize, 1..5usize],
        channels in 1..6usize,
        slides in [slide(), slide()],
        bytes in 1..5usize,
        has_accumulator: bool,
    ) -> Case {
        // Three-byte weights of a convolution would need a fifth dimension.
        let bytes = if (kind, bytes) == (Kind::Convolution, 3) { 1 } else { bytes };
        Case { kind, shape, channels, slides, bytes, has_accumulator }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, ..seeded() })]

    #[test]
    fn tiled_layers_equal_untiled_ones(
        case in case(),
        align in prop::sample::select(vec![1, 4, 16]),
        eighths in 0..6usize,
        mixed_slots: [u8; 4],
        seed: u32,
    ) {
        let nest = case.nest();
        prop_assume!(nest != Err(tileplan::Error::WindowTooLong));
        let nest = nest.unwrap().align(align).unwrap().step_cost(3).row_cost(1);
        let mut state = seed | 1;
        let mut byte = || {
            state = state.wrapping_mul(747_796_405).wrapping_add(1);
            (state >> 24) as u8
        };
        let tensors: Vec<Vec<u8>> = (OUTPUT..=BIAS).map(|it| (0..nest.byte_len(it).unwrap_or(0)).map(|_| byte()).collect()).collect();
        let expected = case.untiled(&tensors);

        let mixed = (OUTPUT..=BIAS).fold(nest, |nest, it| nest.operand_slots(it, usize::from(mixed_slots[it] % 4 + 1)).unwrap_or(nest));
        for (slots, nest) in (1..=3).map(|it| (Some(it), nest.slots(it).unwrap())).chain([(None, mixed)]) {
            let Err(tileplan::Error::OverLocalMemory { least_footprint }) = nest.fit(0) else { panic!() };
            let (least, most) = (least_footprint as usize, nest.fit(usize::MAX).unwrap().footprint());
            let tiling = nest.fit(least + (most - least) * eighths * eighths / 64).unwrap();
            for timing in [Timing::Early, Timing::OwnWait, Timing::AnyWait] {
                let (output, overlapped) = run(&tiling, tensors.clone(), timing, |step, local| case.kernel(step, local));
                prop_assert_eq!(&output, &expected, "{:?} slots, {:?}", slots, timing);
                match (slots, tiling.steps().len()) {
                    (Some(1), _) => prop_assert_eq!(overlapped, 0),
                    (Some(2), steps) if timing != Timing::Early => prop_assert!(overlapped >= steps - 1),
                    _ => {}
                }
            }
        }
    }
}

fn trace(slots: usize) -> String {
    let nest = Nest::<u32>::elementwise(&[3], 1, 4)
        .unwrap()
        .slots(slots)
        .unwrap();
    let tiling = Tiling::new(&nest, &[1], &[0]).unwrap();
    let word = |action| match action {
        Action::Load(piece) => format!("load{}", piece.step().index()),
        Action::Store(piece) => format!("store{}", piece.step().index()),
        Action::Wait(piece) if piece.is_loaded() => format!("loaded{}", piece.step().index()),
        Action::Wait(piece) => format!("stored{}", piece.step().index()),
        Action::Compute(step) => format!("COMPUTE{}", step.index()),
    };
    tiling.schedule().map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn more_slots_start_copies_earlier_and_await_them_later() {
    assert_eq!(
        trace(1),
        "load0 loaded0 COMPUTE0 store0 load1 stored0 loaded1 COMPUTE1 \
         store1 load2 stored1 loaded2 COMPUTE2 store2 stored2"
    );
    assert_eq!(
        trace(2),
        "load0 loaded0 load1 COMPUTE0 loaded1 store0 load2 COMPUTE1 \
         stored0 loaded2 store1 COMPUTE2 store2 stored1 stored2"
    );
    assert_eq!(
        trace(3),
        "load0 loaded0 load1 load2 COMPUTE0 loaded1 store0 COMPUTE1 \
         loaded2 store1 COMPUTE2 store2 stored0 stored1 stored2"
    );
}
