//! C's pointers as references, slices and arenas. Each macro names its argument in an error.

use core::mem::MaybeUninit;
use core::slice;

use tileplan::{Error, Plan, PlanOf, Word};

use crate::status::{Fault, Outcome};

#[inline(always)]
fn check<T>(pointer: *const T, name: &'static str) -> Result<(), Fault> {
    if pointer.is_null() || !pointer.is_aligned() {
        return Err(Fault::Pointer(name, pointer.addr()));
    }
    Ok(())
}

#[inline(always)]
pub(crate) unsafe fn to_ref<'a, T>(pointer: *const T, name: &'static str) -> Result<&'a T, Fault> {
    check(pointer, name).map(|()| &*pointer)
}

#[inline(always)]
pub(crate) unsafe fn to_mut<'a, T>(
    pointer: *mut T,
    name: &'static str,
) -> Result<&'a mut T, Fault> {
    check(pointer, name).map(|()| &mut *pointer)
}

/// The start of a list. An empty one may be anywhere, as an empty `std::vector` is at null.
#[inline(always)]
fn start<T>(pointer: *const T, len: usize, name: &'static str) -> Result<*mut T, Fault> {
    if len == 0 {
        return Ok(core::ptr::dangling_mut());
    }
    check(pointer, name)?;
    if len > const { isize::MAX as usize / size_of::<T>() } {
        return Err(Fault::TooLong(name));
    }
    Ok(pointer.cast_mut())
}

#[inline(always)]
pub(crate) unsafe fn to_slice<'a, T>(
    pointer: *const T,
    len: usize,
    name: &'static str,
) -> Result<&'a [T], Fault> {
    Ok(slice::from_raw_parts(start(pointer, len, name)?, len))
}

#[inline(always)]
pub(crate) unsafe fn to_slice_mut<'a, T>(
    pointer: *mut T,
    len: usize,
    name: &'static str,
) -> Result<&'a mut [T], Fault> {
    Ok(slice::from_raw_parts_mut(start(pointer, len, name)?, len))
}

macro_rules! input {
    ($name:ident) => {
        $crate::pointer::to_ref($name, stringify!($name))?
    };
}

macro_rules! output {
    ($name:ident) => {
        $crate::pointer::to_mut($name, stringify!($name))?
    };
}

macro_rules! list {
    ($name:ident, $len:expr) => {
        $crate::pointer::to_slice($name, $len, stringify!($name))?
    };
}

macro_rules! list_mut {
    ($name:ident, $len:expr) => {
        $crate::pointer::to_slice_mut($name, $len, stringify!($name))?
    };
}

pub(crate) use {input, list, list_mut, output};

/// Stores the one result of a call.
#[inline(always)]
pub(crate) fn give<T>(output: &mut T, value: impl Into<T>) -> Outcome {
    *output = value.into();
    Ok(0)
}

/// A C struct that is read as one of the library's `repr(C)` types.
///
/// # Safety
/// Both have the same fields in the same order.
pub(crate) unsafe trait Twin: Sized {
    type Rust;

    #[inline(always)]
    fn twin(&self) -> &Self::Rust {
        // SAFETY: the list has one entry.
        unsafe { &*Self::as_rust(slice::from_ref(self)).as_ptr() }
    }

    #[inline(always)]
    fn twin_mut(&mut self) -> &mut Self::Rust {
        // SAFETY: the list has one entry.
        unsafe { &mut *Self::as_rust_mut(slice::from_mut(self)).as_mut_ptr() }
    }

    #[inline(always)]
    fn as_rust(list: &[Self]) -> &[Self::Rust] {
        const { assert!(size_of::<Self>() == size_of::<Self::Rust>()) };
        // SAFETY: the trait's promise.
        unsafe { slice::from_raw_parts(list.as_ptr().cast(), list.len()) }
    }

    #[inline(always)]
    fn as_rust_mut(list: &mut [Self]) -> &mut [Self::Rust] {
        const { assert!(size_of::<Self>() == size_of::<Self::Rust>()) };
        // SAFETY: the trait's promise.
        unsafe { slice::from_raw_parts_mut(list.as_mut_ptr().cast(), list.len()) }
    }
}

#[inline(always)]
pub(crate) fn write_plan<E: Twin>(plan: &impl PlanOf<E::Rust>, table: &mut [E]) -> Outcome {
    Ok(Plan::write_to(plan, E::as_rust_mut(table))?.len())
}

/// Writes all of `entries`, or none if the table is too short.
#[inline]
pub(crate) fn write_all<E>(
    entries: impl Iterator<Item: Into<E>> + Clone,
    table: &mut [E],
) -> Outcome {
    let needed = entries.clone().count();
    let table = table
        .get_mut(..needed)
        .ok_or(Error::TableTooShort { needed })?;
    for (to, entry) in table.iter_mut().zip(entries) {
        *to = entry.into();
    }
    Ok(needed)
}

/// The entries of a fixed array that are in use, where the field `name` says how many.
#[inline]
pub(crate) fn used<'a, T>(all: &'a [T], len: usize, name: &'static str) -> Result<&'a [T], Fault> {
    all.get(..len).ok_or(Fault::Above(name, all.len()))
}

/// `values` at the start of an array that has room for them.
#[inline]
pub(crate) fn padded<T: Copy + Default, const N: usize>(
    values: impl IntoIterator<Item: Into<T>>,
) -> [T; N] {
    let mut array = [T::default(); N];
    for (to, value) in array.iter_mut().zip(values) {
        *to = value.into();
    }
    array
}

/// Cuts an arena into `len` values of `T` and `words` words. C counts it in `size_t`, so that any
/// array of the right type is aligned for the converted arguments that it may have to hold.
#[inline]
pub(crate) fn carve<T>(
    arena: &mut [usize],
    len: usize,
    words: usize,
) -> Result<(&mut [MaybeUninit<T>], &mut [Word]), Fault> {
    const { assert!(align_of::<T>() <= align_of::<usize>()) };
    const { assert!(align_of::<Word>() <= align_of::<usize>()) };
    let units = |count: usize, size: usize| count.saturating_mul(size).div_ceil(size_of::<usize>());
    let front = units(len, size_of::<T>());
    let needed = front.saturating_add(units(words, size_of::<Word>()));
    let (front, back) = arena
        .get_mut(..needed)
        .and_then(|arena| arena.split_at_mut_checked(front))
        .ok_or(Error::ArenaTooShort { needed })?;
    // SAFETY: both parts are aligned and long enough, and any bits are a `Word`.
    Ok(unsafe {
        (
            slice::from_raw_parts_mut(front.as_mut_ptr().cast(), len),
            slice::from_raw_parts_mut(back.as_mut_ptr().cast(), words),
        )
    })
}

#[inline]
pub(crate) fn arena_words(arena: &mut [usize], words: usize) -> Result<&mut [Word], Fault> {
    Ok(carve::<usize>(arena, 0, words)?.1)
}
