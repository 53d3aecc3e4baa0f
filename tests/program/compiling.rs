use rand_xoshiro::Xoshiro256PlusPlus;
use tileplan::program::Operator;
use tileplan::rand_core::{Rng, SeedableRng};
use tileplan::tflite::{Compiled, Inputs, Model, ModelError, Options};
use tileplan::{Error, kernels};

use crate::{cases, every_kernel};

const DIGITS: &[u8] = include_bytes!("../data/models/digits.tflite");

fn compile(file: &[u8], options: Options) -> Result<Compiled, ModelError> {
    Model::read(file)?.compile(&options.effort(100))
}

#[test]
fn every_operator_without_a_kernel_is_named_at_once() {
    let file = include_bytes!("../data/kernels/unsupported.tflite");
    assert_eq!(
        compile(file, Options::new()).unwrap_err().to_string(),
        "no kernel runs ABS, ADD on FLOAT32, CONCATENATION of tensors with different scales, \
         MAXIMUM: convert the model to full int8, with supported operators only"
    );
}

#[test]
fn a_capacity_is_met_or_the_best_peak_is_given() {
    let least = compile(DIGITS, Options::new()).unwrap();
    assert!(least.peak() as u64 * 5 < least.whole_peak());
    let ends = least
        .buffers()
        .iter()
        .map(|buffer| buffer.bytes.end as usize);
    assert_eq!(ends.max(), Some(least.peak()));
    let roomy = compile(DIGITS, Options::new().capacity(least.whole_peak())).unwrap();
    assert_eq!(roomy.program().step_count(), roomy.program().layer_count());
    match compile(DIGITS, Options::new().capacity(1000)) {
        Err(ModelError::Plan(Error::OverCapacity { best_peak, .. })) => {
            assert!((1001..=least.peak() as u64 * 11 / 10).contains(&best_peak));
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn senseless_options_are_refused() {
    let huge = |bytes| Options::new().scratch(move |_| bytes);
    let aligned = [0, 3, 1 << 31].map(|bytes| Options::new().align(bytes));
    for options in aligned.into_iter().chain([huge(1 << 31), huge(usize::MAX)]) {
        let error = compile(&every_kernel().model, options.capacity(u64::MAX)).unwrap_err();
        assert!(error.to_string().contains("2 GiB"), "{error}");
    }
}

#[test]
fn the_source_has_the_bytes_the_sizes_and_only_the_kernels_in_use() {
    use Operator::{Add, Conv, Dense, Depthwise, MaxPool, Softmax};
    let compiled = compile(DIGITS, Options::new()).unwrap();
    assert_eq!(
        compiled.operators(),
        [Conv, Depthwise, Dense, MaxPool, Add, Softmax]
    );
    let plain = compile(DIGITS, Options::new().plain_weights(true)).unwrap();
    assert_eq!(plain.operators(), [MaxPool, Add, Softmax]);

    let (rust, header, c) = (
        compiled.rust_source(),
        compiled.c_header("a"),
        compiled.c_source("a"),
    );
    assert!(rust.contains(&format!("MEMORY_BYTES: usize = {};", compiled.peak())));
    assert!(header.contains("#define A_INPUT_0_BYTES 784\n#define A_INPUT_0_ROW_BYTES 28\n"));
    assert_eq!(
        [
            rust.matches("kernels::").count(),
            c.matches("&tileplan_kernel_").count()
        ],
        [6, 6]
    );
    let escapes = rust.split("\\x").skip(1);
    let bytes: Vec<_> = escapes
        .map(|text| u8::from_str_radix(&text[..2], 16).unwrap())
        .collect();
    assert_eq!(bytes, compiled.bytes());
    let numbers = c.rsplit('{').next().unwrap().split(',');
    let bytes: Vec<u8> = numbers.map_while(|text| text.trim().parse().ok()).collect();
    assert_eq!(bytes, compiled.bytes());
}

#[test]
fn any_name_becomes_a_c_identifier() {
    let names = ["kws", "3d v1.2", "", "_x", "a\"\n*/??/é", "Tileplan"].map(Compiled::c_name);
    assert_eq!(
        names,
        [
            "kws",
            "model_3d_v1_2",
            "model_",
            "model__x",
            "a________",
            "model_Tileplan"
        ]
    );
    assert_eq!(names.clone().map(|name| Compiled::c_name(&name)), names);
}

#[test]
fn a_damaged_model_is_refused_or_gives_a_program_that_runs() {
    let rounds = std::env::var("TILEPLAN_ROUNDS").map_or(4000, |text| text.parse().unwrap());
    let (cases, mut rng) = (
        cases::all(&cases::stored()),
        Xoshiro256PlusPlus::seed_from_u64(2),
    );
    let mut below = |end: usize| rng.next_u64() as usize % end;
    let mut ran = 0;
    for _ in 0..rounds {
        let mut file = cases[below(cases.len())].model.clone();
        for _ in 0..=below(2) {
            let at = below(file.len() / 4) * 4;
            match below(4) {
                0 => file[at + below(4)] ^= 1 << below(8),
                1 => file[at..at + 4].fill(0xFF),
                _ => file[at] = below(6) as u8,
            }
        }
        let Ok(model) = Model::read(&file) else {
            continue;
        };
        if model.tensors().iter().any(|tensor| tensor.bytes() > 2000) {
            continue;
        }
        let inputs = [Inputs::Whole, Inputs::Arriving][below(2)];
        match model.compile(&Options::new().effort(0).inputs(inputs).short_steps(true)) {
            Ok(compiled) => {
                let mut memory = vec![0; compiled.peak()];
                let mut session = compiled
                    .program()
                    .session(&mut memory, kernels::ALL)
                    .unwrap();
                session.run_with(|_, _, row| row.fill(1));
                ran += 1;
            }
            // Its own check would only find a fault of the compiler's in a model this small.
            Err(error) => assert!(!error.to_string().contains("a program's limits"), "{error}"),
        }
    }
    assert!(ran > rounds / 10, "{ran}");
}
