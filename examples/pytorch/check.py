"""Takes a small network through profile, plan and run, and compares the plans with PyTorch.

It fails unless every plan leaves gradients and buffers unchanged, and peaks within 2% of its prediction.
"""

import copy
import shutil
import subprocess
import sys
import tempfile
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor, nn

from tileplan_torch import Loss, Plan, Steps, profile, read_plan, run, write_profile

TOLERANCE = 0.02
WIDTH = 64


class Residual(nn.Module):
    def __init__(self, *body: nn.Module) -> None:
        super().__init__()
        self.body = nn.Sequential(*body)

    def forward(self, batch: Tensor) -> Tensor:
        return batch + self.body(batch)


class Patches(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.embed = nn.Conv2d(channels, WIDTH, 4, stride=4)

    def forward(self, images: Tensor) -> Tensor:
        return self.embed(images).flatten(2).transpose(1, 2).contiguous()


def convolution(inputs: int, outputs: int, groups: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1, groups=groups, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def network(labels: Tensor) -> Steps:
    """A vision transformer with dropout, on a stem of convolutions with batch normalisation."""
    steps: list[tuple[str, nn.Module]] = [("stem", convolution(3, 16))]
    for block in range(3):
        steps.append((f"conv.{block}", Residual(convolution(16, 32, 4), convolution(32, 16, 4))))
    steps += [("tanh", nn.Tanh()), ("dropout", nn.Dropout(0.1)), ("patches", Patches(16))]
    for block in range(6):
        layer = nn.TransformerEncoderLayer(WIDTH, 4, 4 * WIDTH, batch_first=True, norm_first=True)
        steps.append((f"encoder.{block}", layer))
    head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Flatten(), nn.Linear(64 * WIDTH, 10))
    return [*steps, ("head", head), ("loss", Loss(nn.functional.cross_entropy, labels))]


def plan(path: Path, *flags: str) -> Plan:
    installed = shutil.which("tileplan")
    command = [installed] if installed else ["cargo", "run", "--quiet", "--features", "cli", "--"]
    command += ["checkpoint", "--json", "--profile", str(path), *flags]
    return read_plan(subprocess.check_output(command, cwd=Path(__file__).parent))


def train(steps: Steps, chosen: Plan, images: Tensor) -> tuple[int, list[Tensor]]:
    """The allocator's peak in a step that adds to existing gradients, and the gradients and buffers after it."""
    steps = copy.deepcopy(steps)
    modules = nn.ModuleList(module for _, module in steps)
    for parameter in modules.parameters():
        parameter.grad = torch.zeros_like(parameter)
    torch.manual_seed(1)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU], profile_memory=True) as profiler:
        run(steps, chosen, images).backward()
    events = sorted(profiler.profiler.kineto_results.events(), key=lambda event: event.start_ns())
    peak = max(accumulate(event.nbytes() for event in events if event.name() == "[memory]"))
    return peak, [*(parameter.grad for parameter in modules.parameters()), *modules.buffers()]


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    images, steps = torch.randn(8, 3, 32, 32), network(torch.randint(10, (8,)))
    rows = profile(steps, images)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "profile.csv")
        write_profile(rows, path)
        least, stored = plan(path), plan(path, "--budget", "1TiB")
        budgets = (least.peak + (stored.peak - least.peak) * part // 4 for part in (3, 2, 1))
        plans = [stored, *(plan(path, "--budget", str(budget)) for budget in budgets), least]

    _, expected = train(steps, stored._replace(recomputed=[]), images)
    print(f"PyTorch {torch.__version__}, {len(steps)} steps")
    print("checkpoints  recompute   predicted    measured   error  state")
    passed = True
    for chosen in plans:
        measured, state = train(steps, chosen, images)
        error = measured / chosen.peak - 1
        same = all(torch.equal(*pair) for pair in zip(state, expected, strict=True))
        share = chosen.recompute / sum(row.cost for row in rows)
        print(
            f"{len(chosen.recomputed):11} {share:10.1%} {chosen.peak:11,} {measured:11,} "
            f"{error:+7.2%}  {'unchanged' if same else 'CHANGED'}"
        )
        passed &= same and abs(error) <= TOLERANCE
    if not passed:
        sys.exit("The check failed.")


if __name__ == "__main__":
    main()
