//! What can be wrong with a part of a graph.

use core::fmt;

macro_rules! faults {
    ($(#[$meta:meta])* $name:ident: $($variant:ident $text:literal),+ $(,)?) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        #[repr(u32)]
        pub enum $name {
            $(#[doc = concat!("It ", $text, ".")] $variant),+
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $text),+
                })
            }
        }
    };
}

faults! {
    /// What is wrong with the layer in an [`Error::BadLayer`](crate::Error::BadLayer).
    LayerFault:
    BadSlide "has a slide whose span, stride or repeat is 0, or that has a number past `u32`",
    NegativeScratch "has a negative number of scratch bytes",
    NoSuchTensor "names a tensor that the graph does not have",
    NotOneOutput "runs by rows, so it must write exactly one tensor",
    NotRowForRow "is a fold, so it must read exactly one tensor, row for row",
    ReadsTooEarly "reads a tensor that is neither an input nor written by an earlier layer",
    SlideOnWhole "runs whole, so it must read all of each tensor",
    TooManySteps "takes the graph past its limit of 1,048,576 steps",
}

faults! {
    /// What is wrong with the tensor in an [`Error::BadTensor`](crate::Error::BadTensor).
    TensorFault:
    Empty "must have at least one row, of at least one byte",
    Missing "is listed as an input or an output, but the graph does not have it",
    NeverWritten "is neither an input nor written by a layer",
    TooLarge "has more bytes than the integer type holds",
    TooManyRows "takes the graph past its limit of 1,048,576 rows",
    WrittenTwice "is written twice, by layers or as an input",
}
