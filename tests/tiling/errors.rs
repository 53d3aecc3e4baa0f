//! What nests and tilings refuse, and how they say it.

use tileplan::tiling::product::{K, M, N};
use tileplan::tiling::{
    ACCUMULATOR, BIAS, Dimension, INPUT, Kernel, Nest, Operand, SECOND_INPUT, Tiling, WEIGHTS,
    Window,
};
use tileplan::{Argument, Error, Quantity};

#[test]
fn figures_that_do_not_fit_are_errors() -> Result<(), Error> {
    let overflow = |quantity| Some(Error::Overflow(quantity));
    let nest = Nest::<u8>::elementwise(&[200], 1, 1)?;
    assert_eq!(nest.fit(u64::MAX), nest.fit(255));
    let whole = nest.may_cut(0, false)?;
    assert_eq!(
        whole.fit(399),
        Err(Error::OverLocalMemory {
            least_footprint: 400
        })
    );
    assert_eq!(whole.fit(400).err(), overflow(Quantity::Footprint));
    assert_eq!(
        Tiling::new(&nest, &[200], &[]).err(),
        overflow(Quantity::Footprint)
    );
    assert_eq!(nest.fit(255)?.footprint(), 208);
    assert_eq!(
        nest.operand_bytes(INPUT, 2)?.byte_len(INPUT).err(),
        overflow(Quantity::ByteOffset)
    );
    assert_eq!(
        Nest::<u8>::elementwise(&[16, 16], 1, 1)?.fit(99).err(),
        overflow(Quantity::Elements)
    );

    let dear = nest.step_cost(u64::MAX / 2);
    assert_eq!(dear.fit(255).err(), overflow(Quantity::Cost));
    assert_eq!(
        Tiling::new(&dear, &[50], &[0])?.cost().err(),
        overflow(Quantity::Cost)
    );
    let vast = Nest::<u64>::matrix_product([1 << 31; 3], 8, 8)?;
    assert_eq!(
        Tiling::new(&vast, &[1; 3], &[M, N, K]).err(),
        overflow(Quantity::Steps)
    );
    let whole = vast.may_cut(M, false)?.may_cut(N, false)?;
    assert_eq!(whole.fit(u64::MAX).err(), overflow(Quantity::Footprint));
    Ok(())
}

#[test]
fn an_inconsistent_operand_is_named_with_its_axis() -> Result<(), Error> {
    let (along, operand, axis) = (Dimension::along, 2, 1);
    let nest = Nest::<i32>::new(&[8, 6])?.operand(0, Operand::output(&[along(0)], 1))?;
    let through =
        |outputs| Window::new(outputs, Kernel::new(3).same()).map(|it| [Dimension::through(1, it)]);
    let error = |new: Operand<i32>| nest.operand(operand, new).unwrap_err();

    assert_eq!(
        error(Operand::input(&[along(2)], 1)),
        Error::UnknownOperandAxis { operand, axis: 2 }
    );
    assert_eq!(
        error(Operand::input(&[along(1); 2], 1)),
        Error::RepeatedOperandAxis { operand, axis }
    );
    assert_eq!(
        error(Operand::scratch(&through(6)?, 1)),
        Error::WindowNotOnInput { operand, axis }
    );
    assert_eq!(
        error(Operand::output(&through(6)?, 1)),
        Error::WindowNotOnInput { operand, axis }
    );
    assert_eq!(
        error(Operand::input(&through(7)?, 1)),
        Error::WindowExtentDiffers { operand, axis }
    );
    assert_eq!(
        error(Operand::output(&[along(0), along(1)], 1)),
        Error::OutputAxesDiffer { operand, axis }
    );
    assert_eq!(
        error(Operand::output(&[], 1)),
        Error::OutputAxesDiffer { operand, axis: 0 }
    );
    assert_eq!(
        error(Operand::scratch(&[], 1).slots(2)),
        Error::ScratchSlots { operand }
    );

    let zero = |argument| Error::ZeroAt {
        argument,
        position: operand,
    };
    assert_eq!(
        error(Operand::input(&[], 1).slots(0)),
        zero(Argument::Slots)
    );
    assert_eq!(error(Operand::input(&[], 0)), zero(Argument::ElementBytes));
    let negative = Error::NegativeAt {
        argument: Argument::Dimensions,
        position: operand,
    };
    assert_eq!(error(Operand::input(&[Dimension::whole(-1)], 1)), negative);
    assert_eq!(
        error(Operand::input(&[Dimension::whole(2); 5], 1)),
        Error::RankTooHigh { rank: 5 }
    );
    assert_eq!(
        error(Operand::input(&[Dimension::whole(2); 4], 3)),
        Error::RankTooHigh { rank: 5 }
    );
    assert_eq!(
        nest.operand(6, Operand::input(&[], 1)),
        Err(Error::TooManyOperands { needed: 7 })
    );
    Ok(())
}

#[test]
fn equal_windows_are_shared_and_replaced_ones_are_freed() -> Result<(), Error> {
    let add = |nest: Nest<u32, 1>, operand, size| {
        let window = Window::new(9, Kernel::new(size).same())?;
        nest.operand(operand, Operand::input(&[Dimension::through(0, window)], 1))
    };
    let nest = add(Nest::elementwise(&[9], 0, 1)?, INPUT, 3)?;
    assert_eq!(
        add(nest, SECOND_INPUT, 5),
        Err(Error::RankTooHigh { rank: 2 })
    );
    let tiling = Tiling::new(&add(add(nest, INPUT, 5)?, SECOND_INPUT, 5)?, &[3], &[0])?;
    let step = tiling.steps().get(1).unwrap();
    assert_eq!(step.operand(INPUT)?.block().intervals()[0], 1..8);
    assert_eq!(
        step.operand(SECOND_INPUT)?.block(),
        step.operand(INPUT)?.block()
    );
    Ok(())
}

#[test]
fn bad_settings_and_layers_name_the_cause() -> Result<(), Error> {
    type Small = Nest<i32, 3, 3>;
    let (nest, kernel) = (Small::elementwise(&[8, 6], 1, 1)?, [Kernel::new(3)]);
    let negative = |argument, position| Error::NegativeAt { argument, position };
    for (found, expected) in [
        (Small::new(&[1; 4]), Error::RankTooHigh { rank: 4 }),
        (Small::new(&[1, -1]), negative(Argument::Extent, 1)),
        (Small::new(&[1])?.bias(4), Error::NoOutput),
        (nest.grain(2, 4), Error::NoSuchAxis { axis: 2, rank: 2 }),
        (
            nest.may_cut(2, false),
            Error::NoSuchAxis { axis: 2, rank: 2 },
        ),
        (nest.grain(1, -4), negative(Argument::Grain, 1)),
        (nest.inner_grain(0), Error::Zero(Argument::Grain)),
        (nest.slots(0), Error::Zero(Argument::Slots)),
        (nest.align(0), Error::Zero(Argument::Align)),
        (
            nest.operand_slots(2, 1),
            Error::NoSuchOperand { operand: 2 },
        ),
        (
            nest.operand_bytes(9, 1),
            Error::NoSuchOperand { operand: 9 },
        ),
        (nest.bias(4), Error::TooManyOperands { needed: 4 }),
        (
            Small::elementwise(&[8], 9, 1),
            Error::TooManyOperands { needed: 10 },
        ),
        (
            Small::elementwise(&[8], 1, 0),
            Error::Zero(Argument::ElementBytes),
        ),
        (Small::pooling(&[], &[], 1), Error::Empty(Argument::Shape)),
        (
            Small::pooling(&[8, 8, 8], &kernel, 1),
            Error::WrongLen {
                argument: Argument::Kernels,
                expected: 2,
            },
        ),
        (Small::depthwise(&[2, 8], &kernel, 1), Error::WindowTooLong),
        (
            Small::depthwise(&[-2, 8], &kernel, 1),
            negative(Argument::Shape, 0),
        ),
        (
            Small::convolution(&[8, -8], 8, &kernel, 1),
            negative(Argument::Shape, 1),
        ),
        (
            Small::convolution(&[8, 8], -8, &kernel, 1),
            Error::Negative(Argument::Channels),
        ),
        (
            Small::convolution(&[8; 3], 8, &[kernel[0]; 2], 1),
            Error::RankTooHigh { rank: 4 },
        ),
    ] {
        assert_eq!(found, Err(expected));
    }
    assert_eq!(nest.fit(-1), Err(Error::Negative(Argument::Budget)));
    assert_eq!(Small::new(&[1])?.fit(9), Err(Error::NoOutput));
    Ok(())
}

#[test]
fn given_sizes_and_orders_are_checked() -> Result<(), Error> {
    let nest = Nest::<u32>::matrix_product([8, 10, 8], 1, 4)?.grain(N, 4)?;
    let error = |sizes: &[u32], order: &[usize]| Tiling::new(&nest, sizes, order).unwrap_err();
    let argument = Argument::Sizes;
    assert_eq!(
        error(&[4, 4], &[]),
        Error::WrongLen {
            argument,
            expected: 3
        }
    );
    assert_eq!(
        error(&[4, 0, 4], &[]),
        Error::ZeroAt {
            argument,
            position: N
        }
    );
    assert_eq!(
        error(&[4, 5, 4], &[M, N, K]),
        Error::BadBlockSize { axis: N }
    );
    assert_eq!(error(&[4; 3], &[M, K]), Error::BadLoopOrder { axis: N });
    assert_eq!(error(&[4; 3], &[M, K, N]), Error::BadLoopOrder { axis: N });
    assert_eq!(error(&[4; 3], &[M, M]), Error::RepeatedAxis { axis: M });
    assert_eq!(error(&[4; 3], &[3]), Error::NoSuchAxis { axis: 3, rank: 3 });

    // An axis that is not cut may stand anywhere, and its size may be anything larger.
    let tiling = Tiling::new(&nest, &[4, 11, 99], &[K, M, N])?;
    assert_eq!(
        (&*tiling.sizes(), &*tiling.order()),
        (&[4, 10, 8][..], &[M][..])
    );
    let step = tiling.steps().get(1).unwrap();
    assert_eq!(
        step.operand(BIAS).unwrap_err(),
        Error::NoSuchOperand { operand: BIAS }
    );
    for axis in [M, 3, 255] {
        let error = Error::AxisNotUsed {
            operand: WEIGHTS,
            axis,
        };
        assert_eq!(step.operand(WEIGHTS)?.window(axis), Err(error));
    }
    assert_eq!(
        step.operand(WEIGHTS)?.window(K),
        Window::new(8, Kernel::new(1))
    );
    Ok(())
}

#[test]
fn a_bias_or_an_accumulator_replaces_only_its_own_kind() -> Result<(), Error> {
    let taken = |operand| Err(Error::OperandTaken { operand });
    let four_inputs = Nest::<u32>::elementwise(&[8], 4, 1)?;
    assert_eq!(four_inputs.bias(4), taken(BIAS));
    assert_eq!(four_inputs.accumulator(4), taken(ACCUMULATOR));
    let product = Nest::<u32>::matrix_product([2, 3, 5], 1, 4)?.bias(4)?;
    let wider = product.bias(8)?.accumulator(8)?;
    assert_eq!(
        (wider.byte_len(BIAS)?, wider.byte_len(ACCUMULATOR)?),
        (24, 48)
    );
    Ok(())
}
