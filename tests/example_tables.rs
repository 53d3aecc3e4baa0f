//! The CSV reader that the examples share.

#[path = "../examples/common/cli.rs"]
mod cli;
#[path = "../examples/common/table.rs"]
mod table;

use serde::Deserialize;
use table::Table;

#[derive(Debug, Deserialize, PartialEq)]
struct Item {
    name: String,
    size: u32,
}

fn parse(text: &str) -> cli::Result<Table<Item>> {
    Table::parse("items", text, &["name", "size"])
}

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    for (text, numbers) in [
        ("name,size\na,1\nb,2\n", [2, 3]),
        ("\u{feff}name,size\r\na,1\r\nb,2", [2, 3]),
        ("name,size\ra,1\r\rb,2\r", [2, 4]),
        (
            "\u{feff}\r\n,\r\nname,size\r\n\r\na,1\r\n , \r\nb,2\r\n,",
            [5, 7],
        ),
        (" Size , NAME \n 1 , a\n\"2\",\"b\"\n", [2, 3]),
        ("name,note,size,\na,\"x\ny\",1\nb,,2,,\n", [2, 4]),
    ] {
        let rows = parse(text).unwrap().rows;
        let found = rows
            .iter()
            .map(|row| (row.number, &*row.value.name, row.value.size));
        assert!(
            found.eq([(numbers[0], "a", 1), (numbers[1], "b", 2)]),
            "{text:?}"
        );
    }
}

#[test]
fn other_trouble_names_the_row_and_the_cause() {
    for (text, message) in [
        ("\n", "items is empty; it needs the header name,size"),
        (
            "\nname;size\na;1",
            "row 2: the header [\"name;size\"] has no column `name`",
        ),
        (
            "name,size,Size\na,1,2",
            "row 1: the header has more than one column `size`",
        ),
        (
            "name,size\r\n\r\na,1,000",
            "row 3: the header has 2 cells, but this row has 3",
        ),
        (
            "name,size\na",
            "row 2: the header has 2 cells, but this row has 1",
        ),
        ("name,size\na,", "row 2: `size` is empty"),
        (
            "size,name\n1,a\n-1,b",
            "row 3: `size` is \"-1\", but must be a whole number",
        ),
        ("name,size\na,\"1\n2\"", "row 2: `size` is \"1\\n2\""),
        ("name,size\na,4294967296", "too large"),
    ] {
        let found = parse(text).err().unwrap().to_string();
        assert!(found.contains(message) && !found.contains('\n'), "{found}");
    }
}

#[test]
fn rows_are_written_back_with_a_column() {
    let table = parse("Size,name,note\n1,\"a,b\",\n\n2,c,x,\n").unwrap();
    assert_eq!(
        table.with_column("offset", [7, 8]).unwrap(),
        "Size,name,note,offset\n1,\"a,b\",,7\n2,c,x,8\n"
    );
    assert_eq!(
        table.with_column("size", [7, 8]).unwrap(),
        "Size,name,note\n7,\"a,b\",\n8,c,x\n"
    );
}
