use core::array::from_fn;
use core::hint::black_box;

use tileplan::checkpoint::{
    Chain, Decreasing, LeastPeak, TrainingChain, TrainingLeastPeak, TrainingStep,
    TrainingWithinBudget, Weighted, WithinBudget,
};
use tileplan::rand_core::Rng;
use tileplan::{Error, Int, Interval, Quantity, Word};

use crate::sweep::{STEPS, Sweep};
use crate::tour::Tour;

pub fn tour(tour: &mut Tour) -> Result<(), Error> {
    let arena = &mut [Word::ZERO; 1024][..];
    let bytes = black_box(&[24u32, 10, 8, 12, 10, 6, 18]);
    let chain = Chain::new(bytes)?.costs(&[67u32, 49, 26, 98, 74, 55, 99])?;
    tour.intervals("Decreasing", Decreasing::new(black_box(12u32))?)?;
    tour.intervals("Weighted", Weighted::new(bytes)?)?;
    tour.value("its score", chain.score(Weighted::new(bytes)?)?);
    tour.intervals("LeastPeak", LeastPeak::new(chain).solve(&mut *arena)?)?;
    let within = |budget| WithinBudget::new(chain, budget).trade_offs(16);
    tour.intervals("WithinBudget", within(72)?.solve(&mut *arena)?)?;
    tour.value("over budget", within(30)?.solve(&mut *arena).err());

    let block = |cost: u32| TrainingStep::new(10u32, 100, 120, cost).saves_input(true);
    let steps = black_box([9, 2, 5, 7].map(block));
    let chain = TrainingChain::new(&steps)?;
    tour.value("TrainingChain", chain.score([0..1, 1..3])?);
    tour.intervals(
        "TrainingLeastPeak",
        TrainingLeastPeak::new(chain).solve(&mut *arena)?,
    )?;
    tour.intervals(
        "TrainingWithinBudget",
        TrainingWithinBudget::new(chain, 250).solve(arena)?,
    )?;
    Ok(())
}

pub fn sweep<T: Int>(sweep: &mut Sweep<T>) {
    sweep.case("Decreasing", decreasing);
    sweep.case("Weighted", weighted);
    sweep.case("LeastPeak", least_peak);
    sweep.case("WithinBudget", within_budget);
    sweep.rounds(16, "TrainingWithinBudget", training);
}

fn decreasing<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let (numerator, denominator) = (sweep.rng.next_u32(), sweep.rng.next_u32());
    // A 32-bit target refuses more segments than its `usize` holds, so the host must too.
    let portable = |plan: Result<Decreasing<T>, Error>| match plan {
        Ok(plan) if u32::try_from(plan.len()).is_err() => Err(Error::Overflow(Quantity::TableLen)),
        plan => plan,
    };
    let plan = portable(Decreasing::new(sweep.number()))?;
    let tapered = portable(plan.taper(numerator.min(denominator), denominator))?;
    for plan in [plan, tapered] {
        let segment = sweep.below(plan.len().max(1));
        sweep
            .digest
            .add((plan.get(segment), plan.iter().next_back()));
        sweep.plan(plan);
    }
    Ok(())
}

fn weighted<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let weights = sweep.weights();
    sweep.plan::<Interval<T>>(Weighted::new(&weights)?);
    Ok(())
}

fn least_peak<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    let bytes = sweep.weights();
    let arena = &mut [Word::ZERO; LeastPeak::arena_bound(STEPS)][..];
    let plan = LeastPeak::new(Chain::new(&bytes)?).solve(arena)?;
    sweep.digest.add(plan.peak());
    sweep.plan::<Interval<T>>(plan);
    Ok(())
}

fn within_budget<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    const TRADE_OFFS: usize = 4;
    let (bytes, costs) = (sweep.weights(), sweep.weights());
    let chain = Chain::new(&bytes)?.costs(&costs)?;
    let keep_all = chain.score((0..STEPS).map(|step| step..step + 1))?.peak;
    let planner = WithinBudget::new(chain, keep_all - (keep_all >> sweep.below(16)));
    let arena = &mut [Word::ZERO; WithinBudget::arena_bound(STEPS, TRADE_OFFS)][..];
    let plan = planner.trade_offs(TRADE_OFFS)?.solve(arena)?;
    sweep.digest.add((plan.recompute(), plan.lower_bound()));
    sweep.plan::<Interval<T>>(plan);
    Ok(())
}

fn training<T: Int>(sweep: &mut Sweep<T>) -> Result<(), Error> {
    // The least that brings in a range of prices.
    const TRADE_OFFS: usize = 64;
    const SHORT: usize = 7;
    let [outputs, inners, peaks, costs] = from_fn(|_| sweep.weights());
    let steps: [_; SHORT] = from_fn(|at| {
        TrainingStep::new(outputs[at], inners[at], peaks[at], costs[at])
            .saves_input(sweep.below(2) == 0)
            .saves_output(sweep.below(2) == 0)
    });
    let chain = TrainingChain::new(&steps)?;
    let arena = &mut [Word::ZERO; TrainingWithinBudget::arena_bound(SHORT, TRADE_OFFS)][..];
    let least = TrainingLeastPeak::new(chain).solve(&mut *arena)?.peak();
    let budget = least + ((chain.score_stored().peak - least) >> (1 + sweep.below(3)));
    let planner = TrainingWithinBudget::new(chain, budget).trade_offs(TRADE_OFFS)?;
    let plan = planner.solve(arena)?;
    sweep.digest.add((least, plan.score(), plan.lower_bound()));
    sweep.plan::<Interval<T>>(plan);
    Ok(())
}
