//! A compiled model, and the source text that puts it into firmware.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::program::{Operator, Port, Program};
use crate::stream::StreamBuffer;

/// A model's [program](crate::program), as [`Model::compile`](crate::tflite::Model::compile) gives it.
///
/// No text from the model's file goes into the source that it writes.
#[derive(Clone, PartialEq, Eq)]
pub struct Compiled {
    /// A program that has been checked.
    pub(super) bytes: Vec<u8>,
    pub(super) buffers: Vec<StreamBuffer<u32>>,
    pub(super) whole_peak: u64,
}

impl Compiled {
    /// The program's bytes, to store in a file or in flash.
    #[must_use]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The program, which has been checked already.
    #[must_use]
    pub fn program(&self) -> Program<'_> {
        Program::trusted(&self.bytes)
    }

    /// The bytes of RAM that a run needs, without the stack.
    #[must_use]
    pub fn peak(&self) -> usize {
        self.program().peak()
    }

    /// The RAM that running every layer whole would need.
    #[must_use]
    pub const fn whole_peak(&self) -> u64 {
        self.whole_peak
    }

    /// What holds the memory, and when. Layers and tensors are numbered as
    /// [`Model::lower`](crate::tflite::Model::lower) numbers them.
    #[must_use]
    pub fn buffers(&self) -> &[StreamBuffer<u32>] {
        &self.buffers
    }

    /// The operators that it needs this crate's kernels for, each once.
    #[must_use]
    pub fn operators(&self) -> Vec<Operator> {
        let layers = self.program().layers();
        let ours = layers.filter(|layer| layer.weights().is_none());
        let operators: BTreeSet<_> = ours.map(|layer| layer.operator()).collect();
        (operators.into_iter().filter(|&one| one != Operator::Input)).collect()
    }

    /// The sizes that firmware needs when it is compiled, by name.
    fn sizes(&self) -> Vec<(String, usize)> {
        let program = self.program();
        let mut sizes = Vec::from([
            ("PROGRAM_BYTES".into(), self.bytes.len()),
            ("MEMORY_BYTES".into(), program.peak()),
            ("MEMORY_ALIGN".into(), program.align()),
        ]);
        let mut add = |side: &str, (at, port): (usize, Port<'_>)| {
            sizes.push((format!("{side}_{at}_BYTES"), port.bytes()));
            sizes.push((format!("{side}_{at}_ROW_BYTES"), port.row_bytes()));
        };
        (program.inputs().enumerate()).for_each(|port| add("INPUT", port));
        (program.outputs().enumerate()).for_each(|port| add("OUTPUT", port));
        sizes
    }

    /// Rust items for a build script to write, and for firmware to `include!` in a module.
    ///
    /// | Item | Is |
    /// | --- | --- |
    /// | `PROGRAM: &[u8]` | The program, aligned to 16 bytes |
    /// | `KERNELS: &[Routine]` | The kernels that it uses, and no others |
    /// | `MEMORY_BYTES`, `MEMORY_ALIGN`, `PROGRAM_BYTES` | Its RAM, the plan's alignment, and its flash |
    /// | `INPUT_0_BYTES`, `INPUT_0_ROW_BYTES`, `OUTPUT_0_BYTES` and so on | The sizes of its inputs and outputs |
    #[must_use]
    pub fn rust_source(&self) -> String {
        let mut text = String::from("// A model, compiled by tileplan.\n\n");
        for (name, size) in self.sizes() {
            text +=
                &format!("#[allow(dead_code, missing_docs)]\npub const {name}: usize = {size};\n");
        }
        text += "\n/// The kernels that the model uses.\n#[allow(dead_code)]\n\
                 pub static KERNELS: &[::tileplan::program::Routine] = &[\n";
        for operator in self.operators() {
            text += &format!("    ::tileplan::kernels::{},\n", operator.name());
        }
        text += "];\n\n/// The model's program.\npub static PROGRAM: &[u8] = {\n    \
                 #[repr(C, align(16))]\n    struct Aligned([u8; PROGRAM_BYTES]);\n    \
                 static BYTES: Aligned = Aligned(*b\"\\\n";
        for line in self.bytes.chunks(24) {
            text.extend(line.iter().map(|byte| format!("\\x{byte:02x}")));
            text += "\\\n";
        }
        text + "\");\n    &BYTES.0\n};\n"
    }

    /// The start of the names in the C source: `name`, with whatever an identifier cannot hold
    /// replaced. The two files should be called this, with `.h` and `.c`.
    #[must_use]
    pub fn c_name(name: &str) -> String {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        // A header of the library's own name would include itself.
        let is_free = !name.eq_ignore_ascii_case("tileplan");
        match name.starts_with(|c: char| c.is_ascii_alphabetic()) && is_free {
            true => name,
            false => format!("model_{name}"),
        }
    }

    /// A C header that declares `NAME_program` and `NAME_kernels`, and has the sizes of
    /// [`rust_source`](Self::rust_source) and `NAME_KERNEL_COUNT` as macros. See [`c_name`](Self::c_name).
    #[must_use]
    pub fn c_header(&self, name: &str) -> String {
        let name = Self::c_name(name);
        let (upper, kernels) = (name.to_ascii_uppercase(), self.operators().len());
        let sizes = self.sizes().into_iter();
        let sizes = sizes.chain([("KERNEL_COUNT".into(), kernels)]);
        let macros = sizes.map(|(size, value)| format!("#define {upper}_{size} {value}\n"));
        format!(
            "/* A model, compiled by tileplan. */\n\
             #ifndef TILEPLAN_MODEL_{upper}_H\n#define TILEPLAN_MODEL_{upper}_H\n\n\
             #include \"tileplan.h\"\n\n{}\n\
             #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n\
             extern const uint8_t {name}_program[{upper}_PROGRAM_BYTES];\n\
             extern const tileplan_kernel *const {name}_kernels[{}];\n\n\
             #ifdef __cplusplus\n}}\n#endif\n\n#endif\n",
            macros.collect::<String>(),
            kernels.max(1),
        )
    }

    /// The C file that defines what [`c_header`](Self::c_header) declares.
    #[must_use]
    pub fn c_source(&self, name: &str) -> String {
        let name = Self::c_name(name);
        let mut text = format!(
            "/* A model, compiled by tileplan. */\n#include \"{name}.h\"\n\n\
             const tileplan_kernel *const {name}_kernels[] = {{\n"
        );
        let operators = self.operators();
        for operator in &operators {
            let kernel = operator.name().to_ascii_lowercase();
            text += &format!("    &tileplan_kernel_{kernel},\n");
        }
        // C has no empty arrays.
        text += if operators.is_empty() { "    0,\n" } else { "" };
        text += &format!("}};\n\nTILEPLAN_ALIGNED(16) const uint8_t {name}_program[] = {{\n");
        for line in self.bytes.chunks(24) {
            text.extend(line.iter().map(|byte| format!("{byte},")));
            text += "\n";
        }
        text + "};\n"
    }
}

impl fmt::Debug for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiled")
            .field("bytes", &self.bytes.len())
            .field("peak", &self.peak())
            .finish()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Compiled {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Compiled of {} bytes", self.bytes.len());
    }
}
