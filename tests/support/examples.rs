//! Runs the command and the host examples as a user does. Include it with `#[path = "support/examples.rs"]`.
#![allow(dead_code, reason = "each test file uses some")]

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{fs, io};

/// Builds an example once for all the tests in a file, with the features that they have.
fn binary(name: &str) -> PathBuf {
    static BUILT: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let build = || {
        let features = [
            ("alloc", cfg!(feature = "alloc")),
            ("std", cfg!(feature = "std")),
            ("defmt", cfg!(feature = "defmt")),
            ("cli", cfg!(feature = "cli")),
        ];
        let enabled = features.iter().filter(|feature| feature.1);
        let output = Command::new(env!("CARGO"))
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .args(["build", "--message-format=json-render-diagnostics"])
            .args(["--example", name])
            .args(enabled.flat_map(|feature| ["--features", feature.0]))
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{errors}");
        serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<serde_json::Value>()
            .find_map(|message| message.unwrap()["executable"].as_str().map(PathBuf::from))
            .unwrap()
    };
    let mut built = BUILT.lock().unwrap();
    built.entry(name.into()).or_insert_with(build).clone()
}

/// `tileplan` or an example's name, and arguments, split at spaces, to run in the crate's root.
pub fn example(command_line: &str) -> Command {
    let mut words = command_line.split_whitespace();
    let mut command = Command::new(match words.next().unwrap() {
        #[cfg(feature = "cli")]
        "tileplan" => assert_cmd::cargo::cargo_bin!("tileplan").into(),
        name => binary(name),
    });
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(words);
    command
}

/// What a command prints, once it has succeeded.
#[track_caller]
pub fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// What an example prints, once it has succeeded and kept to 100 columns.
#[track_caller]
pub fn report(command_line: &str) -> String {
    let report = printed(&mut example(command_line));
    for line in report.lines() {
        assert!(line.chars().count() <= 100, "too wide: {line}");
    }
    report
}

/// Compares words, so that column widths and the bars after the figures are free to change.
#[track_caller]
pub fn assert_rows(report: &str, rows: &[&str]) {
    let is_bar = |word: &&str| word.chars().all(|c| ('█'..='▏').contains(&c));
    let lines: Vec<Vec<_>> = report
        .lines()
        .map(|line| line.split_whitespace().filter(|w| !is_bar(w)).collect())
        .collect();
    for row in rows {
        assert!(
            lines.contains(&row.split(' ').collect()),
            "no row `{row}` in:\n{report}"
        );
    }
}

/// The command fails with no report, and with an error that contains `cause`.
#[track_caller]
pub fn assert_refused(command: &mut Command, cause: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        matches!(output.status.code(), Some(1 | 2)),
        "{command:?}: {message}"
    );
    assert!(output.stdout.is_empty(), "{command:?}");
    let error = &message[message.find("error: ").expect(&message)..];
    assert!(error.contains(cause), "{command:?}: {message}");
}

/// A reader that has left changes no exit status: stdout's for a command line that `succeeds`, and
/// stderr's for one that `fails`.
#[track_caller]
pub fn assert_survives_closed_pipes(succeeds: &str, fails: &str) {
    let closed = || io::pipe().unwrap().1;
    let output = example(succeeds).stdout(closed()).output().unwrap();
    assert!(output.status.success(), "{succeeds}: {output:?}");
    assert!(output.stderr.is_empty(), "{succeeds}: {output:?}");

    let output = example(fails).stderr(closed()).output().unwrap();
    assert!(
        matches!(output.status.code(), Some(1 | 2)),
        "{fails}: {output:?}"
    );
}

/// A path for a test's own file. Tests run at once, so each needs a `name` of its own.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// A [`scratch`] file with these contents.
pub fn scratch_file(name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = scratch(name);
    fs::write(&path, contents).unwrap();
    path
}

/// With `--svg`, the command line draws what `docs/images` holds under the name `file`.
#[track_caller]
pub fn assert_picture_is_current(command_line: &str, file: &str) {
    let drawn = scratch(file);
    printed(example(command_line).arg("--svg").arg(&drawn));
    let committed = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("docs/images")
        .join(file);
    let [drawn, committed] = [drawn, committed].map(|path| fs::read_to_string(path).unwrap());
    assert!(
        drawn.lines().eq(committed.lines()),
        "run `{command_line} --svg docs/images/{file}`"
    );
}
