//! The caller's memory: tables that plans are written to, and arenas that planners work in.

mod arena;
pub(crate) mod heap;
mod lists;
mod records;
mod slices;
mod sort;
mod tables;

pub use arena::Arena;
pub(crate) use arena::{arena_layout, checked_len, reserve};
pub use lists::Iter;
#[cfg(feature = "defmt")]
pub(crate) use lists::log_items;
pub(crate) use lists::{List, format_as_list, into_iter, list, numbered};
pub(crate) use records::{Record, Records, RecordsMut, Words, load_field, record, store_field};
pub(crate) use slices::{
    between, between_or_empty, read, read_or_default, take, write, write_if_present,
};
pub(crate) use sort::{heap_sort, merge_sort};
pub(crate) use tables::{
    Entries, OwnPlan, check_positions, narrow_positions, plan, plan_of_items, write_all,
    write_positions,
};
pub use tables::{Plan, PlanOf};
