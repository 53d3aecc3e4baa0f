//! Test inputs for sparse kernels.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use tileplan::rand_core::{Infallible, TryRng, utils};
use tileplan::sparse::{Buckets, Ids, VertexType};
use tileplan::{Error, Plan, Quantity};

use crate::choice::choose;
use crate::pointer::{arena_words, list_mut, output, to_slice, write_all};
use crate::status::{Fault, status, tileplan_status};
use tileplan_vertex_type::*;

/// A source of random numbers.
#[repr(C)]
pub struct tileplan_random {
    /// Returns 32 uniform bits. It must not throw or `longjmp`.
    pub next: Option<unsafe extern "C" fn(context: *mut c_void) -> u32>,
    /// Passed to `next` as it is. It may be null.
    pub context: *mut c_void,
}

struct Generator(unsafe extern "C" fn(*mut c_void) -> u32, *mut c_void);

impl Generator {
    fn new(random: tileplan_random) -> Result<Self, Fault> {
        Ok(Self(
            random.next.ok_or(Fault::Pointer("random.next", 0))?,
            random.context,
        ))
    }
}

impl TryRng for Generator {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        // SAFETY: the caller gave the function and its context together.
        Ok(unsafe { self.0(self.1) })
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

/// Refuses a short table before any number is drawn, so that a retry gets the same numbers.
fn room(table: &mut [usize], needed: usize) -> Result<&mut [usize], Error> {
    table
        .get_mut(..needed)
        .ok_or(Error::TableTooShort { needed })
}

/// Writes `count` distinct ids from `lowest` to `highest`, both included, in random order. The
/// first is that of the sub-group that is processed.
///
/// Keeps no pointer. `arena` and `table` may be null if empty. Each thread needs its own `arena`
/// and `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_sparse_ids(
    random: tileplan_random,
    count: usize,
    lowest: usize,
    highest: usize,
    arena: *mut usize,
    arena_len: usize,
    table: *mut usize,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let (mut generator, ids) = (Generator::new(random)?, Ids::new(count, lowest..=highest)?);
        let arena = arena_words(list_mut!(arena, arena_len), ids.arena_len())?;
        let table = room(list_mut!(table, capacity), count)?;
        Ok(ids.solve(&mut generator, arena)?.write_to(table)?.len())
    })
}

/// One sub-group's `indices`, in `splits` slots of each bucket, among `others` sub-groups that
/// have `other_elements` in each bucket between them.
#[repr(C)]
pub struct tileplan_buckets {
    pub indices: usize,
    pub buckets: usize,
    pub splits: usize,
    pub others: usize,
    pub other_elements: usize,
}

/// Writes a random layout, bucket by bucket. For each there are the sizes of its `splits + others`
/// slots, and then the numbers of the `splits` slots that hold the indices.
///
/// Keeps no pointer. `arena` and `table` may be null if empty. Each thread needs its own `arena`
/// and `table`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_sparse_buckets(
    random: tileplan_random,
    layout: tileplan_buckets,
    arena: *mut usize,
    arena_len: usize,
    table: *mut usize,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let mut generator = Generator::new(random)?;
        let buckets = Buckets::new(layout.indices, layout.buckets)?.splits(layout.splits)?;
        let buckets = buckets.others(layout.others, layout.other_elements)?;
        let needed = (layout.splits.checked_mul(2))
            .and_then(|splits| {
                splits
                    .checked_add(layout.others)?
                    .checked_mul(layout.buckets)
            })
            .ok_or(Error::Overflow(Quantity::TableLen))?;
        let arena = arena_words(list_mut!(arena, arena_len), buckets.arena_len())?;
        let table = room(list_mut!(table, capacity), needed)?;
        let solved = buckets.solve(&mut generator, arena)?;
        let entries = solved
            .iter()
            .flat_map(|it| it.sizes.iter().chain(it.split_slots.iter()));
        write_all(entries, table)
    })
}

/// The kinds of kernel in a sparse-dense product and its gradients.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum tileplan_vertex_type {
    TILEPLAN_VERTEX_FORWARD,
    TILEPLAN_VERTEX_GRAD_A,
    TILEPLAN_VERTEX_TRANSPOSED,
    TILEPLAN_VERTEX_GRAD_W,
    TILEPLAN_VERTEX_GRAD_W_AMP,
}

/// Reads a name such as `GradW` from `text_len` characters, in any letter case.
///
/// Keeps no pointer. `text` may be null if empty. Threads may share `text`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_vertex_type_parse(
    text: *const c_char,
    text_len: usize,
    vertex_type: *mut MaybeUninit<tileplan_vertex_type>,
) -> tileplan_status {
    status(|| {
        let text = str::from_utf8(to_slice(text.cast(), text_len, "text")?);
        let found = match text.map_err(|_| Error::UnknownVertexType)?.parse()? {
            VertexType::Forward => TILEPLAN_VERTEX_FORWARD,
            VertexType::GradA => TILEPLAN_VERTEX_GRAD_A,
            VertexType::Transposed => TILEPLAN_VERTEX_TRANSPOSED,
            VertexType::GradW => TILEPLAN_VERTEX_GRAD_W,
            VertexType::GradWAmp => TILEPLAN_VERTEX_GRAD_W_AMP,
            _ => return Err(Error::UnknownVertexType.into()),
        };
        output!(vertex_type).write(found);
        Ok(0)
    })
}

/// Writes the name of a vertex type, and a null character. `len` counts that character.
///
/// Keeps no pointer. `text` may be null if empty. Each thread needs its own `text`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tileplan_vertex_type_name(
    vertex_type: MaybeUninit<tileplan_vertex_type>,
    text: *mut c_char,
    capacity: usize,
) -> tileplan_status {
    status(|| {
        let vertex_type = choose!(vertex_type, "vertex_type", tileplan_vertex_type {
            TILEPLAN_VERTEX_FORWARD => VertexType::Forward,
            TILEPLAN_VERTEX_GRAD_A => VertexType::GradA,
            TILEPLAN_VERTEX_TRANSPOSED => VertexType::Transposed,
            TILEPLAN_VERTEX_GRAD_W => VertexType::GradW,
            TILEPLAN_VERTEX_GRAD_W_AMP => VertexType::GradWAmp,
        });
        let name = vertex_type.name().bytes().chain([0]);
        write_all(name.map(|byte| byte as c_char), list_mut!(text, capacity))
    })
}
