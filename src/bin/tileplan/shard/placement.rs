//! A mesh and its cuts, as the flags give them.

use std::fmt::{self, Display};
use std::str::FromStr;

use tileplan::shard::{Cut, Mesh, MeshAxis, Rule, TensorAxis};

use super::{MAX_DEVICES, Sharding};
use crate::Result;

/// The tensor axis that a mesh axis cuts, if any.
#[derive(Clone, Copy)]
pub struct Role(Option<TensorAxis>);

impl FromStr for Role {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match text {
            "none" => Ok(Self(None)),
            _ => match text.parse() {
                Ok(axis) => Ok(Self(Some(TensorAxis(axis)))),
                Err(_) => Err("it must be the number of a tensor axis, or `none`"),
            },
        }
    }
}

pub struct Placement {
    flag: &'static str,
    mesh: Mesh,
    roles: Vec<Role>,
    rule: Rule,
}

impl Placement {
    pub fn new(
        flag: &'static str,
        mesh: &[usize],
        roles: Option<&[Role]>,
        rank: usize,
        rule: Rule,
    ) -> Result<Self> {
        let mesh = Mesh::new(mesh).map_err(|error| format!("{flag}: {error}"))?;
        if mesh.devices() as u64 > MAX_DEVICES {
            return Err(format!("{flag} can have at most {MAX_DEVICES} devices").into());
        }
        let same_number = |axis| Role((axis < rank).then_some(TensorAxis(axis)));
        let roles = roles.map_or_else(|| (0..mesh.rank()).map(same_number).collect(), Vec::from);
        if roles.len() != mesh.rank() {
            let axes = mesh.rank();
            return Err(
                format!("{flag}-cuts needs one entry for each mesh axis, so {axes}").into(),
            );
        }
        Ok(Self {
            flag,
            mesh,
            roles,
            rule,
        })
    }

    pub fn shard(&self, shape: &[u64]) -> Result<Sharding> {
        let cut = |(mesh_axis, role): (usize, &Role)| {
            Some(Cut::new(role.0?, MeshAxis(mesh_axis), self.rule))
        };
        let cuts: Vec<_> = self.roles.iter().enumerate().filter_map(cut).collect();
        Ok(Sharding::new(shape, self.mesh, &cuts)
            .map_err(|error| format!("{}-cuts: {error}", self.flag))?)
    }
}

impl Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self
            .roles
            .iter()
            .zip(self.mesh.shape())
            .map(|(role, len)| match role.0 {
                Some(TensorAxis(axis)) => format!("axis {axis} cut in {len}"),
                None => format!("{len}-fold copies"),
            });
        write!(
            f,
            "mesh {} ({})",
            joined(self.mesh.shape(), " x "),
            joined(steps, ", ")
        )
    }
}

pub fn joined(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}
