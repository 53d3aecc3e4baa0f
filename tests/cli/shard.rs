//! Runs `tileplan shard` as a user does.

use crate::examples::*;

/// Each of 8 pieces of 1,792 rows goes to 3 devices. Only devices 0, 1, 2, 4 and 5 keep one.
#[test]
fn the_default_is_a_llama_weight_from_eight_devices_to_six() {
    assert_rows(
        &report("tileplan shard"),
        &[
            "Tensor: 14336 x 4096, with 2-byte elements",
            "To: mesh 2 x 3 (axis 0 cut in 2, axis 1 cut in 3)",
            "0 0 4.7 MiB [0..1792, 0..1366], local",
            "7 5 4.7 MiB [12544..14336, 2732..4096]",
            "Moves: 24",
            "Between devices: 88.7 MiB, at most 14.0 MiB from one",
            "Within devices: 23.3 MiB",
            "On a 61 x 61 array, the moves gave every device exactly its new block.",
        ],
    );
}

#[test]
fn flags_set_the_shape_the_meshes_and_the_cuts() {
    for (flags, rows) in [
        (
            "--shape 9 --from 1 --to 4",
            &["0 2 6 B [6..9]", "Moves: 3"][..],
        ),
        (
            "--shape 9 --from 1 --to 4 --balanced --element-bytes 4",
            &["0 3 8 B [7..9]", "Moves: 4"],
        ),
        (
            "--from 2x4 --from-cuts none,0 --to 2x4 --to-cuts none,0",
            &["Between devices: 0 B, at most 0 B from one"],
        ),
        (
            "--from 16 --to 16 --to-cuts 1",
            &["and 192 more", "Moves: 256"],
        ),
        (
            "--shape 4x6x8x10 --from 2x2x2x2 --to 3 --to-cuts 3",
            &["Moves: 32"],
        ),
        ("--shape 0x5", &["Moves: 0"]),
    ] {
        assert_rows(&report(&format!("tileplan shard {flags}")), rows);
    }
}

#[test]
fn bad_flags_get_an_error_that_names_the_cause() {
    for (flags, cause) in [
        ("--shape 4x-1", "--shape"),
        ("--shape 1x2x3x4x5", "at most 4 axes"),
        ("--shape 4000000000x4000000000", "--shape is too large"),
        (
            "--to 2x0",
            "--to: `mesh` must be at least 1 for mesh axis 1",
        ),
        ("--from 64x64", "--from can have at most 2048 devices"),
        (
            "--to-cuts 0",
            "--to-cuts needs one entry for each mesh axis, so 2",
        ),
        (
            "--to-cuts 0,2",
            "--to-cuts: a shape of rank 2 has no axis 2",
        ),
        ("--from-cuts rows", "the number of a tensor axis"),
        ("--shape 8 --svg unused.svg", "two axes"),
        (
            "--from 128 --to 128 --to-cuts 1 --svg unused.svg",
            "at most 4096 moves",
        ),
    ] {
        assert_refused(&mut example(&format!("tileplan shard {flags}")), cause);
    }
    assert_survives_closed_pipes("tileplan shard", "tileplan shard --to 0");
}

#[test]
fn the_picture_in_the_manual_is_current() {
    assert_picture_is_current("tileplan shard", "shard.svg");
}
