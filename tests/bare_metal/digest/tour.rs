//! Logging and hashing one example of each planner, in `u32`, small enough to read.

use core::hash::Hash;

use tileplan::{Error, Interval, PlanOf};

use crate::Loggable;
use crate::digest::Digest;

/// The logs are compared too, so log only what `Debug` and `defmt` print alike.
pub struct Tour<'a> {
    pub digest: &'a mut Digest,
}

impl Tour<'_> {
    pub fn log(&self, name: &str, value: &impl Loggable) {
        crate::log(name, value);
    }

    pub fn value(&mut self, name: &str, value: impl Hash + Loggable) {
        self.log(name, &value);
        self.digest.add(value);
    }

    /// Logs a line for each item.
    pub fn list(&mut self, name: &str, items: impl IntoIterator<Item: Hash + Loggable>) {
        let items = items.into_iter().inspect(|item| crate::log(name, item));
        self.digest.add_all(items);
    }

    /// The plan may have up to 16 entries.
    pub fn plan<E>(&mut self, name: &str, plan: impl PlanOf<E>) -> Result<(), Error>
    where
        E: Copy + Default + Hash + Loggable,
    {
        let table = plan.to_heapless::<E, 16>()?;
        self.log(name, &table.as_slice());
        self.digest.add_all(table);
        Ok(())
    }

    pub fn intervals(&mut self, name: &str, plan: impl PlanOf<Interval<u32>>) -> Result<(), Error> {
        self.plan(name, plan)
    }
}
