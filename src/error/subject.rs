//! What an error is about.

use core::fmt;

macro_rules! arguments {
    ($($variant:ident $name:literal $(per $entry:literal)?),+ $(,)?) => {
        /// The argument that an [`Error`](crate::Error) is about. It displays as its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        #[repr(u32)]
        pub enum Argument {
            $(#[doc = concat!("`", $name, "`")] $variant),+
        }

        impl Argument {
            /// What the positions in a list of these count.
            pub(crate) const fn entry_name(self) -> &'static str {
                match self {
                    $($(Self::$variant => $entry,)?)+
                    _ => "entry",
                }
            }

            // Whole sentences, because a compile error cannot be formatted.
            pub(crate) const fn negative_message(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!("`", $name, "` must not be negative")),+
                }
            }

            pub(crate) const fn zero_message(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!("`", $name, "` must be at least 1")),+
                }
            }
        }

        impl fmt::Display for Argument {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => $name),+
                })
            }
        }
    };
}

arguments! {
    Buckets "buckets",
    BufferLen "buffer_len",
    Bytes "bytes" per "item",
    Channels "channels",
    Costs "costs" per "item",
    Count "count",
    Data "data",
    Denominator "denominator",
    Devices "devices",
    Elements "elements",
    Factor "factor",
    Grain "grain" per "axis",
    Group "group",
    Indices "indices",
    InnerSize "inner_size",
    Interval "interval",
    Intervals "intervals",
    Items "items",
    Len "len",
    Mapping "mapping",
    MinPerPart "min_per_part",
    MinPerWorker "min_per_worker",
    Offset "offset",
    Order "order",
    OtherElements "other_elements",
    Others "others",
    Parts "parts",
    Plan "plan",
    Range "range",
    Region "region",
    Regions "regions",
    Shape "shape" per "axis",
    Shares "shares" per "part",
    Splits "splits",
    Step "step",
    Steps "steps" per "step",
    Strides "strides" per "axis",
    Tiles "tiles",
    TilesPerDevice "tiles_per_device",
    Totals "totals",
    TradeOffs "trade_offs",
    Views "views",
    Weights "weights" per "item",
    Width "width",
    Workers "workers",

    Block "block" per "axis",
    ElementBytes "element_bytes" per "operand",

    Caps "caps" per "device",
    Earlier "earlier" per "part",
    Grains "grains" per "axis",
    MaxSize "max_size",
    Mesh "mesh" per "mesh axis",
    Speeds "speeds" per "device",

    Align "align" per "buffer",
    Destination "destination",
    MaxBytes "max_bytes",
    MaxCount "max_count" per "loop",
    MaxLen "max_len",
    Source "source",
    Stride "stride" per "loop",

    Dilation "dilation",
    Budget "budget",
    Dimensions "dimensions" per "operand",
    Kernels "kernels",
    Extent "extent" per "axis",
    Kernel "kernel",
    Outputs "outputs",
    Overlap "overlap",
    Padding "padding",
    Sizes "sizes" per "axis",
    Slots "slots" per "operand",

    Capacity "capacity",
    Lifetime "lifetime" per "buffer",
    Offsets "offsets" per "buffer",
    Size "size" per "buffer",

    DepthMultiplier "depth_multiplier",
}

macro_rules! quantities {
    ($($variant:ident $what:literal $room:literal),+ $(,)?) => {
        /// The value that did not fit, in an [`Error::Overflow`](crate::Error::Overflow).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        #[repr(u32)]
        pub enum Quantity {
            $(#[doc = concat!("Here ", $what, " must fit ", $room, ".")] $variant),+
        }

        impl Quantity {
            pub(crate) const fn overflow_message(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($what, " does not fit ", $room)),+
                }
            }
        }
    };
}

quantities! {
    Address "the view's end address" "the integer type",
    ArenaLen "the number of arena words" "`u32` and `usize`",
    AxisLen "the length of an axis" "the integer type",
    DataLen "`channels` x `inner_size`" "the integer type",
    Elements "the number of elements" "the integer type",
    IntervalEnd "the end of an interval or span" "the integer type",
    Slots "`splits` + `others`" "`usize`",
    Stride "a stride" "`i64`",
    TableLen "the number of entries in the plan" "`usize`",
    Tiles "`devices` x `tiles_per_device`" "`usize`",

    ByteOffset "a view's end address in bytes" "the integer type",
    Cost "the cost of a tiling" "`u64`",
    Devices "the number of devices in the mesh" "`usize`",
    Footprint "the footprint in bytes" "the integer type",
    Outputs "the number of outputs" "the integer type",
    PointerDistance "a distance in bytes from the data pointer" "`i64`",
    Padding "the padding" "the integer type",
    Steps "the number of steps" "`usize`",

    Peak "the peak in bytes" "the integer type",
}
