//! The search for a tiling, and a walk through its schedule.

use std::hint::black_box;

use criterion::Criterion;
use tileplan::Error;
use tileplan::tiling::{Action, Kernel, Nest};

use crate::inputs::time;

#[allow(dead_code, reason = "only its reader of the vectors is used")]
#[path = "../../tests/model/tiling.rs"]
mod model;

/// The layers of MobileNetV1 come first among the vectors.
const MOBILENET_LAYERS: usize = 19;

#[derive(serde::Deserialize)]
struct Case {
    #[serde(flatten)]
    layer: model::Layer,
    budget: u64,
}

pub fn cases(criterion: &mut Criterion) {
    let lines = include_str!("../../tests/data/tiling.jsonl").lines();
    let cases = lines.map(|line| serde_json::from_str::<Case>(line).unwrap());
    let mobilenet: Vec<_> = (cases.take(MOBILENET_LAYERS))
        .map(|case| (case.layer.nest::<u32, 5>().unwrap(), case.budget))
        .collect();
    time(criterion, "tiling/fit/mobilenet", || {
        for (nest, budget) in black_box(&mobilenet) {
            black_box(&nest.fit(*budget)?);
        }
        Ok(())
    });

    for (name, nest, budget) in single_layers().unwrap() {
        time(criterion, &format!("tiling/fit/{name}"), || {
            black_box(&black_box(&nest).fit(black_box(budget))?);
            Ok(())
        });
    }

    let tiling = irregular_convolution().unwrap().fit(16 << 10).unwrap();
    let id = format!("tiling/schedule/{}_steps", tiling.steps().len());
    time(criterion, &id, || {
        for action in black_box(&tiling).schedule() {
            if let Action::Load(piece) | Action::Store(piece) = action {
                black_box(&(piece.block(), piece.slot()));
            }
        }
        Ok(())
    });
}

/// Lengths that nothing divides, unequal kernels, and all four axes free to be cut.
fn irregular_convolution() -> Result<Nest<u32>, Error> {
    let rows = Kernel::new(5).dilation(3).padding(9, 2);
    let columns = Kernel::new(7).stride(2).same();
    let nest = Nest::<u32>::convolution(&[211, 317, 67], 131, &[rows, columns], 1)?;
    nest.bias(4)?.accumulator(4)
}

/// A name, a nest and a budget.
type Layer = (&'static str, Nest<u32>, u32);

fn single_layers() -> Result<[Layer; 6], Error> {
    let product = Nest::matrix_product([4096; 3], 1, 4)?;
    let primes = Nest::matrix_product([4099, 3001, 5003], 2, 4)?;
    let sum = Nest::elementwise(&[61, 509, 383, 251], 2, 4)?;
    Ok([
        ("product_4096_in_64k", product, 64 << 10),
        ("product_4096_in_1m", product, 1 << 20),
        ("product_4096_in_16m", product, 16 << 20),
        ("irregular_product", primes, 200_000),
        ("irregular_convolution", irregular_convolution()?, 100_000),
        ("irregular_elementwise", sum, 1_000_000),
    ])
}
