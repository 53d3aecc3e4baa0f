"""What the public API has, and one of the project's checks leaves out."""

from collections.abc import Iterator

from calls import Function, calls
from rustdoc import Crate, Json

SIZES = {"arena_len", "arena_bound", "table_len"}
SEARCHES = {"solve", "fit"}

# `core` keeps a bounds check where it prints a `u64`.
MAY_PANIC = {Function("tileplan::error::Error", "Display", "fmt")}


def type_path(crate: Crate, written: Json) -> str:
    if "resolved_path" in written:
        return crate.path(written["resolved_path"]["id"])
    if "borrowed_ref" in written and (target := type_path(crate, written["borrowed_ref"]["type"])):
        return ("&mut " if written["borrowed_ref"]["is_mutable"] else "&") + target
    return ""


def public_functions(crate: Crate) -> Iterator[tuple[Function, Json]]:
    """All that were written by hand. Derived ones only call those of the fields."""
    for function, _ in crate.public("function"):
        yield Function(crate.path(function["id"]).rpartition("::")[0], "", function["name"]), function
    for item, trait in crate.public("trait"):
        for function in crate.functions(trait):
            yield Function("", item["name"], function["name"]), function
    for item, impl in crate.items("impl"):
        if not impl["blanket_impl"] and "automatically_derived" not in item["attrs"]:
            for function in crate.functions(impl):
                yield Function(type_path(crate, impl["for"]), crate.trait_name(impl), function["name"]), function


def is_checked_constructor(function: Json) -> bool:
    """Whether it takes no `self`, and gives a `Result`."""
    signature = function["inner"]["function"]["sig"]
    result = (signature["output"] or {}).get("resolved_path", {}).get("path", "")
    return result.endswith("Result") and all(name != "self" for name, _ in signature["inputs"])


def planner_entries(crate: Crate) -> list[set[Function]]:
    """A check must call one of each set: every search, and some checked constructor of each type."""
    constructors: dict[str, set[Function]] = {}
    solvers = []
    for function, item in public_functions(crate):
        if function.name in SEARCHES:
            solvers.append({function})
        elif not function.trait and function.owner.rpartition("::")[2][0].isupper() and is_checked_constructor(item):
            constructors.setdefault(function.owner, set()).add(function)
    return [*constructors.values(), *solvers]


def missing(wanted: list[set[Function]], called: set[Function], place: str) -> list[str]:
    return sorted({f"{place} lacks {min(choices)}" for choices in wanted if not choices & called})


def no_panic(crate: Crate) -> list[str]:
    functions = {function for function, _ in public_functions(crate) if function.trait != "Debug"} - MAY_PANIC
    called = calls("example", "no-panic", TILEPLAN_AREA="all", TILEPLAN_INT="u32")
    return missing([{function} for function in functions], called, "tests/bare_metal/no_panic/api")


def sizes(crate: Crate) -> list[str]:
    wanted = [{function} for function, _ in public_functions(crate) if function.name in SIZES]
    return missing(wanted, calls("test", "sizes"), "tests/sizes")


def digest(crate: Crate) -> list[str]:
    return missing(planner_entries(crate), calls("test", "no_alloc"), "tests/bare_metal/digest/areas")


def cost(crate: Crate) -> list[str]:
    called = calls("example", "cost-flash", TILEPLAN_PROBE="all")
    return missing(planner_entries(crate), called, "tests/bare_metal/measure/areas")
