use core::fmt;
use core::str::FromStr;

use crate::Error;

/// The kinds of kernel in a sparse-dense product and its gradients.
///
/// It displays as its name, and parses from that in any letter case, ignoring space around it.
///
/// # Example
/// ```
/// use tileplan::sparse::VertexType;
///
/// assert_eq!(" gradw ".parse(), Ok(VertexType::GradW));
/// assert_eq!(VertexType::GradWAmp.name(), "GradWAmp");
/// assert_eq!(VertexType::ALL[0].to_string(), "Forward");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum VertexType {
    /// The forward product.
    Forward,
    /// The gradient of the activations.
    GradA,
    /// The product with the sparse operand transposed.
    Transposed,
    /// The gradient of the weights.
    GradW,
    /// The gradient of the weights, on the accumulating matrix product unit.
    GradWAmp,
}

impl VertexType {
    /// Every vertex type. [Example](Self#example).
    pub const ALL: &[Self] = &[
        Self::Forward,
        Self::GradA,
        Self::Transposed,
        Self::GradW,
        Self::GradWAmp,
    ];

    /// Its name, in constant time. [Example](Self#example).
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Forward => "Forward",
            Self::GradA => "GradA",
            Self::Transposed => "Transposed",
            Self::GradW => "GradW",
            Self::GradWAmp => "GradWAmp",
        }
    }
}

impl fmt::Display for VertexType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for VertexType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim();
        let mut types = Self::ALL.iter().copied();
        types
            .find(|kind| kind.name().eq_ignore_ascii_case(name))
            .ok_or(Error::UnknownVertexType)
    }
}
