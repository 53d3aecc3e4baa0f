//! Prints the public items in a file of rustdoc's JSON, one on each line.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args_os().nth(1).ok_or("usage: lister JSON")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
    print!("{}", api.build()?);
    Ok(())
}
