//! Models with TensorFlow Lite Micro's answers. `tests/data/kernels/README.md` describes the files.

use std::fs;
use std::path::{Path, PathBuf};

use tileplan::program::{Port, Program};
use tileplan::tflite::{Compiled, Model, Options};

pub struct Case {
    pub name: String,
    pub model: Vec<u8>,
    pub inputs: Vec<u8>,
    pub outputs: Vec<u8>,
    /// Each operator's output, or nothing where it is not to be compared.
    pub inner: Vec<Vec<u8>>,
}

impl Case {
    pub fn compile(&self, options: &Options) -> Compiled {
        // A tight placement is not what these tests are about, and it is slow in a debug build.
        let options = options.clone().effort(100);
        let compiled = Model::read(&self.model).and_then(|model| model.compile(&options));
        compiled.unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    /// The bytes of one input.
    pub fn input(&self, program: &Program, index: usize) -> &[u8] {
        let bytes = |port: Port| port.bytes();
        let start = program.inputs().take(index).map(bytes).sum();
        &self.inputs[start..][..bytes(program.input(index).unwrap())]
    }
}

pub fn stored() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/kernels")
}

fn number(rest: &mut &[u8]) -> usize {
    u32::from_le_bytes(rest.split_off(..4).unwrap().try_into().unwrap()) as usize
}

pub fn read(path: &Path) -> Vec<Case> {
    let file = fs::read(path).unwrap();
    let (rest, mut cases) = (&mut &file[..], Vec::new());
    while !rest.is_empty() {
        let mut fields = (0..number(rest)).map(|_| {
            let len = number(rest);
            rest.split_off(..len).unwrap().to_vec()
        });
        cases.push(Case {
            name: String::from_utf8(fields.next().unwrap()).unwrap(),
            model: fields.next().unwrap(),
            inputs: fields.next().unwrap(),
            outputs: fields.next().unwrap(),
            inner: fields.collect(),
        });
    }
    cases
}

/// The cases of every file in `folder`.
pub fn all(folder: &Path) -> Vec<Case> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths
        .filter(|path| path.extension() == Some("cases".as_ref()))
        .collect();
    paths.sort();
    assert!(!paths.is_empty(), "no cases in {}", folder.display());
    paths.iter().flat_map(|path| read(path)).collect()
}
