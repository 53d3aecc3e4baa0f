//! DMA descriptors that copy one view to another.
