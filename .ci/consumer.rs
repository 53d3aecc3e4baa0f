//! A program that depends on the crate as a user's would, and does three everyday jobs.

use tileplan::checkpoint::{Chain, WithinBudget};
use tileplan::layout::View;
use tileplan::prelude::*;
use tileplan::regions::{Spans, Work, max_lines};
use tileplan::split::Balanced;
use tileplan::{Error, Interval, Word, const_table};

static CHANNELS: [Interval<u16>; 8] = const_table!(u16, Balanced::new(100, 8).grain(4));

fn main() -> Result<(), Error> {
    assert_eq!(Balanced::new(100, 8)?.grain(4)?.to_vec()?, CHANNELS);
    assert_eq!(CHANNELS[7], 88..100);

    let heads = View::<u32, 3>::new(&[4, 2, 8])?.permute(&[1, 0, 2])?;
    let mut arena = [Word::ZERO; Spans::<u32>::arena_bound(max_lines(32, 8))];
    let spans = Spans::new(&heads, 32..64)?.solve(&mut arena)?;
    let shares = Work::new(spans.list(), 2)?.iter();
    let offsets = shares.flatten().map(|span| span.offset);
    assert!(offsets.eq([8, 24, 40, 56]));

    let chain = Chain::new(&[3u32, 1, 3])?.costs(&[50, 60, 70])?;
    let plan = WithinBudget::new(chain, 4).solve(Vec::new())?;
    assert_eq!((plan.peak(), plan.recompute()), (4, 50));

    println!("the consumer's plans are right");
    Ok(())
}
