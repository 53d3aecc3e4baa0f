//! Keeping a function in the image with nothing known about its arguments.

use core::hint::black_box;

/// A function or closure of the arguments `A`.
pub trait Operation<A> {
    /// Lets the function's address escape, so that it must be compiled for every possible argument.
    fn link(self);
}

// A `dyn Fn` would do, but its vtable has three copies of the function to compile.
macro_rules! operations {
    ($(($($argument:ident: $type:ident),*))+) => {$(
        impl<F: Fn($($type),*) -> R, $($type,)* R> Operation<($($type,)*)> for F {
            fn link(self) {
                let call: fn(&F, $($type),*) -> R = |operation, $($argument),*| operation($($argument),*);
                black_box(call);
            }
        }
    )+};
}
operations! {
    ()
    (a: A)
    (a: A, b: B)
    (a: A, b: B, c: C)
    (a: A, b: B, c: C, d: D)
    (a: A, b: B, c: C, d: D, e: E)
    (a: A, b: B, c: C, d: D, e: E, g: G)
}

macro_rules! keep {
    ($($operation:expr),+ $(,)?) => {{
        $($crate::link::Operation::link($operation);)+
    }};
}
pub(crate) use keep;
