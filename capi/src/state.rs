//! Rust values that live in structs which C allocates.

use crate::status::Fault;

/// A struct that holds a `Value`.
///
/// # Safety
/// It is `repr(C)`, with a `u64` tag and then room for the value.
pub(crate) unsafe trait State: Sized {
    type Value;

    /// Tells a struct that is set up from one that is zeroed or of another type.
    const TAG: u32;

    #[inline(always)]
    fn set(&mut self, value: Self::Value) {
        let tag = core::ptr::from_mut(self).cast::<u64>();
        // SAFETY: `state!` asserts that the value has room, and is aligned, after the tag.
        unsafe {
            tag.cast::<u32>().write(Self::TAG);
            tag.add(1).cast::<Self::Value>().write(value);
        }
    }

    #[inline(always)]
    fn clear(&mut self) {
        // SAFETY: the tag comes first.
        unsafe { core::ptr::from_mut(self).cast::<u64>().write(0) };
    }

    #[inline(always)]
    unsafe fn find(state: *const Self, name: &'static str) -> Result<*mut Self::Value, Fault> {
        crate::pointer::to_ref(state, name)?;
        let tag = state.cast::<u64>();
        if tag.cast::<u32>().read() != Self::TAG {
            return Err(Fault::BadState(name));
        }
        Ok(tag.add(1).cast::<Self::Value>().cast_mut())
    }
}

/// Makes `$type` hold a `$value`. `assertions.h` asserts the same size and alignment in C.
macro_rules! state {
    ($type:ty, $words:expr, $tag:literal, $value:ty) => {
        #[allow(clippy::arithmetic_side_effects)]
        const _: () = {
            assert!(size_of::<$type>() == 8 + $words * size_of::<usize>());
            assert!(align_of::<$type>() == align_of::<u64>());
            assert!(size_of::<$value>() <= $words * size_of::<usize>());
            assert!(align_of::<$value>() <= align_of::<u64>());
            assert!(!core::mem::needs_drop::<$value>());
        };

        unsafe impl $crate::state::State for $type {
            type Value = $value;
            const TAG: u32 = u32::from_le_bytes(*$tag);
        }
    };
}

macro_rules! held {
    ($name:ident) => {
        (&*$crate::state::State::find($name, stringify!($name))?)
    };
}

macro_rules! held_mut {
    ($name:ident) => {
        (&mut *$crate::state::State::find($name.cast_const(), stringify!($name))?)
    };
}

pub(crate) use {held, held_mut, state};
