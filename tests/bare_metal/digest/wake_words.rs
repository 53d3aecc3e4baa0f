//! The activations of MLPerf Tiny's visual wake words: MobileNetV1 at width 0.25 on 96 × 96, in int8.

use tileplan::placement::Buffer;

pub const BUFFERS: usize = 32;

/// The stride of each block's depthwise convolution, and the channels of its pointwise one.
const STRIDES: [u32; 13] = [1, 2, 1, 2, 1, 2, 1, 1, 1, 1, 1, 2, 1];
const CHANNELS: [u32; 13] = [16, 32, 32, 64, 64, 128, 128, 128, 128, 128, 128, 256, 256];

pub fn buffers() -> [Buffer<u32>; BUFFERS] {
    let (mut side, mut channels) = (48, 8);
    let blocks = STRIDES
        .into_iter()
        .zip(CHANNELS)
        .flat_map(|(stride, next)| {
            side /= stride;
            [core::mem::replace(&mut channels, next), next].map(|channels| side * side * channels)
        });
    // The last four are pooling, a reshape, the two classes and their softmax, in 16-byte units.
    let sizes = [96 * 96 * 3, 48 * 48 * 8]
        .into_iter()
        .chain(blocks)
        .chain([256, 256, 16, 16]);
    let mut buffers = [Buffer::default(); BUFFERS];
    for (step, size) in sizes.enumerate() {
        buffers[step] = Buffer::new(size, step..step + 2).align(16);
    }
    buffers
}
