//! Puts finished files in the place of old ones, all or none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::cannot_write;
use crate::Result;

/// A finished file beside `name`, with its permissions, which is deleted when dropped.
pub fn stage(name: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let folder = name.parent().unwrap_or(name);
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(name) {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(contents)?;
    if !contents.is_empty() {
        new.as_file().sync_all()?;
    }
    Ok(new)
}

/// Even a rename can fail, as onto a mounted file, so each file is kept until the rest are in place.
pub fn replace_all(mut staged: Vec<(&Path, NamedTempFile)>) -> Result {
    let Some((name, new)) = staged.pop() else {
        return Ok(());
    };
    let failed = |error| cannot_write(name, error);
    let old = (!staged.is_empty() && name.exists())
        .then(|| stage(name, &fs::read(name)?))
        .transpose()
        .map_err(failed)?;
    new.persist(name).map_err(|error| failed(error.error))?;
    let rest = replace_all(staged);
    match old {
        _ if rest.is_ok() => {}
        Some(old) => drop(old.persist(name)?),
        None => fs::remove_file(name)?,
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_undoes_the_others() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["folder", "old", "new"].map(|name| folder.path().join(name));
        fs::write(&names[1], "before").unwrap();
        let staged = (names.iter()).map(|name| (&**name, stage(name, b"after").unwrap()));
        let staged = Vec::from_iter(staged);
        fs::create_dir(&names[0]).unwrap();

        assert!(replace_all(staged).is_err());
        assert_eq!(fs::read(&names[1]).unwrap(), b"before");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
