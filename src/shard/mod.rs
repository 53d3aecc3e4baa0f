//! Tensors on a mesh of devices.
