"""Plans a profile with the `tileplan` command."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from ._files import Plan, Row, read_plan, write_profile


def find_command() -> str:
    cargo = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"), "bin")
    if command := shutil.which("tileplan") or shutil.which("tileplan", path=cargo):
        return command
    raise FileNotFoundError(
        f"the tileplan command is not on the PATH or in {cargo}: "
        "install it with `cargo install --path . --features cli` in a checkout of tileplan"
    )


def bytes_in(budget: float | str) -> int:
    text = budget.strip() if isinstance(budget, str) else f"{budget:.0f}" if budget >= 1 else ""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([kmgt])(i?))?b?", text.lower())
    if match is None:
        raise ValueError(f"the budget {budget!r} is not a number of bytes, such as 500_000_000, '500MB' or '2GiB'")
    number, prefix, binary = match.groups()
    return int(Decimal(number) * (1024 if binary else 1000) ** " kmgt".index(prefix or " "))


def make_plan(rows: Iterable[Row], budget: float | str | None = None) -> Plan:
    """The plan of least recompute within `budget`, or else at the least peak.

    Raises ValueError, with the least peak, if nothing fits, and FileNotFoundError if the command is not installed.
    """
    flags = [] if budget is None else ["--budget", str(bytes_in(budget))]
    with tempfile.TemporaryDirectory() as folder:
        write_profile(rows, path := Path(folder, "profile.csv"))
        command = [find_command(), "checkpoint", "--profile", str(path), "--json", *flags]
        finished = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if finished.returncode:
        raise ValueError(finished.stderr.strip().removeprefix("error: "))
    return read_plan(finished.stdout)
