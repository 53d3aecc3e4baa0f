//! Enums in C, where they can hold any number.

/// The Rust value for a `MaybeUninit` of a `repr(u32)` enum, which the header shows as the enum.
macro_rules! choose {
    ($value:expr, $name:literal, $type:ident { $($variant:ident => $choice:expr),+ $(,)? }) => {{
        let value: core::mem::MaybeUninit<$type> = $value;
        // This fails to compile if a variant is left out.
        let _ = |all: $type| match all { $($type::$variant)|+ => () };
        match value.as_ptr().cast::<u32>().read() {
            $(number if number == $type::$variant as u32 => $choice,)+
            _ => return Err($crate::status::Fault::BadEnum($name)),
        }
    }};
}

pub(crate) use choose;

/// A number of the library's as the C enum that has the same numbers.
pub(crate) fn numbered<E>(number: u32) -> core::mem::MaybeUninit<E> {
    const { assert!(size_of::<E>() == size_of::<u32>()) };
    // SAFETY: any bits are a `MaybeUninit`.
    unsafe { core::mem::transmute_copy(&number) }
}
