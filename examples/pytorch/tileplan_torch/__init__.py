"""Trains a PyTorch model in less memory, with the same results to the bit. docs/pytorch.md is the manual.

    plan = tileplan_torch.apply(model, lambda: model(**batch), budget="2GiB")
"""

from ._apply import Applied, Measurement, apply
from ._command import make_plan
from ._files import Plan, Row, read_plan, write_profile
from ._steps import Loss, Steps, profile, run, steps_of

__all__ = [
    "Applied",
    "Loss",
    "Measurement",
    "Plan",
    "Row",
    "Steps",
    "apply",
    "make_plan",
    "profile",
    "read_plan",
    "run",
    "steps_of",
    "write_profile",
]
