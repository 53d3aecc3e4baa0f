use tileplan::{Error, Int};

use crate::sweep::Sweep;
use crate::tour::Tour;

pub fn tour(_: &mut Tour) -> Result<(), Error> {
    Ok(())
}

pub fn sweep<T: Int>(_: &mut Sweep<T>) {}
