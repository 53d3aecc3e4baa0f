//! DMA descriptors: planning and listing them, and `copy` beside `ndarray`'s `assign`.

use std::hint::black_box;

use criterion::Criterion;
use ndarray::{Array3, s};
use tileplan::layout::{Block, View};
use tileplan::transfer::{Engine, LoopLimit, Transfers};

use crate::inputs::time_table;

type Tensor = View<u32, 5>;

pub fn cases(criterion: &mut Criterion) {
    for scale in [1, 10] {
        let block = block_of([48 * scale, 48, 64], [18 * scale, 18, 16]);
        table(criterion, &format!("block/{scale}"), block, Engine::BCM2835);
        table(criterion, &format!("flat/{scale}"), block, Engine::FLAT);
        // Every other descriptor is the rest of a run, so none follows from the last by adding.
        table(
            criterion,
            &format!("rests/{scale}"),
            block,
            Engine::new(10, []),
        );
    }
    let shuffled =
        Tensor::new(&[7, 11, 13, 17, 19]).and_then(|view| view.permute(&[3, 0, 4, 2, 1]));
    let three_loops = Engine::new(4092, [LoopLimit::new(12, 1..=1 << 19); 3]);
    table(
        criterion,
        "search",
        shuffled.expect("the input is valid"),
        three_loops,
    );
    copy(criterion);
}

fn block_of(shape: [u32; 3], block: [u32; 3]) -> Tensor {
    let view = Tensor::new(&shape).and_then(|view| view.block(&Block::<u32, 3>::whole(&block)?));
    view.expect("the input is valid")
}

fn table<const LOOPS: usize>(
    criterion: &mut Criterion,
    id: &str,
    source: Tensor,
    engine: Engine<LOOPS>,
) {
    let destination = View::new(source.shape()).expect("the input is valid");
    time_table(criterion, &format!("transfers/{id}"), || {
        let (source, destination) = black_box((&source, &destination));
        Transfers::new(source, destination, black_box(1), black_box(&engine))
    });
}

fn copy(criterion: &mut Criterion) {
    let image = Array3::from_shape_fn([48, 48, 64], |(y, x, channel)| {
        (y ^ (3 * x) ^ channel) as u8
    });
    let bytes = image.as_slice().expect("it is contiguous");
    let block = block_of([48, 48, 64], [18, 18, 16]);
    let (mut ours, mut theirs) = (vec![0; 18 * 18 * 16], Array3::zeros([18, 18, 16]));
    let dense = View::new(block.shape()).expect("the input is valid");
    let copy = |local: &mut [u8]| {
        let transfers = Transfers::new(black_box(&block), &dense, 1, &Engine::BCM2835);
        for descriptor in transfers.expect("the input is valid") {
            descriptor
                .copy(bytes, local)
                .expect("the buffers are long enough");
        }
    };
    let assign =
        |local: &mut Array3<u8>| local.assign(&black_box(&image).slice(s![..18, ..18, ..16]));
    copy(&mut ours);
    assign(&mut theirs);
    assert!(
        ours.iter().eq(&theirs),
        "the two sides must do the same job"
    );

    criterion.bench_function("transfers/copy", |bencher| {
        bencher.iter(|| copy(black_box(&mut ours)))
    });
    criterion.bench_function("ndarray/assign", |bencher| {
        bencher.iter(|| assign(black_box(&mut theirs)))
    });
}
