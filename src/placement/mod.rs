//! Offsets for buffers that share one arena.
