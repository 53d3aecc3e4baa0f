//! The `network` example as a user runs it, and its runtime on a machine that is faulty.

#[path = "support/examples.rs"]
mod examples;
#[path = "../examples/network/host.rs"]
mod host;
#[path = "../examples/network/kernels.rs"]
mod kernels;
#[allow(dead_code, reason = "the digest is the example's")]
#[path = "../examples/network/machine.rs"]
mod machine;
#[path = "../examples/network/model.rs"]
mod model;
#[path = "../examples/network/runtime.rs"]
mod runtime;
#[path = "../examples/network/untiled.rs"]
mod untiled;

use std::collections::BTreeSet;

use examples::*;
use host::{Host, memory};
use machine::{Byte, Machine, copy};
use model::{CONSTANT_BYTES, IMAGE, MODELS, Network};
use runtime::{Runtime, place};
use tileplan::tiling::OUTPUT;
use tileplan::transfer::Descriptor;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[test]
fn visual_wake_words_runs_in_the_least_arena() {
    let drawn = scratch("network.svg");
    let mut command = example("network --model vww --local 4KiB --layer 1 --svg");
    let report = printed(command.arg(&drawn));
    assert_rows(
        &report,
        &[
            "28 conv 1×1 /1 1×1×4 1×1×4 1 1332 1332 6",
            "arena: 55296 bytes (the least possible), against 73728 by the greedy rule",
            "every layer equals the untiled loop",
        ],
    );
    let drawn = std::fs::read_to_string(drawn).unwrap();
    assert!(
        drawn
            .lines()
            .eq(include_str!("../docs/images/halos.svg").lines()),
        "redraw it with {command:?}"
    );
}

#[test]
fn the_least_local_memory_that_is_asked_for_is_enough() {
    assert_refused(
        &mut example("network --model resnet8 --local 1KiB"),
        "at least 5864 bytes, which layer 9 needs",
    );
    assert_refused(
        &mut example("network --model resnet8 --local 5863"),
        "at least 5864 bytes",
    );
    let report = report("network --model resnet8 --local 5864");
    assert_rows(&report, &["every layer equals the untiled loop"]);
}

#[test]
fn bad_arguments_get_one_line() {
    for (arguments, cause) in [
        ("--model lenet", "possible values: vww, resnet8"),
        ("--local lots", "--local"),
        ("--local 0", "at least 2664 bytes"),
        ("--local 1TiB", "at most 64MiB"),
        ("--layer 29 --svg unused.svg", "below 29"),
        ("--layer 1", "--svg"),
    ] {
        assert_refused(&mut example(&format!("network {arguments}")), cause);
    }
}

/// Outputs that had died out would equal the untiled loop's whatever the plan.
#[test]
fn the_seeded_activations_stay_varied() {
    for model in MODELS {
        let constants = memory(CONSTANT_BYTES);
        let network = Network::new(model, &constants).unwrap();
        let mut activations = vec![untiled::values(network.image)];
        for (number, layer) in network.layers.iter().enumerate() {
            let output = untiled::output(layer, &activations).unwrap();
            let distinct = BTreeSet::from_iter(&output).len();
            assert!(
                distinct >= 16.min(output.len() / 2),
                "{model} {number}: {distinct}"
            );
            activations.push(output);
        }
    }
}

/// Can ignore waits, or leave a core idle.
struct Faulty<'m> {
    host: Host<'m>,
    waits: bool,
    idle_core: Option<usize>,
}

impl<'m> Machine<'m> for Faulty<'m> {
    fn start(
        &mut self,
        descriptors: impl IntoIterator<Item = Descriptor<u32, 1>>,
        source: &'m [Byte],
        destination: &'m [Byte],
    ) {
        self.host.start(descriptors, source, destination);
    }

    fn wait(&mut self) {
        if self.waits {
            self.host.wait();
        }
    }

    fn on_each_core(&mut self, job: impl Fn(usize) + Sync) {
        self.host.on_each_core(|core| {
            if Some(core) != self.idle_core {
                job(core)
            }
        });
    }
}

#[test]
fn the_comparison_notices_a_faulty_machine() {
    let constants = memory(CONSTANT_BYTES);
    let network = Network::new("resnet8", &constants).unwrap();
    let (activations, layer) = (&place(&network).unwrap(), &network.layers[0]);
    let expected = untiled::output(layer, &[untiled::values(network.image)]).unwrap();
    for (waits, idle_core, is_equal) in [
        (true, None, true),
        (false, None, false),
        (true, Some(3), false),
    ] {
        let (arena, local) = (&memory(activations.peak() as usize), &memory(4096));
        let runtime = Runtime {
            activations,
            arena,
            local,
        };
        copy(network.image, runtime.memory(IMAGE).unwrap());
        let mut machine = Faulty {
            host: Host::default(),
            waits,
            idle_core,
        };
        let _ = runtime.run(layer, &mut machine).unwrap();
        machine.host.wait();
        let output = untiled::values(runtime.memory(layer.tensors[OUTPUT]).unwrap());
        assert_eq!(output == expected, is_equal);
    }
}

#[test]
fn the_walk_through_quotes_the_example() {
    let words = |code: &str| Vec::from_iter(code.split_whitespace()).join(" ");
    let source = words(concat!(
        include_str!("../examples/network/model.rs"),
        include_str!("../examples/network/runtime.rs"),
        include_str!("../examples/network/kernels.rs"),
    ));
    let blocks = Vec::from_iter(include_str!("../docs/runtime.md").split("```rust").skip(1));
    assert!(!blocks.is_empty());
    for block in blocks {
        let (code, _) = block.split_once("```").unwrap();
        assert!(source.contains(&words(code)), "not in the example: {code}");
    }
}
