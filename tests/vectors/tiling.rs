use tileplan::tiling::{Tiling, Window};

use super::*;
use crate::model::tiling::{Layer, Operand, Slide};

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Answer {
    outputs: u64,
    interior: u64,
    reads: [u64; 4],
}

vectors!(window(
    len: u64, kernel: u64, stride: u64, dilation: u64, pad: Pair, tile: Pair, answer: Option<Answer>
) {
    let slide = Slide { kernel, stride, dilation, pad };
    let window = Window::<T>::new(narrow(len)?, slide.kernel()?);
    match answer {
        None => assert!(matches!(window, Err(Error::WindowTooLong | Error::Zero(_)))),
        Some(answer) if narrow::<T>(answer.outputs).is_none() => {
            assert_eq!(window, Err(Error::Overflow(Quantity::Outputs)));
        }
        Some(answer) => {
            let window = window.unwrap();
            let reads = window.reads(narrow::<T>(tile.0)?..narrow(tile.1)?).unwrap();
            let found = Answer {
                outputs: wide(window.outputs()),
                interior: wide(window.interior().len()),
                reads: [reads.before, reads.inputs.start, reads.inputs.end, reads.after].map(wide),
            };
            assert_eq!(found, answer);
        }
    }
});

vectors!(tiling(
    axes: Vec<Pair>, operands: Vec<Operand>, align: usize, row_cost: u64, tile_cost: u64,
    budget: u64, cost: Option<u64>
) {
    let layer = Layer { axes, operands, align, row_cost, tile_cost };
    let nest = layer.nest::<T, 5>()?;
    if budget > wide(T::max_value()) && cost.is_some() {
        // A type that cannot hold the best footprint gets the best tiling that it can hold.
        narrow::<T>(layer.nest::<u64, 5>()?.fit(budget).unwrap().footprint())?;
    }
    match (nest.fit(budget), cost) {
        (Ok(tiling), Some(cost)) => {
            let figures = layer.check(&tiling);
            assert!(figures.cost == cost && figures.footprint <= budget);
            assert_eq!(Tiling::new(&nest, &tiling.sizes(), &tiling.order()), Ok(tiling));
        }
        (Err(Error::Overflow(Quantity::Elements)), Some(_)) => {
            assert!((0..layer.operands.len()).any(|operand| nest.view(operand).is_err()));
            return None;
        }
        (Err(Error::OverLocalMemory { least_footprint }), None) => {
            assert!(least_footprint == layer.least_footprint() && least_footprint > budget);
        }
        (found, _) => panic!("{found:?}"),
    }
});
