//! A DMA engine that goes byte by byte, and a count of descriptors that tries every plain choice.

use ndarray::{ArrayViewD, ArrayViewMutD, IxDyn, ShapeBuilder, StrideShape};
use serde::Deserialize;
use tileplan::layout::View;
use tileplan::transfer::{Descriptor, Engine, LoopLimit, Side, Transfers};
use tileplan::{Error, Int};

const SIDES: [Side; 2] = [Side::Source, Side::Destination];

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub max_count: u32,
    pub stride: (i32, i32),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    pub max_len: u32,
    pub loops: Vec<Level>,
    pub gap: bool,
    #[serde(default)]
    pub jump: bool,
    pub align: u32,
    pub packed: Option<usize>,
    pub max_bytes: Option<u32>,
}

/// A descriptor in any integer type, with any number of loops. A pair is source, then destination.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub start: [i64; 2],
    pub len: i64,
    pub loops: Vec<(i64, [i64; 2])>,
}

impl Command {
    pub fn of<T: Int, const LOOPS: usize>(descriptor: Descriptor<T, LOOPS>) -> Self {
        let wide = |value: T| value.to_i64().unwrap();
        let loops = descriptor.loops.map(|repeat| {
            let pitch = [repeat.source_pitch, repeat.destination_pitch];
            (wide(repeat.count), pitch.map(i64::from))
        });
        Self {
            start: [descriptor.source, descriptor.destination].map(wide),
            len: wide(descriptor.len),
            loops: loops.to_vec(),
        }
    }

    /// Where each run starts, in order.
    pub fn runs(&self) -> Vec<[i64; 2]> {
        let mut runs = vec![self.start];
        for &(count, [from, to]) in &self.loops {
            let round = |n| {
                runs.iter()
                    .map(move |at| [at[0] + n * from, at[1] + n * to])
            };
            runs = (0..count).flat_map(round).collect();
        }
        runs
    }
}

impl Limits {
    pub fn engine<const LOOPS: usize>(&self) -> Engine<LOOPS> {
        let loops = std::array::from_fn(|level| {
            let Level { max_count, stride } = self.loops[level];
            LoopLimit::new(max_count, stride.0..=stride.1)
        });
        let mut engine = Engine::new(self.max_len, loops).align(self.align);
        if self.jump {
            engine = engine.jumps();
        }
        if let Some(side) = self.packed {
            engine = engine.packed(SIDES[side]);
        }
        self.max_bytes.map_or(engine, |most| engine.max_bytes(most))
    }

    pub fn allow(&self, command: &Command) -> bool {
        let is_aligned = |bytes: &i64| bytes % i64::from(self.align) == 0;
        let mut is_allowed = (1..=self.max_len.into()).contains(&command.len)
            && is_aligned(&command.len)
            && command.start.iter().all(is_aligned);
        let (mut bytes, mut reach) = (command.len, [0, 0]);
        for (&(count, pitches), level) in command.loops.iter().zip(&self.loops) {
            is_allowed &= (1..=level.max_count.into()).contains(&count);
            for (side, pitch) in pitches.into_iter().enumerate().filter(|_| count > 1) {
                let stride = match (self.gap, self.jump) {
                    (true, _) => pitch - command.len,
                    (_, true) => pitch - reach[side],
                    _ => pitch,
                };
                reach[side] += pitch * (count - 1);
                is_allowed &= is_aligned(&pitch)
                    && match self.packed == Some(side) {
                        true => pitch == bytes,
                        false => (level.stride.0.into()..=level.stride.1.into()).contains(&stride),
                    };
            }
            bytes *= count;
        }
        is_allowed && self.max_bytes.is_none_or(|most| bytes <= most.into())
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Strided {
    pub strides: Vec<i64>,
    pub offset: i64,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub shape: Vec<usize>,
    pub sides: [Strided; 2],
    pub element_bytes: usize,
}

/// A length, and a pitch on each side.
type Axis = (i64, [i64; 2]);

impl Job {
    pub fn views<T: Int>(&self) -> Option<[View<T, 5>; 2]> {
        let view =
            |side: &Strided| View::from_raw(&self.shape, &side.strides, T::from(side.offset)?).ok();
        Some([view(&self.sides[0])?, view(&self.sides[1])?])
    }

    /// The library's answer in `T`, or `None` if `T` does not hold the views.
    pub fn plan<T: Int>(&self, limits: &Limits) -> Option<Result<Vec<Command>, Error>> {
        fn list<T: Int, const LOOPS: usize>(
            [source, destination]: [View<T, 5>; 2],
            element_bytes: usize,
            engine: Engine<LOOPS>,
        ) -> Result<Vec<Command>, Error> {
            let transfers = Transfers::new(&source, &destination, element_bytes, &engine)?;
            let commands: Vec<_> = transfers.iter().map(Command::of).collect();
            assert_eq!(commands.len(), transfers.len());
            Ok(commands)
        }
        let (views, bytes) = (self.views::<T>()?, self.element_bytes);
        Some(match (limits.loops.len(), limits.gap) {
            (0, false) => list(views, bytes, limits.engine::<0>()),
            (1, false) => list(views, bytes, limits.engine::<1>()),
            (1, true) => list(views, bytes, limits.engine::<1>().gaps()),
            (2, false) => list(views, bytes, limits.engine::<2>()),
            (3, false) => list(views, bytes, limits.engine::<3>()),
            _ => panic!("no such engine: {limits:?}"),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.shape.contains(&0)
    }

    /// A side's lowest element, and one past its highest.
    pub fn extent(&self, side: usize) -> (usize, usize) {
        let Strided { strides, offset } = &self.sides[side];
        let reaches = strides.iter().zip(&self.shape);
        let reaches = reaches.map(|(stride, &len)| stride * (len as i64 - 1));
        let lowest = offset + reaches.clone().map(|reach| reach.min(0)).sum::<i64>();
        let highest = offset + reaches.map(|reach| reach.max(0)).sum::<i64>();
        (lowest as usize, highest as usize + 1)
    }

    fn layout(&self, side: usize) -> StrideShape<IxDyn> {
        let strides = self.sides[side].strides.iter();
        let strides: Vec<_> = strides.map(|&stride| stride as usize).collect();
        IxDyn(&self.shape).strides(IxDyn(&strides))
    }

    /// Whether `ndarray` refuses to write through a side.
    pub fn may_overlap(&self, side: usize) -> bool {
        let (lowest, end) = self.extent(side);
        ArrayViewMutD::from_shape(self.layout(side), &mut vec![0u8; end - lowest]).is_err()
    }

    /// For each element of the destination's buffer, the one that `assign` puts there.
    pub fn assigned(&self) -> Vec<Option<usize>> {
        let [(lowest, end), (first, last)] = [0, 1].map(|side| self.extent(side));
        let source: Vec<_> = (lowest..end).map(Some).collect();
        let mut destination = vec![None; last];
        ArrayViewMutD::from_shape(self.layout(1), &mut destination[first..])
            .unwrap()
            .assign(&ArrayViewD::from_shape(self.layout(0), &source).unwrap());
        destination
    }

    /// Holds each command to the limits, and each byte that they copy to `assign`.
    pub fn check(&self, limits: &Limits, commands: &[Command]) {
        if self.is_empty() {
            return assert_eq!(commands, []);
        }
        let (size, assigned) = (self.element_bytes, self.assigned());
        let mut is_written = vec![false; assigned.len() * size];
        let (mut bytes, mut packed_end) = (0, 0);
        for command in commands {
            assert!(limits.allow(command), "{command:?} is out of range");
            for run in command.runs() {
                if let Some(side) = limits.packed {
                    assert!(run[side] >= packed_end, "{command:?} is out of order");
                    packed_end = run[side] + command.len;
                }
                for byte in 0..command.len {
                    let (from, to) = ((run[0] + byte) as usize, (run[1] + byte) as usize);
                    assert!(assigned[to / size] == Some(from / size) && to % size == from % size);
                    assert!(!is_written[to], "byte {to} is written twice");
                    is_written[to] = true;
                }
                bytes += command.len as usize;
            }
        }
        assert_eq!(bytes, self.shape.iter().product::<usize>() * size);
    }

    /// The start, the run and the other axes, once they are flipped and merged.
    fn merged(&self, lead: usize) -> ([i64; 2], Axis, Vec<Axis>) {
        let size = self.element_bytes as i64;
        let mut start = [0, 1].map(|side| self.sides[side].offset * size);
        let mut axes = vec![(size, [1, 1])];
        for (axis, &len) in self.shape.iter().enumerate().filter(|(_, len)| **len > 1) {
            let (len, mut pitch) = (len as i64, [0, 0]);
            let is_flipped = self.sides[lead].strides[axis] < 0;
            for side in 0..2 {
                pitch[side] = self.sides[side].strides[axis] * size;
                if is_flipped {
                    start[side] += pitch[side] * (len - 1);
                    pitch[side] *= -1;
                }
            }
            axes.push((len, pitch));
        }
        let continued = |axes: &[Axis]| {
            let mut pairs = (0..axes.len()).flat_map(|a| (1..axes.len()).map(move |b| (a, b)));
            pairs.find(|&(a, b)| axes[b].1 == axes[a].1.map(|pitch| pitch * axes[a].0))
        };
        while let Some((inner, outer)) = continued(&axes) {
            axes[inner].0 *= axes[outer].0;
            axes.remove(outer);
        }
        (start, axes.remove(0), axes)
    }

    /// The descriptors that the plain method needs, or `None` if the views cannot be copied. It
    /// gives each loop an axis of its own or the full pieces of the one below, and cuts greedily.
    pub fn plain_count(&self, limits: &Limits) -> Option<usize> {
        if self.is_empty() {
            return Some(0);
        }
        if self.may_overlap(1) || limits.packed.is_some_and(|side| self.may_overlap(side)) {
            return None;
        }
        let (start, run, axes) = self.merged(limits.packed.unwrap_or(1));
        let mut figures = axes
            .iter()
            .flat_map(|axis| axis.1)
            .chain(start)
            .chain([run.0]);
        if figures.any(|bytes| bytes % i64::from(limits.align) != 0) {
            return None;
        }
        let longest = limits.max_len.min(limits.max_bytes.unwrap_or(u32::MAX));
        let longest = i64::from(longest / limits.align * limits.align);
        fewest(limits, &[(run, vec![longest])], &axes)
    }
}

/// Each of `given` is an axis, and the greatest counts of the levels that it has.
fn fewest(limits: &Limits, given: &[(Axis, Vec<i64>)], iterated: &[Axis]) -> Option<usize> {
    let mut kinds = vec![(iterated.iter().map(|axis| axis.0).product::<i64>(), vec![])];
    for (axis, most) in given {
        let pieces = cut(*axis, most);
        let joined = kinds.iter().flat_map(|(repeats, inner)| {
            (pieces.iter()).map(move |(more, outer)| (repeats * more, [&inner[..], outer].concat()))
        });
        kinds = joined.collect();
    }
    let is_allowed = kinds.iter().all(|(_, levels)| {
        let (start, len, loops) = ([0, 0], levels[0].0, levels[1..].to_vec());
        limits.allow(&Command { start, len, loops })
    });
    let mut best = is_allowed.then(|| kinds.iter().map(|kind| kind.0 as usize).sum())?;

    if let Some(level) = limits.loops.get(kinds[0].1.len() - 1) {
        let mut spilled = given.to_vec();
        spilled.last_mut()?.1.push(level.max_count.into());
        best = fewest(limits, &spilled, iterated).map_or(best, |count| count.min(best));
        for axis in 0..iterated.len() {
            let mut others = iterated.to_vec();
            let given = [
                given,
                &[(others.remove(axis), vec![level.max_count.into()])],
            ]
            .concat();
            best = fewest(limits, &given, &others).map_or(best, |count| count.min(best));
        }
    }
    Some(best)
}

/// The kinds of piece of an axis: how many there are of each, and its levels.
fn cut((len, pitch): Axis, most: &[i64]) -> Vec<(i64, Vec<Axis>)> {
    let Some((&size, outer)) = most.split_first() else {
        return vec![(len, vec![])];
    };
    let mut kinds = Vec::new();
    if len >= size {
        kinds = cut((len / size, pitch.map(|pitch| pitch * size)), outer);
        kinds
            .iter_mut()
            .for_each(|kind| kind.1.insert(0, (size, pitch)));
    }
    if len % size > 0 {
        let unused = vec![(1, [0, 0]); outer.len()];
        kinds.push((1, [&[(len % size, pitch)], &unused[..]].concat()));
    }
    kinds
}
