//! No table is misread, however it was saved.

use std::fs;

use crate::examples::*;

const CLEAN: &str = "id,lower,upper,size\na,0,2,1640\nb,1,3,800\nc,2,4,60\n";

/// The report, the messages and the file of a run that succeeds.
#[track_caller]
fn place(contents: impl AsRef<[u8]>) -> [String; 3] {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("list.csv"), contents).unwrap();
    let mut command = example("tileplan place list.csv --output list.csv");
    let run = command.current_dir(&folder).output().unwrap();
    assert!(run.status.success(), "{run:?}");
    let written = fs::read(folder.path().join("list.csv")).unwrap();
    [run.stdout, run.stderr, written].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[track_caller]
fn assert_unread(contents: impl AsRef<[u8]>, cause: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, contents).unwrap();
    assert_refused(example("tileplan place").arg(file.path()), cause);
}

#[test]
fn ordinary_forms_give_the_clean_result() {
    let clean = place(CLEAN);
    assert_rows(&clean[0], &["list.csv: 3 buffers", "Peak 2440 0.0%"]);
    for text in [
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\r\n,,,\r\n\r\n"),
        CLEAN.replace('\n', ",\n"),
        format!("\u{feff}sep=;\n{}", CLEAN.replace(',', ";")),
        format!("sep=:\n{}", CLEAN.replace(',', ":")),
        format!("\"Buffers; of 5\" chips,,,\n\n# a \"note\n# id,lower,upper,size\n{CLEAN}"),
        format!("# {CLEAN}# That is all, folks\n"),
        CLEAN.replace("800", "800.0").replace("1640", "\"1,640\""),
        CLEAN.replace(',', ";").replace("800", "800,00"),
        CLEAN.replace("id,lower,upper,size", "Name,LOWER,Upper,\"Size\n(bytes)\""),
    ] {
        let [report, messages, written] = place(&text);
        assert_eq!([&report, &messages], [&clean[0], ""], "{text}");
        let again = place(&written);
        assert_rows(
            &again[0],
            &["list.csv: 3 buffers, 3 at a fixed offset", "Peak 2440 0.0%"],
        );
        assert_eq!(again[2], written);
    }
    let utf16 = format!("\u{feff}{CLEAN}");
    assert_eq!(
        place(Vec::from_iter(
            utf16.encode_utf16().flat_map(u16::to_le_bytes)
        )),
        clean
    );
}

#[test]
fn a_list_is_written_back_with_all_that_it_held() {
    let [.., written] = place("\u{feff}Größen\nid;lower;upper;size\n# first\n#1;0;1;8,0\n");
    assert_eq!(
        written,
        "\u{feff}Größen\nid;lower;upper;size;offset\n# first\n#1;0;1;8,0;0\n"
    );
}

#[test]
fn a_row_that_looks_like_a_comment_is_named() {
    let [report, notes, _] = place(CLEAN.replace("b,", "# b,"));
    assert_rows(&report, &["list.csv: 3 buffers"]);
    assert!(notes.contains("row 3 starts with #"), "{notes}");
}

#[test]
fn an_unclosed_quote_is_named_by_its_row() {
    for rows in [
        "b,0,1,4,\"big\nc,0,1,4,\nd,0,1,4,\n",
        "b,0,1,4,\"big \"\"one\"\"\nc,0,1,4,\n",
        "b,0,1,4,\"big\nc,0,1,4,\"small\"\n",
        "b,0,1,4,\"big\nc,0,1,4,5\"\n",
        "\"b,0,1,4,\nc\",0,1,4,\n",
        "b,0,1,4,\"",
    ] {
        let text = format!("id,lower,upper,size,note\na,0,1,4,\"so, \"\"fine\"\"\"\n{rows}");
        assert_unread(text, "row 3: an unclosed quote");
    }
    assert_unread(
        "id,lower,upper,size,\"note\na,0,1,4,\n",
        "row 1: an unclosed quote",
    );
}

#[test]
fn a_column_is_used_or_named() {
    for name in ["align", "Alignment (bytes)", "ALIGN_BYTES"] {
        let [report, messages, _] = place(format!(
            "id,lower,upper,size,{name}\na,0,1,4,64\nb,0,1,4,64"
        ));
        assert_rows(&report, &["Peak 68 750.0%"]);
        assert_eq!(messages, "");
    }
    for name in ["fixed_offset", "Offset [B]", "fixedOffset"] {
        let text = format!("id,lower,upper,size,{name}\na,0,1,4,64\n");
        assert_eq!(place(&text)[2], text);
    }
    let [_, messages, _] = place("id,lower,upper,size,Alignment (bits),,bank\na,0,1,4,64,x,\n");
    let names = "\"Alignment (bits)\", number 6, which has no name, \"bank\"";
    assert!(messages.contains(names), "{messages}");
}

#[test]
fn gaps_are_named_and_no_optimum_is_claimed() {
    let text = "id,lower,upper,size,gaps\na,0,10,4,2-8\nb,2,8,4,\n";
    let [report, messages, _] = place(text);
    assert!(messages.contains("\"gaps\"") && !report.contains("No placement"));
    let mut command = example("tileplan place --capacity 4");
    assert_refused(command.arg(scratch_file("gaps.csv", text)), "not proven");
    assert!(place(text.replace("2-8", ""))[0].contains("No placement has a lower peak"));
}

#[test]
fn an_end_is_inclusive() {
    let [report, messages, _] = place("id,start,end,size\na,0,1,4\nb,1,1,4\n");
    assert_rows(&report, &["Peak 8 0.0%"]);
    assert!(messages.contains("inclusive"));
    assert_rows(
        &place("id,start,End (exclusive),size\na,0,1,4\nb,1,2,4\n")[0],
        &["Peak 4 0.0%"],
    );
}

#[test]
fn a_repeated_id_places_and_is_named() {
    let [report, messages, _] = place(CLEAN.replace("b,", "a,"));
    assert_rows(&report, &["Peak 2440 0.0%"]);
    assert!(messages.contains("\"a\" of row 2 is repeated in row 3"));
}

#[test]
fn only_a_total_is_refused_as_one() {
    for row in ["total_loss,3,4,2500", "total,3,4,8", "sum,3,4,60"] {
        assert_rows(&place(format!("{CLEAN}{row}"))[0], &["list.csv: 4 buffers"]);
    }
    for row in ["Total,,,2500", "TOTAL:,0,4,2500", "Sum,3,9,2500", ",,,2500"] {
        assert_unread(format!("{CLEAN}{row}"), "row 5: this is a total");
    }
}

#[test]
fn a_formula_stays_text_and_reads_back_as_itself() {
    let [.., written] = place("=A1\nid,lower,upper,size,@x\n=1+1,0,1,4,-2\n-b,1,2,4,+c\n");
    assert_eq!(
        written,
        "'=A1\nid,lower,upper,size,'@x,offset\n'=1+1,0,1,4,-2,0\n'-b,1,2,4,'+c,0\n"
    );
    assert_eq!(place(&written)[2], written);
    assert_unread(written.replace(",0,1,", ",2,1,"), "buffer \"=1+1\"");
}

#[test]
fn other_trouble_names_the_row_and_the_cause() {
    for (text, cause) in [
        (
            "\n".into(),
            "is empty; it needs the header id,lower,upper,size",
        ),
        (
            CLEAN.replace("1640", "3.15E+06"),
            "row 2: `size` is \"3.15E+06\", which may have lost",
        ),
        (
            CLEAN.replace(',', ";").replace("1640", "1,640"),
            "a decimal or a thousands separator",
        ),
        (
            CLEAN.replace("1640", "1,640"),
            "row 2: the header has 4 cells, but this row has 5",
        ),
        (
            CLEAN.replace("\nb,1,3,800", "\r\n\r\nb,1"),
            "row 4: the header has 4 cells",
        ),
        (CLEAN.replace("800", ""), "row 3: `size` is empty"),
        (CLEAN.replace("size", "size (KiB)"), "no column `size`"),
        (
            CLEAN.replace("size", "size,Size"),
            "more than one column `size`",
        ),
        (
            format!("z,0,1,4\n{CLEAN}"),
            "row 1: this row is above the header",
        ),
        (CLEAN.repeat(2), "row 5: the header is repeated"),
        (
            "id,lower,upper,size,note\na,0,2,1,640,\nb,1,3,8,\n".into(),
            "row 2: this row has a cell too many",
        ),
    ] {
        assert_unread(text, cause);
    }
    assert_unread(
        b"id,lower,upper,size\n\xe9,0,1,4",
        "row 2: the text is not UTF-8",
    );
    for binary in [
        &b"PK\x03\x04\x14\0\xe9"[..],
        b"\0\0\0\0",
        b"\x89PNG\r\n\x1a\n\0",
    ] {
        assert_unread(binary, "is a binary file");
    }
    assert_unread("\n".repeat(4_000_001), "over the limit of 4,000,000 rows");
}
