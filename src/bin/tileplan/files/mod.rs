//! Every file that a run reads or writes. None is replaced until all of the outputs are ready.

mod staging;

use std::fmt::Display;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use same_file::Handle;

use crate::model::starts_as_model;
use crate::{Result, terminal};
use staging::{replace_all, stage};

const MAX_INPUT: ByteSize = ByteSize::gib(2);
/// Linux follows as many.
const MAX_LINKS: usize = 40;

#[derive(Default)]
pub struct Files {
    inputs: Vec<(PathBuf, Handle)>,
    claimed: Vec<Output>,
    ready: Vec<(Output, Vec<u8>)>,
    /// Each comes before its parent.
    new_folders: Vec<PathBuf>,
}

/// Leave to write one file.
#[derive(Clone)]
pub struct Output {
    flag: &'static str,
    /// The name that the user gave.
    path: PathBuf,
    target: Target,
}

#[derive(Clone, PartialEq)]
enum Target {
    /// A regular file, which need not exist yet, by its name with no link in it.
    File(PathBuf),
    /// The file that the shell has opened for the report. Replacing it would lose the report.
    Stdout,
    Stderr,
    /// A device or a pipe.
    Stream,
}

impl Files {
    /// Read every input before claiming any output.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.read_checked(path, |_| Ok(()))
    }

    /// Each part goes to `check` as it comes, so that a huge file is refused early.
    pub fn read_checked(
        &mut self,
        path: &Path,
        mut check: impl FnMut(&[u8]) -> Result,
    ) -> Result<Vec<u8>> {
        let failed = |error| format!("cannot read {path:?}: {error}");
        let mut file = File::open(path).map_err(failed)?;
        let stated = file.metadata().map_err(failed)?.len();
        let mut bytes = Vec::new();
        loop {
            let start = bytes.len();
            if stated.max(start as u64) > MAX_INPUT.as_u64() {
                return Err(format!("{path:?} is over the limit of {MAX_INPUT}").into());
            }
            let mut part = Read::by_ref(&mut file).take(1 << 20);
            if part.read_to_end(&mut bytes).map_err(failed)? == 0 {
                break;
            }
            check(&bytes[start..])?;
        }
        if path.is_file() {
            let handle = Handle::from_file(file).map_err(failed)?;
            self.inputs.push((path.to_owned(), handle));
        }
        Ok(bytes)
    }

    /// Checks, before the work starts, that `path` can be written and is no other file of this run.
    pub fn claim(&mut self, flag: &'static str, path: &Path) -> Result<Output> {
        self.claim_model(flag, path)?.unless_over_a_model()
    }

    /// As [`claim`](Self::claim), for an output that is a model and so may replace another.
    pub fn claim_model(&mut self, flag: &'static str, path: &Path) -> Result<Output> {
        let handle = handle(path);
        let is_same = |input: &&(_, Handle)| handle.as_ref() == Some(&input.1);
        if let Some((input, _)) = self.inputs.iter().find(is_same) {
            return Err(format!("{flag} {path:?} would replace the input {input:?}").into());
        }
        self.reserve(flag, path)
    }

    /// As [`claim`](Self::claim), for an output that holds all of the input and so may replace it.
    pub fn claim_for_update(&mut self, flag: &'static str, path: &Path) -> Result<Output> {
        self.reserve(flag, path)?.unless_over_a_model()
    }

    fn reserve(&mut self, flag: &'static str, path: &Path) -> Result<Output> {
        let output = Output {
            flag,
            path: path.to_owned(),
            target: target(path).map_err(|error| cannot_write(path, error))?,
        };
        if let Some(other) = self.claimed.iter().find(|other| other.is_same(&output)) {
            let (other_flag, other) = (other.flag, &other.path);
            return Err(
                format!("{other_flag} {other:?} and {flag} {path:?} are the same file").into(),
            );
        }
        self.claimed.push(output.clone());
        Ok(output)
    }

    /// Claims the file of `--svg`. In `--svg list.csv`, the user has left the picture's name out.
    pub fn claim_picture(&mut self, path: Option<&Path>) -> Result<Option<Output>> {
        let Some(path) = path else { return Ok(None) };
        let output = self.claim("--svg", path)?;
        let is_svg = |ending: &std::ffi::OsStr| ending.eq_ignore_ascii_case("svg");
        if !path.extension().is_some_and(is_svg) && !b"<svg".starts_with(&output.old_start(4)?) {
            return Err(output.would_replace("a file that is not a picture").into());
        }
        Ok(Some(output))
    }

    /// Makes a folder for outputs, which goes again if the run fails.
    pub fn make_folder(&mut self, path: &Path) -> Result {
        let new = path.ancestors().take_while(|folder| !folder.exists());
        self.new_folders.extend(new.map(Path::to_owned));
        Ok(fs::create_dir_all(path).map_err(|error| cannot_write(path, error))?)
    }

    /// Keeps the contents until [`finish`](Self::finish).
    pub fn write(&mut self, output: Output, contents: impl Into<Vec<u8>>) {
        self.ready.push((output, contents.into()));
    }

    /// Writes every output and prints the report, or else leaves every file as it was.
    pub fn finish(self, report: &str) -> Result {
        let mut staged = Vec::new();
        for (output, contents) in &self.ready {
            if let Target::File(name) = &output.target {
                let new = stage(name, contents).map_err(|error| cannot_write(&output.path, error));
                staged.push((name.as_path(), new?));
            }
        }
        for (output, contents) in &self.ready {
            let sent = match output.target {
                Target::File(_) => continue,
                Target::Stdout => terminal::send(io::stdout(), contents),
                Target::Stderr => terminal::send(io::stderr(), contents),
                Target::Stream => (OpenOptions::new().write(true).open(&output.path))
                    .and_then(|stream| terminal::send(stream, contents)),
            };
            sent.map_err(|error| cannot_write(&output.path, error))?;
        }
        terminal::send(io::stdout(), report.as_bytes())
            .map_err(|error| format!("cannot print the report: {error}"))?;
        replace_all(staged)
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        for folder in &self.new_folders {
            // This fails, as it should, once the folder holds an output.
            let _ = fs::remove_dir(folder);
        }
    }
}

impl Output {
    /// Up to `len` bytes of the file that it would replace.
    pub fn old_start(&self, len: usize) -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        if let Target::File(name) = &self.target
            && let Ok(file) = File::open(name)
        {
            file.take(len as u64).read_to_end(&mut start)?;
        }
        Ok(start)
    }

    pub fn would_replace(&self, what: &str) -> String {
        format!("{} {:?} would replace {what}", self.flag, self.path)
    }

    /// In `run --output model.tflite`, the user has left the output's name out.
    fn unless_over_a_model(self) -> Result<Self> {
        if starts_as_model(&self.old_start(8)?) {
            return Err(self.would_replace("a model").into());
        }
        Ok(self)
    }

    fn is_same(&self, other: &Self) -> bool {
        match self.target {
            Target::Stream => self.path == other.path && self.path != Path::new("/dev/null"),
            _ => {
                let own = handle(&self.path);
                self.target == other.target || (own.is_some() && own == handle(&other.path))
            }
        }
    }
}

fn cannot_write(path: &Path, error: impl Display) -> String {
    format!("cannot write {path:?}: {error}")
}

/// What all names of a regular file have in common. Opening a pipe could block.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn target(path: &Path) -> io::Result<Target> {
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => return Ok(Target::Stream),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(_) => {
            let file = Handle::from_file(OpenOptions::new().write(true).open(path)?)?;
            if Handle::stdout().is_ok_and(|stdout| stdout == file) {
                return Ok(Target::Stdout);
            } else if Handle::stderr().is_ok_and(|stderr| stderr == file) {
                return Ok(Target::Stderr);
            }
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    let name = without_links(path)?;
    // This only tries the folder. A file that stayed there during a search would outlive Ctrl-C.
    stage(&name, &[])?;
    Ok(Target::File(name))
}

/// Unlike `canonicalize`, this takes a new file, and a link to one.
fn without_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(link) = path.read_link() else { break };
        path.pop();
        path.push(link);
    }
    let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !is_folder => Ok(folder.canonicalize()?.join(name)),
        _ => Err(ErrorKind::IsADirectory.into()),
    }
}
