"""Takes a small network through profile, plan and run, and compares the plans with PyTorch.

It fails unless every plan leaves the gradients unchanged and peaks within 2% of its prediction.
"""

# The types of torch are unknown where it is not installed.
# mypy: disable-error-code="import-not-found", allow-subclassing-any

import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from torch import Tensor, nn

from tileplan_torch import Loss, Plan, Steps, Tracker, profile, read_plan, run, write_profile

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
    command = ["cargo", "run", "--quiet", "--features", "cli", "--", "checkpoint", "--json", *flags]
    output = subprocess.check_output([*command, "--profile", str(path)], cwd=Path(__file__).parent)
    return read_plan(output)


def train(steps: Steps, chosen: Plan, images: Tensor) -> tuple[int, list[Tensor]]:
    """The measured peak and the gradients of one training step."""
    modules = nn.ModuleList(module for _, module in steps)
    modules.zero_grad()
    torch.manual_seed(1)
    with Tracker() as tracker:
        run(steps, chosen, images).backward()
    gradients: list[Tensor] = []
    for name, parameter in modules.named_parameters():
        if parameter.grad is None:
            sys.exit(f"{name} got no gradient")
        gradients.append(parameter.grad)
    return tracker.peak(without=gradients), gradients


def refuses_in_place(images: Tensor) -> bool:
    try:
        profile([("stem", nn.Conv2d(3, 4, 1)), ("relu", nn.ReLU(inplace=True))], images)
    except ValueError as error:
        print(f"Refused, as it should be: {error}")
        return "'relu' changes its input in place" in str(error)
    return False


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
    print("checkpoints  recompute   predicted    measured   error  gradients")
    passed = True
    for chosen in plans:
        measured, gradients = train(steps, chosen, images)
        error = measured / chosen.peak - 1
        same = all(torch.equal(*pair) for pair in zip(gradients, expected, strict=True))
        share = chosen.recompute / sum(row.cost for row in rows)
        print(
            f"{len(chosen.recomputed):11} {share:10.1%} {chosen.peak:11,} {measured:11,} "
            f"{error:+7.2%}  {'unchanged' if same else 'CHANGED'}"
        )
        passed &= same and abs(error) <= TOLERANCE
    if not (refuses_in_place(images) and passed):
        sys.exit("The check failed.")


if __name__ == "__main__":
    main()
