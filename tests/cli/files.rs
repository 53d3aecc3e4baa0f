//! No run loses a file.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use tempfile::TempDir;

use crate::examples::*;

const LIST: &str = "id,lower,upper,size\na,0,2,100\n";
const PLACED: &str = "id,lower,upper,size,offset\na,0,2,100,0\n";

/// Holds `list.csv` under three names, `old.csv` under two, `old.svg`, and a link to `new.svg`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in [("list.csv", LIST), ("old.csv", "old"), ("old.svg", "old")] {
            fs::write(folder.path(name), text).unwrap();
        }
        symlink("list.csv", folder.path("soft.svg")).unwrap();
        symlink("new.svg", folder.path("dangling.svg")).unwrap();
        fs::hard_link(folder.path("list.csv"), folder.path("hard.svg")).unwrap();
        fs::hard_link(folder.path("old.csv"), folder.path("twin.svg")).unwrap();
        folder
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Command {
        let mut command = example(&format!("tileplan {arguments}"));
        command.current_dir(&self.0);
        command
    }

    #[track_caller]
    fn assert_untouched(&self) {
        let texts = ["list.csv", "old.csv", "old.svg"].map(|name| self.read(name));
        assert_eq!(texts, [LIST, "old", "old"]);
        assert_eq!(fs::read_dir(&self.0).unwrap().count(), 7);
    }
}

#[test]
fn a_refused_run_leaves_every_file_as_it_was() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("list.csv --svg list.csv", "would replace the input"),
        ("list.csv --svg ./list.csv", "would replace the input"),
        ("list.csv --svg soft.svg", "would replace the input"),
        ("list.csv --svg hard.svg", "would replace the input"),
        ("soft.svg --svg list.csv", "would replace the input"),
        ("--svg list.csv", "not a picture"),
        ("--output new.svg --svg ./new.svg", "the same file"),
        ("--output new.svg --svg dangling.svg", "the same file"),
        ("--output old.csv --svg twin.svg", "the same file"),
        ("--output old.csv --svg no/such.svg", "cannot write"),
        ("--output old.csv --svg .", "cannot write"),
        ("--output new/", "cannot write"),
        (
            "--output old.csv --svg old.svg --capacity 1",
            "no placement fits",
        ),
    ] {
        assert_refused(&mut folder.run(&format!("place {flags}")), cause);
        folder.assert_untouched();
    }
    let profile = include_str!("../data/stored/profile_v1.csv");
    fs::write(folder.path("old.svg"), profile).unwrap();
    let mut command = folder.run("checkpoint --profile old.svg --svg old.svg");
    assert_refused(&mut command, "would replace the input");
    assert_eq!(folder.read("old.svg"), profile);
}

#[test]
fn an_input_that_was_taken_for_the_output_stays() {
    let folder = Folder::new();
    assert_refused(&mut folder.run("place --output list.csv"), "your list");
    folder.assert_untouched();
    for _ in 0..2 {
        printed(&mut folder.run("place --output old.csv"));
    }

    let model = include_bytes!("../../examples/models/mnist.tflite");
    for name in ["a.tflite", "b.tflite"] {
        fs::write(folder.path(name), model).unwrap();
    }
    for line in [
        "run --output",
        "place --output",
        "place list.csv --output",
        "compile a.tflite --output",
        "compile a.tflite --rust",
    ] {
        let mut command = folder.run(&format!("{line} b.tflite"));
        assert_refused(&mut command, "would replace a model");
        assert_eq!(fs::read(folder.path("b.tflite")).unwrap(), model);
    }
    printed(&mut folder.run("place a.tflite --output b.tflite"));
}

#[test]
fn a_write_that_fails_halfway_replaces_nothing() {
    let folder = Folder::new();
    // The list is within this limit on a file's size, and the picture is not.
    let script =
        "trap '' XFSZ; ulimit -f 1; exec \"$0\" place list.csv --output old.csv --svg old.svg";
    let mut command = Command::new("sh");
    command
        .args(["-c", script])
        .arg(folder.run("").get_program());
    assert_refused(command.current_dir(&folder.0), "cannot write \"old.svg\"");
    folder.assert_untouched();
}

#[test]
fn links_and_permissions_stay() {
    let folder = Folder::new();
    let mode = |name| {
        fs::metadata(folder.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    fs::set_permissions(folder.path("list.csv"), Permissions::from_mode(0o640)).unwrap();
    printed(&mut folder.run("place list.csv --output soft.svg --svg dangling.svg"));
    assert_eq!(folder.read("list.csv"), PLACED);
    assert!(folder.read("new.svg").starts_with("<svg"));
    assert!(folder.path("soft.svg").is_symlink() && folder.path("dangling.svg").is_symlink());
    assert_eq!(
        (mode("list.csv"), mode("new.svg")),
        (0o640, mode("old.svg"))
    );

    fs::set_permissions(folder.path("old.csv"), Permissions::from_mode(0o444)).unwrap();
    assert_refused(&mut folder.run("place --output old.csv"), "read-only");
}

#[test]
fn standard_streams_serve_as_files() {
    let folder = Folder::new();
    let piped = assert_cmd::Command::from_std(folder.run("place /dev/stdin --output /dev/stdout"))
        .write_stdin(LIST)
        .assert()
        .success();
    assert!(piped.get_output().stdout.starts_with(PLACED.as_bytes()));

    let log = File::options().append(true).open(folder.path("old.csv"));
    printed(
        folder
            .run("place list.csv --output /dev/stdout --svg /dev/null")
            .stdout(log.unwrap()),
    );
    assert!(
        folder
            .read("old.csv")
            .starts_with(&format!("old{PLACED}list.csv: 1 buffer"))
    );
}
