//! Layers cut into blocks that fit local memory.
