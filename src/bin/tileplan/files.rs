//! The user's files.

use std::path::Path;

use crate::Result;

pub fn save(path: &Path, picture: &svg::Document) -> Result {
    Ok(svg::save(path, picture).map_err(|error| format!("cannot write {path:?}: {error}"))?)
}
