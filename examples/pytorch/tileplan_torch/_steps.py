"""A network as a list of named modules. Each takes one tensor and returns one, and the last returns the loss."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from ._errors import naming
from ._files import Plan, Row
from ._recorder import Mark, Recorder, is_training, marks_of
from ._rows import rows_of
from ._tensors import changes_of, is_plain
from ._trace import Trace, Tracer
from ._trial import Trial

Steps = Sequence[tuple[str, nn.Module]]

# Steps may keep this share of the peak more than was planned, since sizes can depend on the data.
TOLERANCE = 0.02


class Loss(nn.Module):
    """A last step that compares its input with `target`. Set `target` for each batch."""

    def __init__(self, function: Callable[[Tensor, Tensor], Tensor], target: Tensor) -> None:
        super().__init__()
        self.function = function
        self.target = target

    def forward(self, prediction: Tensor) -> Tensor:
        return self.function(prediction, self.target)


def steps_of(sequential: nn.Sequential) -> list[tuple[str, nn.Module]]:
    """Its modules in order. Unlike `named_children`, this lists a module each time that it is used."""
    return list(sequential._modules.items())


def profile(steps: Steps, batch: Tensor) -> list[Row]:
    """Measures a training step without holding its activations, and leaves the network as it was.

    Raises ValueError for a step that changes its input in place or does not return one tensor.
    """
    if not steps:
        raise ValueError("there are no steps to profile")
    _check_batch(steps, batch)
    with torch.inference_mode(False):
        batch = batch.clone() if batch.is_inference() else batch.detach().requires_grad_(batch.requires_grad)
    trace = Trace(Trial(list(steps)))
    outputs: list[tuple[int, int]] = []

    def forward() -> Tensor:
        tensor = batch
        with Tracer(trace, batch) as tracer:
            for name, module in steps:
                tracer.begin(name, Mark.CONTINUE)
                tensor = _call(name, module, tensor)
                outputs.append((tensor.numel(), _output_bytes(tensor, batch)))
        tracer.casts.hand_to(tensor)
        return tensor

    trace.run(forward)
    rows = rows_of(trace, range(len(steps)), stores_survivors=True)
    for number, (elements, size) in enumerate(outputs):
        row = rows[number]._replace(cost=trace.steps[number].multiply_accumulates + elements)
        # An output that is held whatever the plan is in the peaks already, and stays 0.
        rows[number] = row._replace(output=max(row.output, size)) if row.output or number == len(rows) - 1 else row
    return rows


def run(steps: Steps, plan: Plan, batch: Tensor) -> Tensor:
    """Runs the forward pass so that the plan's intervals are recomputed, and returns the loss.

    Raises ValueError for a plan of another network or a smaller batch, and for a step that `profile` refuses.
    """
    _check_plan(steps, plan)
    _check_batch(steps, batch)
    tensor = batch
    if not is_training():
        for name, module in steps:
            tensor = _call(name, module, tensor)
        return tensor

    with Recorder(batch, int(plan.peak * TOLERANCE)) as recorder:
        for number, mark in enumerate(marks_of(plan.recomputed, plan.steps)):
            name, module = steps[number]
            recorder.begin(name, mark, plan.kept[number] if plan.kept else None, store_all_but=tensor)
            tensor = _call(name, module, tensor)
            if plan.outputs and 0 < plan.outputs[number] < (size := _output_bytes(tensor, batch)):
                raise ValueError(
                    f"step {name!r} returns {size:,} bytes, but the plan is for {plan.outputs[number]:,}: "
                    "plan again with the largest batch, and the network as it trains"
                )
        recorder.end()
    recorder.casts.hand_to(tensor)
    return tensor


def _check_plan(steps: Steps, plan: Plan) -> None:
    if plan.steps != len(steps):
        ends = f", from {steps[0][0]!r} to {steps[-1][0]!r}" if steps else ""
        raise ValueError(f"the plan is for {plan.steps} steps, but there are {len(steps)}{ends}")
    position = 0
    for start, end in plan.recomputed:
        if not position <= start < end < len(steps):
            first = f" from step {steps[start][0]!r}" if 0 <= start < len(steps) else ""
            raise ValueError(f"the interval [{start}, {end}]{first} is empty, out of order or not before the last step")
        position = end


def _check_batch(steps: Steps, batch: Tensor) -> None:
    if steps and not isinstance(batch, Tensor):
        raise ValueError(f"step {steps[0][0]!r} is given a {type(batch).__name__}, not one tensor")


def _output_bytes(output: Tensor, batch: Tensor) -> int:
    """The batch may be a slice of a whole data set, whose storage does not count."""
    if not is_plain(output) or (is_plain(batch) and output.untyped_storage() is batch.untyped_storage()):
        return 0
    return int(output.untyped_storage().nbytes())


def _call(name: str, module: nn.Module, batch: Tensor) -> Tensor:
    changes = changes_of(batch)
    with naming(name):
        output = module(batch)
    if changes_of(batch) != changes:
        raise ValueError(
            f"step {name!r} changes its input in place: join it to the step before, or give it inplace=False"
        )
    if not isinstance(output, Tensor):
        raise ValueError(f"step {name!r} returns a {type(output).__name__}, not one tensor")  # noqa: TRY004
    return output
