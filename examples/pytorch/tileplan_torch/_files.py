"""The profile and the plan, as the `tileplan` command reads and prints them."""

import csv
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    """One step of a profile. The fields are the columns of the CSV file."""

    layer: str
    output: int
    inner: int
    peak: int
    saves_input: int
    saves_output: int
    cost: int
    kept: int | None = None


class Plan(NamedTuple):
    """What `tileplan checkpoint --json` prints. `outputs` and `kept` are those columns of its profile, if known."""

    steps: int
    recomputed: list[tuple[int, int]]
    peak: int
    recompute: int
    outputs: list[int] | None = None
    kept: list[int] | None = None


def write_profile(rows: Iterable[Row], path: Path | str) -> None:
    """Writes the file that `tileplan checkpoint --profile` reads."""
    rows = list(rows)
    columns = len(Row._fields) - any(row.kept is None for row in rows)
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(row[:columns] for row in [Row._fields, *rows])


def read_plan(text: str | bytes) -> Plan:
    """Parses what `tileplan checkpoint --json` prints. Raises ValueError for anything else."""
    try:
        fields = json.loads(text)
        recomputed = [(start, end) for start, end in fields["recomputed"]]
        sizes = fields.get("outputs"), fields.get("kept")
        plan = Plan(fields["steps"], recomputed, fields["peak"], fields["recompute"], *sizes)
        numbers = [plan.steps, plan.peak, plan.recompute, *(bound for interval in recomputed for bound in interval)]
        for column in filter(None, sizes):
            numbers += column
            if len(column) != plan.steps:
                raise ValueError(f"it has {plan.steps} steps, but sizes for {len(column)}")
        for number in numbers:
            if type(number) is not int or number < 0:
                raise ValueError(f"{number!r} is not a whole number")
    except KeyError as error:
        raise ValueError(f"this is not a checkpoint plan: it has no field {error}") from None
    except (TypeError, ValueError) as error:
        raise ValueError(f"this is not a checkpoint plan: {error}") from None
    return plan
