//! Kernels for int8 networks.
