/// What to do when two elements of one tile have the same address, as in a broadcast or a sliding
/// window. Elements on different tiles may always share one.
///
/// # Example
/// ```
/// use tileplan::layout::View;
/// use tileplan::regions::{Aliases, Regions};
/// use tileplan::{Error, Word};
///
/// let bias = View::<u64, 2>::new(&[4])?.broadcast(&[1 << 40, 4])?;
/// let planner = Regions::new(&bias, 0..4 << 40)?;
/// let mut arena = [Word::ZERO; Regions::<u64>::arena_bound(2)];
/// assert_eq!(planner.solve(&mut arena).unwrap_err(), Error::Aliased { buffer: 0, offset: 0 });
///
/// let regions = planner.aliases(Aliases::KeepLowest).solve(&mut arena)?;
/// assert!(regions.iter().flatten().eq([0..4]));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Aliases {
    /// Fail with [`Error::Aliased`](crate::Error::Aliased).
    #[default]
    Reject,
    /// Keep only the lowest-numbered element at each address. A broadcast axis then costs nothing,
    /// however long it is.
    KeepLowest,
}
