use semihosting::{println, process};

/// Records of a name, a program, its inputs and a digest, each after its length.
static BUNDLE: &[u8] = include_bytes!(env!("BUNDLE"));

fn field(rest: &mut &'static [u8]) -> &'static [u8] {
    let len = rest.split_off(..4).expect("a length").try_into().unwrap();
    (rest.split_off(..u32::from_le_bytes(len) as usize)).expect("a field")
}

pub fn run() {
    let arguments = semihosting::experimental::env::args::<64>().expect("a short command line");
    let spoil = matches!((&arguments).nth(1), Some(Ok("spoil")));
    let (mut rest, mut runs) = (BUNDLE, 0);
    while !rest.is_empty() {
        let [name, program, inputs, expected] = [(); 4].map(|()| field(&mut rest));
        let digest = crate::digest(program, inputs) ^ u32::from(spoil);
        if digest.to_le_bytes() != expected {
            println!("mismatch: {}", str::from_utf8(name).expect("a name"));
            process::exit(1);
        }
        runs += 1;
    }
    let loops = if cfg!(tileplan_dsp) { "DSP" } else { "safe" };
    println!("{runs} runs with the {loops} loops equal the host's");
    process::exit(i32::from(runs == 0));
}
