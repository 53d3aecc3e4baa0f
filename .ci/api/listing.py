"""The public API as lines of text, without what a user cannot rely on."""

import copy
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from rustdoc import SCRATCH, Crate, run

RELEASED = Path(".ci/api/released.txt")
UNRELEASED = Path(".ci/api/unreleased.txt")

UNSTABLE_TRAITS = re.compile(r"core::marker::(Freeze|UnsafeUnpin) for")
OWN_PATH = re.compile(r"(?<![\w:$])(?:tileplan|crate|super|\$crate)(?:::\w+)+")
DECLARATION = re.compile(
    r"pub (?:(?:const )?fn|mod|struct|enum|union|trait|type|const|static|macro|use) (\w+(?:::\w+)*)"
)
PRIVATE_BOUNDS = re.compile(r"(?<![\w'])_\b(<[^<>]*>)?( \+ _\b(<[^<>]*>)?)*")
MEMBER = re.compile(r"pub (tileplan[\w:]+)::\w+")


def raw_lines(crate: Crate) -> list[str]:
    crate = copy.deepcopy(crate)
    for _, impl in crate.items("impl"):
        if impl["trait"]:
            # The trait fixes its methods, whichever of them a type overrides.
            functions = {function["id"] for function in crate.functions(impl)}
            impl["items"] = [number for number in impl["items"] if number not in functions]
            impl["provided_trait_methods"] = []
        if impl["is_synthetic"] or crate.trait_name(impl) == "Format":
            # These bounds spell out the types of private fields.
            impl["generics"]["where_predicates"] = []
    for item, struct in crate.items("struct"):
        if "plain" in struct["kind"] and not struct["kind"]["plain"]["fields"]:
            # With no public field, `repr(C)` only fixes the order of private ones.
            item["attrs"] = [attribute for attribute in item["attrs"] if "repr" not in attribute]
    pruned = SCRATCH / "pruned.json"
    pruned.write_text(json.dumps(crate.json), encoding="utf-8")
    return [line for line in run(os.environ["LISTER"], pruned).splitlines() if not UNSTABLE_TRAITS.search(line)]


def elide_lifetimes(line: str) -> str:
    """`impl<'a, T> X<'a, T>` means the same as `impl<T> X<'_, T>`."""
    for lifetime in sorted(set(re.findall(r"'(?!static)[a-z]+", line))):
        undeclared = line.replace(f"impl<{lifetime}, ", "impl<").replace(f"impl<{lifetime}>", "impl")
        if len(re.findall(rf"{lifetime}\b", undeclared)) == 1:
            line = re.sub(rf"{lifetime}\b", "'_", undeclared)
    return line


def lines(crate: Crate) -> Iterator[str]:
    """A private path, such as a sealing trait's, reads `_`. Paths in `core` are cut to their last name."""
    raw = raw_lines(crate)
    public = {declared[1] for line in raw if (declared := DECLARATION.search(line))}
    modules = {line.removeprefix("pub mod ") for line in raw if line.startswith("pub mod ")}

    def hide_private(path: re.Match[str]) -> str:
        names = path[0].split("::")
        prefixes = {"::".join(names[: count + 1]) for count in range(len(names))}
        return path[0] if path[0] in modules or prefixes & public - modules else "_"

    for line in raw:
        line = PRIVATE_BOUNDS.sub("_", OWN_PATH.sub(hide_private, line))
        line = re.sub(r"(pub struct .*)\(_(, _)*\)$", r"\1", elide_lifetimes(line))  # Private fields of a tuple.
        yield re.sub(r"\b(?:core|alloc)::(?:[a-z_]+::)+", "", line)


def listing(crates: dict[str, Crate]) -> list[str]:
    """Each line ends with the first feature that it needs, if any."""
    features: dict[str, str] = {}
    for feature, crate in crates.items():
        for line in lines(crate):
            features.setdefault(line, feature)
    return [f"{line} // {feature}" if feature else line for line, feature in features.items()]


def read(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def write(path: Path, content: list[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in content), encoding="utf-8")


def unreleased(current: list[str]) -> list[str]:
    released = set(read(RELEASED))
    return [line for line in current if line not in released]


def breaks(current: list[str]) -> Iterator[str]:
    released = read(RELEASED)
    # A function may become `const`.
    kept = {*current, *(line.replace("pub const fn ", "pub fn ") for line in current)}
    for line in released:
        if line not in kept:
            yield f"a released line is gone or has changed: {line}"

    # A new field or variant breaks the patterns that name all of the old ones.
    closed = {member[1] for line in released if (member := MEMBER.match(line))}
    closed -= {name for line in released if "#[non_exhaustive]" in line for name in OWN_PATH.findall(line)[:1]}
    for line in unreleased(current):
        if (member := MEMBER.match(line)) and member[1] in closed:
            yield f"a released type has a new member, and is not `#[non_exhaustive]`: {line}"
