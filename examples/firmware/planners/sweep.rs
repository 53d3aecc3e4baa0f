//! Pseudo-random arguments up to each type's limit, where 32-bit and 64-bit arithmetic part ways.

use core::hash::Hash;
use core::marker::PhantomData;

use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::checkpoint::{Chain, Decreasing, LeastPeak, Weighted, WithinBudget};
use tileplan::prelude::*;
use tileplan::rand_core::{Rng, SeedableRng};
use tileplan::sparse::{Buckets, Ids};
use tileplan::split::{Balanced, Bottleneck, Deal, Proportional, Spread, Tiles, Topology, Workers};
use tileplan::{Error, Int, Interval, PlanOf, Quantity, Word};

use crate::digest::Digest;
use crate::log;

const ROUNDS: u32 = 1000;
const TABLE_LEN: usize = 32;
const STEPS: usize = 8;

type Case<'a, T> = fn(&mut Sweep<'a, T>) -> Result<(), Error>;

pub fn run<T: Int>(digest: &mut Digest, type_name: &str) {
    let cases: [(&str, Case<T>); 13] = [
        ("Balanced", Sweep::balanced),
        ("Spread", Sweep::spread),
        ("Workers", Sweep::workers),
        ("Tiles", Sweep::tiles),
        ("Deal", Sweep::deal),
        ("Proportional", Sweep::proportional),
        ("Bottleneck", Sweep::bottleneck),
        ("Decreasing", Sweep::decreasing),
        ("Weighted", Sweep::weighted),
        ("LeastPeak", Sweep::least_peak),
        ("WithinBudget", Sweep::within_budget),
        ("Ids", Sweep::ids),
        ("Buckets", Sweep::buckets),
    ];
    let mut sweep = Sweep {
        digest,
        rng: Xoshiro128PlusPlus::seed_from_u64(2),
        int: PhantomData,
    };
    let accepted = cases.map(|(name, case)| {
        let mut accepted = 0;
        for _ in 0..ROUNDS {
            let outcome = case(&mut sweep);
            sweep.digest.add(outcome);
            accepted += u32::from(outcome.is_ok());
        }
        // Equal digests of nothing but refusals would prove little.
        assert!(
            accepted > ROUNDS / 5,
            "{name} in {type_name}: {accepted} accepted"
        );
        accepted
    });
    log(
        type_name,
        &("plans in the sweep", accepted.iter().sum::<u32>()),
    );
}

struct Sweep<'a, T> {
    digest: &'a mut Digest,
    rng: Xoshiro128PlusPlus,
    int: PhantomData<T>,
}

impl<T: Int> Sweep<'_, T> {
    fn balanced(&mut self) -> Result<(), Error> {
        let split = Balanced::new(self.number(), self.count())?;
        self.split(split);
        let split = split.grain(self.number())?;
        self.split(split);
        Ok(())
    }

    fn spread(&mut self) -> Result<(), Error> {
        let split = Spread::new(self.number(), self.count())?;
        self.split(split);
        Ok(())
    }

    fn workers(&mut self) -> Result<(), Error> {
        let split = Workers::new(self.number(), self.count())?;
        self.split(split);
        let split = split.inner_size(self.number())?;
        self.plan(split);
        Ok(())
    }

    fn tiles(&mut self) -> Result<(), Error> {
        let devices = 1 + self.below(4);
        let topology = Topology::new(devices, self.count() / devices)?;
        // Other numbers of channels ignore the group.
        let group = self.number().max(T::one());
        let channels = self.number();
        for channels in [channels, channels / group * group] {
            self.split(Tiles::new(channels, topology)?.group(group)?);
        }
        Ok(())
    }

    fn deal(&mut self) -> Result<(), Error> {
        let split = Deal::new(self.number(), self.count())?;
        self.split(split);
        let split = split.grain(self.number())?.min_per_part(self.number())?;
        self.split(split);
        Ok(())
    }

    fn proportional(&mut self) -> Result<(), Error> {
        let shares = self.weights();
        let split = Proportional::new(self.number(), &shares)?;
        self.plan(split);
        let split = split.grain(self.number())?;
        self.plan(split);
        Ok(())
    }

    fn bottleneck(&mut self) -> Result<(), Error> {
        let weights = self.weights();
        let split = Bottleneck::new(&weights, 1 + self.below(STEPS))?;
        self.digest.add(split.heaviest());
        self.plan::<Interval<T>>(split);
        Ok(())
    }

    fn decreasing(&mut self) -> Result<(), Error> {
        let (numerator, denominator) = (self.rng.next_u32(), self.rng.next_u32());
        // A 32-bit target refuses more segments than its `usize` holds, so the host must too.
        let portable = |plan: Result<Decreasing<T>, Error>| match plan {
            Ok(plan) if u32::try_from(plan.len()).is_err() => {
                Err(Error::Overflow(Quantity::TableLen))
            }
            plan => plan,
        };
        let plan = portable(Decreasing::new(self.number()))?;
        let tapered = portable(plan.taper(numerator.min(denominator), denominator))?;
        for plan in [plan, tapered] {
            let segment = self.below(plan.len().max(1));
            self.digest
                .add((plan.get(segment), plan.iter().next_back()));
            self.plan(plan);
        }
        Ok(())
    }

    fn weighted(&mut self) -> Result<(), Error> {
        let weights = self.weights();
        self.plan::<Interval<T>>(Weighted::new(&weights)?);
        Ok(())
    }

    fn least_peak(&mut self) -> Result<(), Error> {
        let bytes = self.weights();
        let arena = &mut [Word::ZERO; LeastPeak::arena_bound(STEPS)][..];
        let plan = LeastPeak::new(Chain::new(&bytes)?).solve(arena)?;
        self.digest.add(plan.peak());
        self.plan::<Interval<T>>(plan);
        Ok(())
    }

    fn within_budget(&mut self) -> Result<(), Error> {
        const TRADE_OFFS: usize = 4;
        let (bytes, costs) = (self.weights(), self.weights());
        let chain = Chain::new(&bytes)?.costs(&costs)?;
        let keep_all = chain.score((0..STEPS).map(|step| step..step + 1))?.peak;
        let planner = WithinBudget::new(chain, keep_all - (keep_all >> self.below(16)));
        let arena = &mut [Word::ZERO; WithinBudget::arena_bound(STEPS, TRADE_OFFS)][..];
        let plan = planner.trade_offs(TRADE_OFFS)?.solve(arena)?;
        self.digest.add((plan.recompute(), plan.is_optimal()));
        self.plan::<Interval<T>>(plan);
        Ok(())
    }

    fn ids(&mut self) -> Result<(), Error> {
        let (one, other) = (self.number(), self.number());
        let planner = Ids::new(1 + self.below(8), one.min(other)..=one.max(other))?;
        let arena = &mut [Word::ZERO; Ids::<u64>::arena_bound(8)][..];
        self.digest.add_all(&planner.solve(&mut self.rng, arena)?);
        Ok(())
    }

    fn buckets(&mut self) -> Result<(), Error> {
        let planner = Buckets::new(self.number(), 3)?
            .splits(2)?
            .others(2, self.number())?;
        let arena = &mut [Word::ZERO; Buckets::<u64>::arena_bound(3, 2, 2)][..];
        for bucket in &planner.solve(&mut self.rng, arena)? {
            self.digest.add_all(bucket.sizes);
            self.digest.add_all(bucket.split_slots);
        }
        Ok(())
    }

    fn split<E: Copy + Default + Hash>(&mut self, split: impl Split<T> + PlanOf<E>) {
        let (part, item) = (self.below(split.parts()), self.number());
        let last_item = split.items().saturating_sub(T::one());
        self.digest
            .add((split.get(part), split.get(split.parts() - 1)));
        self.digest.add((split.owner(item), split.owner(last_item)));
        self.digest.add_all(split.iter().take(4));
        self.plan(split);
    }

    fn plan<E: Copy + Default + Hash>(&mut self, plan: impl PlanOf<E>) {
        match plan.write_to(&mut [E::default(); TABLE_LEN]) {
            Ok(table) => self.digest.add_all(table),
            Err(error) => self.digest.add(error),
        }
    }

    /// A quarter are just under the type's limit, and the rest are of any magnitude.
    #[inline(never)]
    fn number(&mut self) -> T {
        let limit = T::max_value().to_u64().expect("a limit is positive");
        let value = match self.below(4) {
            0 => limit - self.below(8) as u64,
            _ => (self.rng.next_u64() & limit) >> self.below(limit.count_ones() as usize),
        };
        T::from(value).expect("it is within the limit")
    }

    /// Half fit the table, and the rest go up to the limit of a 32-bit `usize`.
    fn count(&mut self) -> usize {
        match self.below(2) {
            0 => self.below(TABLE_LEN + 1),
            _ => (self.rng.next_u32() >> self.below(32)) as usize,
        }
    }

    /// Scaled down at random, so that a sum in `u64` is sometimes just within its limit.
    fn weights(&mut self) -> [T; STEPS] {
        let shift = self.below(6);
        core::array::from_fn(|_| self.number() >> shift)
    }

    fn below(&mut self, end: usize) -> usize {
        self.rng.next_u32() as usize % end
    }
}
