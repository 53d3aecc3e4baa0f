//! Keeping a function in the image with nothing known about its arguments.

use core::hint::black_box;

/// A function or closure of the arguments `A`.
pub trait Operation<A> {
    /// Lets the function's address escape, so that it must be compiled for every possible argument.
    fn link(self);
}

macro_rules! operations {
    ($(($($argument:ident),+))+) => {$(
        impl<F: Fn($($argument),+) -> R, $($argument,)+ R> Operation<($($argument,)+)> for F {
            fn link(self) {
                black_box(&self as &dyn Fn($($argument),+) -> R);
            }
        }
    )+};
}
operations!((A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(
    A, B, C, D, E, G
));

impl<F: Fn() -> R, R> Operation<()> for F {
    fn link(self) {
        black_box(&self as &dyn Fn() -> R);
    }
}

macro_rules! keep {
    ($($operation:expr),+ $(,)?) => {{
        $($crate::link::Operation::link($operation);)+
    }};
}
pub(crate) use keep;
