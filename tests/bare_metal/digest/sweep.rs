//! Pseudo-random arguments up to each type's limit, where 32-bit and 64-bit arithmetic part ways.

use core::hash::Hash;
use core::marker::PhantomData;

use rand_xoshiro::Xoshiro128PlusPlus;
use tileplan::prelude::*;
use tileplan::rand_core::{Rng, SeedableRng};
use tileplan::{Error, Int, PlanOf};

use crate::digest::Digest;

const TABLE_LEN: usize = 32;
pub const STEPS: usize = 8;

/// Draws one set of arguments, and adds what the planner makes of them to the digest.
pub type Case<T> = fn(&mut Sweep<T>) -> Result<(), Error>;

pub struct Sweep<'a, T> {
    pub digest: &'a mut Digest,
    pub rng: Xoshiro128PlusPlus,
    /// How many sets of arguments gave a plan.
    pub accepted: u32,
    int: PhantomData<T>,
}

impl<'a, T: Int> Sweep<'a, T> {
    pub fn new(digest: &'a mut Digest) -> Self {
        Self {
            digest,
            rng: Xoshiro128PlusPlus::seed_from_u64(2),
            accepted: 0,
            int: PhantomData,
        }
    }

    pub fn case(&mut self, name: &str, case: Case<T>) {
        self.rounds(1000, name, case);
    }

    /// For a search that is too slow for a thousand rounds under emulation.
    #[inline(never)]
    pub fn rounds(&mut self, rounds: u32, name: &str, case: Case<T>) {
        let mut accepted = 0;
        for _ in 0..rounds {
            // Inlined, the cases would all have their arenas on the stack at once.
            let outcome = core::hint::black_box(case)(self);
            self.digest.add(outcome);
            accepted += u32::from(outcome.is_ok());
        }
        // Equal digests of nothing but refusals would prove little.
        let int = core::any::type_name::<T>();
        assert!(
            accepted > rounds / 5,
            "{name} in {int}: {accepted} accepted"
        );
        self.accepted += accepted;
    }

    pub fn split<E: Copy + Default + Hash>(&mut self, split: impl Split<T> + PlanOf<E>) {
        let (part, item) = (self.below(split.parts()), self.number());
        let last_item = split.items().saturating_sub(T::one());
        self.digest
            .add((split.get(part), split.get(split.parts() - 1)));
        self.digest.add((split.owner(item), split.owner(last_item)));
        self.digest.add_all(split.iter().take(4));
        self.plan(split);
    }

    pub fn plan<E: Copy + Default + Hash>(&mut self, plan: impl PlanOf<E>) {
        match plan.write_to(&mut [E::default(); TABLE_LEN]) {
            Ok(table) => self.digest.add_all(table),
            Err(error) => self.digest.add(error),
        }
    }

    /// A quarter are just under the type's limit, and the rest are of any magnitude.
    #[inline(never)]
    pub fn number(&mut self) -> T {
        let limit = T::max_value().to_u64().expect("a limit is positive");
        let value = match self.below(4) {
            0 => limit - self.below(8) as u64,
            _ => (self.rng.next_u64() & limit) >> self.below(limit.count_ones() as usize),
        };
        T::from(value).expect("it is within the limit")
    }

    /// Half fit the table, and the rest go up to the limit of a 32-bit `usize`.
    pub fn count(&mut self) -> usize {
        match self.below(2) {
            0 => self.below(TABLE_LEN + 1),
            _ => (self.rng.next_u32() >> self.below(32)) as usize,
        }
    }

    /// Scaled down at random, so that a sum in `u64` is sometimes just within its limit.
    pub fn weights(&mut self) -> [T; STEPS] {
        let shift = self.below(6);
        core::array::from_fn(|_| self.number() >> shift)
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.rng.next_u32() as usize % end
    }
}
