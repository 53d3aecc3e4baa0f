use serde::Deserialize;
use tileplan::{Error, Int, Quantity};

use crate::model::transfer::{Job, Limits, Strided};
use crate::run;
use crate::support::for_each_int;

vectors!(transfers(
    shape: Vec<usize>,
    source: Strided,
    destination: Strided,
    element_bytes: usize,
    engine: Limits,
    at_most: Option<usize>
) {
    let job = Job { shape, sides: [source, destination], element_bytes };
    let planned = job.plan::<T>(&engine)?;
    let end = |side| if job.is_empty() { 1 } else { job.extent(side).1 };
    if T::from(end(0).max(end(1)) * element_bytes).is_none() {
        assert_eq!(planned, Err(Error::Overflow(Quantity::ByteOffset)));
        return None;
    }
    assert_eq!(Some(&planned), job.plan::<u64>(&engine).as_ref());

    // The other types have the same answer, so one is enough to carry it out.
    if std::any::type_name::<T>() == "u64" {
        assert_eq!(job.plain_count(&engine), at_most, "the model is wrong");
        assert_eq!(planned.is_ok(), at_most.is_some(), "{planned:?}");
        if let (Ok(commands), Some(at_most)) = (planned, at_most) {
            assert!(commands.len() <= at_most, "{} descriptors", commands.len());
            job.check(&engine, &commands);
        }
    }
});
