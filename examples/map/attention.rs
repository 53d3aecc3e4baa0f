//! A tensor that is stored token by token, and read head by head.

use std::fmt;

use tileplan::Word;
use tileplan::layout::View;
use tileplan::regions::{RegionsByTile, SolvedTiles, linear_mapping};

use crate::Result;

pub type TileRegions<'a> = SolvedTiles<usize, &'a mut [Word]>;

pub struct Attention {
    pub tokens: usize,
    pub heads: usize,
    pub features: usize,
}

impl Attention {
    pub const fn elements(&self) -> usize {
        self.tokens * self.heads * self.features
    }

    /// Deals the elements, heads first, over `tiles`, and finds each tile's contiguous memory.
    pub fn regions<'a>(&self, tiles: usize, arena: &'a mut Vec<Word>) -> Result<TileRegions<'a>> {
        let stored = View::<usize, 3>::new(&[self.tokens, self.heads, self.features])?;
        let heads_first = stored.permute(&[1, 0, 2])?;
        let mapping = linear_mapping(&heads_first, tiles)?;

        let planner = RegionsByTile::new(&heads_first, &mapping)?;
        arena.resize(planner.arena_len(), Word::ZERO);
        Ok(planner.solve(arena.as_mut_slice())?)
    }

    /// Checks a copy by index arithmetic alone, with no help from the library.
    pub fn check_heads_first(&self, stored: &[f32], copy: &[f32]) -> Result {
        for (element, &found) in copy.iter().enumerate() {
            let head = element / self.features / self.tokens;
            let token = element / self.features % self.tokens;
            let feature = element % self.features;
            let expected = stored[(token * self.heads + head) * self.features + feature];
            if found != expected {
                return Err(
                    format!("element {element} of the copy is {found}, not {expected}").into(),
                );
            }
        }
        Ok(())
    }
}

impl fmt::Display for Attention {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} tokens x {} heads x {} features",
            self.tokens, self.heads, self.features
        )
    }
}
