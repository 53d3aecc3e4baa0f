use tileplan::kernels::{self, ALL};
use tileplan::program::{ElementType, Event, Operator, Program, ProgramError, Routine};
use tileplan::tflite::{Inputs, Options};

use crate::stored::{PACKED, PLAIN};
use crate::{every_kernel, feed, outputs};

#[test]
fn ports_have_the_models_types_shapes_and_quantisation() {
    let program = Program::new(PACKED).unwrap();
    let (input, turned) = (program.input(0).unwrap(), program.output(2).unwrap());
    assert_eq!(input.element_type(), ElementType::Float32);
    assert!(input.shape().eq([1, 8, 6, 2]));
    assert_eq!(
        (input.rows(), input.row_bytes(), input.bytes()),
        (8, 48, 384)
    );
    assert_eq!((input.scale(), input.zero_point()), (0.0, 0));
    assert_eq!(turned.element_type(), ElementType::Int8);
    assert!(turned.shape().eq([1, 10, 12]));

    let case = every_kernel();
    let model = tileplan::tflite::Model::read(&case.model).unwrap();
    let expected = model.tensors()[model.outputs()[2]].quantization();
    assert_eq!(Some((turned.scale(), turned.zero_point().into())), expected);
    assert!(program.input(1).is_none() && program.output(3).is_none());
    assert!(program.layer(program.layer_count()).is_none());
    assert!(program.step(program.step_count()).is_none());
}

#[test]
fn one_memory_serves_run_after_run_at_any_alignment() {
    let case = every_kernel();
    for skew in 0..4 {
        let flash = [&[0; 3][..skew], PACKED, &[0xFF; 9]].concat();
        let program = Program::new(&flash[skew..]).unwrap();
        assert_eq!(program.bytes(), PACKED);
        let mut memory = vec![7; program.peak() + 8];
        let mut session = program.session(&mut memory[skew..], ALL).unwrap();
        session.input_mut(0).unwrap().fill(0);
        assert_ne!(outputs(session.run().unwrap()), case.outputs);
        session.input_mut(0).unwrap().copy_from_slice(&case.inputs);
        assert_eq!(outputs(session.run().unwrap()), case.outputs);
        assert!(
            memory[skew + program.peak()..]
                .iter()
                .all(|&byte| byte == 7)
        );
    }
}

#[test]
fn a_run_can_stop_between_steps_and_go_on_or_be_given_up() {
    let (case, program) = (every_kernel(), Program::new(PACKED).unwrap());
    let mut memory = vec![0; program.peak()];
    let mut session = program.session(&mut memory, ALL).unwrap();
    for stop in [5, program.step_count() - 1, program.step_count()] {
        for goes_on in [false, true] {
            session.input_mut(0).unwrap().copy_from_slice(&case.inputs);
            for _ in 0..stop {
                assert!(matches!(session.step(), Ok(Event::Ran(_))));
            }
            assert_eq!(session.position(), stop);
            assert_eq!(session.output(0), Err(ProgramError::NotFinished));
            if goes_on {
                assert_eq!(outputs(session.run().unwrap()), case.outputs);
            }
        }
    }
}

#[test]
fn a_run_on_stale_inputs_is_refused_and_keeps_the_outputs() {
    let (case, program) = (every_kernel(), Program::new(PACKED).unwrap());
    let mut memory = vec![0; program.peak()];
    let mut session = program.session(&mut memory, ALL).unwrap();
    let stale = Some(ProgramError::InputNotFilled { input: 0 });
    assert_eq!(session.run().err(), stale);
    session.run_with(feed(&case, program));
    assert_eq!(session.run().err(), stale);
    assert_eq!(outputs(&session), case.outputs);
    assert_eq!(
        session.input_mut(1),
        Err(ProgramError::NoSuchPort { count: 1 })
    );
    assert_eq!(
        session.output(3),
        Err(ProgramError::NoSuchPort { count: 3 })
    );

    session.input_mut(0).unwrap();
    assert_eq!(session.output(0), Err(ProgramError::NotFinished));
    session.step().unwrap();
    session.restart();
    assert_eq!(session.step().err(), stale);
}

#[test]
fn an_arriving_input_is_asked_for_row_by_row_even_with_room_for_all() {
    let (case, arriving) = (every_kernel(), Options::new().inputs(Inputs::Arriving));
    for options in [arriving.clone(), arriving.capacity(u64::MAX)] {
        let compiled = case.compile(&options);
        let program = compiled.program();
        let mut memory = vec![0; program.peak()];
        let mut session = program.session(&mut memory, ALL).unwrap();
        let arrives = Some(ProgramError::InputArrives { input: 0 });
        assert_eq!(session.input_mut(0).err(), arrives);
        assert_eq!(session.run().err(), arrives);
        for _ in 0..2 {
            let mut asked = Vec::new();
            session.run_with(|input, row, bytes| {
                asked.push(row);
                feed(&case, program)(input, row, bytes);
            });
            assert!(asked.into_iter().eq(0..8));
            assert_eq!(outputs(&session), case.outputs);
        }
    }
}

#[test]
fn a_session_needs_its_memory_and_kernels_that_accept_its_layers() {
    let (program, plain) = (Program::new(PACKED).unwrap(), Program::new(PLAIN).unwrap());
    let (needed, memory) = (program.peak(), &mut [0; 4096]);
    let short = Some(ProgramError::MemoryTooShort { needed });
    assert_eq!(program.session(&mut memory[..needed - 1], ALL).err(), short);
    let step = program.step(0).unwrap();
    assert_eq!(
        kernels::QUANTIZE
            .run(&step, &mut memory[..needed - 1])
            .err(),
        short
    );
    assert_eq!(
        kernels::DEQUANTIZE.run(&step, memory),
        Err(ProgramError::Refused { layer: 0 })
    );

    let without_mul: Vec<&Routine> =
        (ALL.iter().filter(|one| one.operator() != Operator::Mul)).collect();
    let error = program.session(memory, &without_mul).unwrap_err();
    assert_eq!(error.to_string(), "the table of kernels has none for MUL");
    let layer = plain
        .layers()
        .position(|layer| layer.weights().is_some())
        .unwrap();
    assert_eq!(
        plain.session(memory, ALL).err(),
        Some(ProgramError::Refused { layer })
    );
}

#[test]
fn the_callers_kernel_can_take_the_place_of_ours() {
    let program = Program::new(PACKED).unwrap();
    let sevens = Routine::new(
        Operator::Mean,
        |_| true,
        |_, buffers| buffers.output.fill(7),
    );
    let (table, mut memory) = ([&[sevens], ALL].concat(), vec![0; program.peak()]);
    let mut session = program.session(&mut memory, &table).unwrap();
    assert_eq!(
        session.run_with(|_, _, row| row.fill(0)).output(1),
        Ok(&[7; 12][..])
    );
}

#[test]
fn floats_out_of_range_saturate() {
    let program = Program::new(PACKED).unwrap();
    let (step, input) = (
        program.step(0).unwrap(),
        program.input(0).unwrap().place().unwrap(),
    );
    let reals = [
        f32::INFINITY,
        1e30,
        -1e30,
        f32::NEG_INFINITY,
        f32::NAN,
        0.125,
        -0.125,
    ];
    let mut memory = vec![0; program.peak()];
    memory[input][..28].copy_from_slice(reals.map(f32::to_le_bytes).as_flattened());
    kernels::QUANTIZE.run(&step, &mut memory).unwrap();
    // The scale is 0.25 and the zero point 3.
    assert_eq!(memory[step.output()][..7], [127, 127, 128, 128, 3, 4, 2]);
}
