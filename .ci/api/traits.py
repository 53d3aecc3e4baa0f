"""Has the compiler confirm that every public type has the traits that the crate page promises.

An `impl` in the JSON is not enough: a derived one can have bounds that no type meets.
"""

import json
import subprocess

from rustdoc import SCRATCH, Crate, Json, run

# A type parameter is `u8`, unless it has a default or one of these names.
ARGUMENTS = {
    "A": "[tileplan::Word; 1]",
    "L": "tileplan::regions::SpanList<'static, u8>",
    "R": "&'static [tileplan::Interval<u8>]",
    "S": "tileplan::split::Balanced<u8>",
}


def arguments(generics: Json) -> list[str]:
    chosen = []
    for parameter in generics["params"]:
        ((kind, details),) = parameter["kind"].items()
        if details.get("default"):
            break
        chosen.append({"lifetime": "'static", "const": "2"}.get(kind, ARGUMENTS.get(parameter["name"], "u8")))
    return chosen


def faults(crate: Crate) -> list[str]:
    lines = ["const fn has_traits<X: core::fmt::Debug + defmt::Format + Send + Sync>() {}"]
    for item, inner in [*crate.public("struct"), *crate.public("enum")]:
        written = f"{crate.public_paths[item['id']]}<{', '.join(arguments(inner['generics']))}>"
        lines.append(f"const _: () = has_traits::<{written}>();")
    source = SCRATCH / "traits.rs"
    source.write_text("\n".join(lines), encoding="utf-8")

    options = []
    messages = run(
        "cargo", "build", "--quiet", "--locked", "--all-features", "--message-format=json-render-diagnostics"
    )
    for message in map(json.loads, messages.splitlines()):
        if (name := message.get("target", {}).get("name")) in {"tileplan", "defmt"}:
            options.append(f"--extern={name}={message['filenames'][0]}")
    compiler = subprocess.run(
        [
            "rustc", "--edition=2024", "--crate-type=lib", "--emit=metadata", "--cap-lints=allow",
            f"--out-dir={SCRATCH}", f"-L{SCRATCH.parent}/debug/deps", *options, source,
        ],
        check=False,
    )  # fmt: skip
    return ["a public type lacks `Debug`, `defmt::Format`, `Send` or `Sync`: see above"] if compiler.returncode else []
