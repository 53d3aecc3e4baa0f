"""The functions that one of the project's checks calls, read from its unoptimised LLVM IR."""

import re
from typing import NamedTuple

from rustdoc import SCRATCH, run


class Function(NamedTuple):
    """`owner` is the path of a type or a module. It is empty for a trait's method on any type."""

    owner: str
    trait: str
    name: str

    def __str__(self) -> str:
        if self.owner and self.trait:
            return f"<{self.owner} as {self.trait}>::{self.name}"
        return f"{self.owner or self.trait}::{self.name}"


def without_generics(symbol: str) -> str:
    """`<a::B<T> as c::D<U>>::e::<V>` becomes `<a::B as c::D>::e`."""
    kept, depth = "", 0
    for character in symbol.replace("->", ""):
        if depth:
            depth += (character == "<") - (character == ">")
        elif character == "<" and re.search(r"\w$", kept):
            depth = 1
        else:
            kept += character
    return re.sub(r"::<(?!impl ).*?>$", "", kept)


def functions_named_by(symbol: str) -> set[Function]:
    container, _, name = without_generics(symbol).rpartition("::")
    if parts := re.search(r"<impl (?P<trait>\S+) for (?P<owner>.+)>$", container) or re.fullmatch(
        r"<(?P<owner>.+) as (?P<trait>\S+)>", container
    ):
        trait = parts["trait"].rpartition("::")[2]
        return {Function(parts["owner"], trait, name), Function("", trait, name)}
    owner = re.sub(r".*<(?:impl )?|>$", "", container)
    # A method that a trait provides looks like any other.
    return {Function(owner, "", name), Function("", owner.rpartition("::")[2], name)}


def calls(kind: str, target: str, **environment: str) -> set[Function]:
    """Direct calls only: the library may pass its own functions arguments that hide a fault."""
    crate = target.replace("-", "_")
    ir = SCRATCH / f"{crate}.ll"
    run(
        "cargo", "rustc", "--quiet", "--locked", "--all-features", f"--{kind}={target}", "--",
        f"--emit=llvm-ir={ir}", "-Cno-prepopulate-passes", "-Clink-dead-code", "-Cdebuginfo=0", "-Clinker=true",
        **environment,
    )  # fmt: skip
    # `keep!` reaches a function through the `Fn::call` that the compiler makes for it.
    own = re.compile(rf"; (<*{crate}::|.* as {crate}::|.*core::ops::function::Fn(<.*)?::call$)")
    symbols, is_own = set(), False
    for line in ir.read_text(encoding="utf-8").splitlines():
        if called := re.match(r"; (?:call|invoke) (.*)", line):
            if is_own:
                symbols.add(called[1])
        elif line == "}":
            is_own = False
        elif own.match(line):
            is_own = True
        elif line.startswith("declare "):
            is_own = False
    return {function for symbol in symbols for function in functions_named_by(symbol)}
