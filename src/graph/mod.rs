//! A network as tensors and layers.
