"""What `run` accepts and refuses, the files, and the command."""

import runpy
import subprocess
from pathlib import Path

import pytest
import torch
from torch import nn

import tileplan_torch
from tileplan_torch import Loss, make_plan, profile, read_plan, run, steps_of, write_profile

from .judge import unplanned
from .layers import Apply, by_hand, mlp, named

ROOT = Path(__file__).parents[2]


def network(width=32, hidden=128):
    return named(*(mlp(width, hidden) for _ in range(4)))


@pytest.fixture(scope="module", params=[None, "1GiB"])
def plan(request):
    return make_plan(profile(network(), torch.randn(64, 32)), request.param)


def test_larger_steps_are_refused(plan):
    with pytest.raises(ValueError, match="step 'layer.0' returns 8,320 bytes, but the plan is for 8,192"):
        run(network(), plan, torch.randn(65, 32))
    with pytest.raises(ValueError, match="step 'layer.0' returns"):
        run(network(width=64), plan, torch.randn(64, 64))
    with pytest.raises(ValueError, match="step 'layer.0' keeps 90,112 bytes, but the plan is for 73,728"):
        run(network(hidden=160), plan, torch.randn(64, 32))
    assert torch._C._len_torch_dispatch_stack() == 0
    assert torch._C._autograd._top_saved_tensors_default_hooks(True) is None


def test_a_smaller_batch_and_a_slice_of_a_data_set_run(plan):
    run(network(), plan, torch.randn(7, 32)).backward()
    steps, data = named(nn.Flatten(), mlp(32, 128)), torch.randn(4096, 4, 8)
    run(steps, make_plan(profile(steps, torch.randn(64, 4, 8))), data[64:128]).backward()


@pytest.mark.parametrize("mode", [torch.inference_mode, torch.no_grad])
def test_with_no_gradients_any_batch_runs(plan, mode):
    steps = network()
    rows = profile(steps, torch.ones(256, 32))
    with mode():
        batch = torch.ones(256, 32)
        assert torch.equal(run(steps, plan, batch), unplanned(steps, batch))
        assert profile(steps, batch) == rows


def test_stored_files_of_format_1(tmp_path):
    stored = read_plan((ROOT / "tests/data/stored/plan_v1.json").read_bytes())
    assert stored.recomputed and stored.outputs is None
    steps, batch = named(*(nn.Linear(8, 8) for _ in range(stored.steps - 1))), torch.randn(4, 8)
    assert torch.equal(run(steps, stored, batch), unplanned(steps, batch))
    write_profile([tileplan_torch.Row("a", 1, 2, 3, 0, 1, 4)], tmp_path / "old.csv")
    assert (tmp_path / "old.csv").read_text().endswith("saves_output,cost\na,1,2,3,0,1,4\n")


def test_the_way_through_files_with_a_module_used_twice(tmp_path):
    shared = mlp(8, 64)
    model = nn.Sequential(shared, nn.Tanh(), shared)
    images, labels = torch.randn(16, 8), torch.randint(8, (16,))
    steps = [*steps_of(model), ("loss", Loss(nn.functional.cross_entropy, labels))]
    write_profile(profile(steps, images), tmp_path / "mine.csv")
    printed = subprocess.check_output(["tileplan", "checkpoint", "--profile", tmp_path / "mine.csv", "--json"])
    assert torch.equal(run(steps, read_plan(printed), images), nn.functional.cross_entropy(model(images), labels))


class FailsBackward(torch.autograd.Function):
    @staticmethod
    def forward(ctx, batch):
        return batch.clone()

    @staticmethod
    def backward(ctx, gradient):
        raise NotImplementedError


@pytest.mark.parametrize(
    ("layer", "kind", "message"),
    [
        (nn.Linear(5, 5), RuntimeError, "step 'layer.1': mat1 and mat2"),
        (nn.LSTM(8, 8), ValueError, "step 'layer.1' returns a tuple"),
        (nn.ReLU(inplace=True), ValueError, "step 'layer.1' changes its input in place"),
        (nn.Bilinear(8, 8, 8), TypeError, "step 'layer.1': .*missing 1 required"),
    ],
)
def test_errors_name_their_step(layer, kind, message):
    steps, batch = named(nn.Linear(8, 8), layer, nn.Tanh()), torch.randn(4, 8)
    with pytest.raises(kind, match=message):
        profile(steps, batch)
    for plan in (by_hand(steps), by_hand(steps, (0, 3))):
        with pytest.raises(kind, match=message):
            run(steps, plan, batch)


def test_other_errors_name_their_step():
    steps, batch = named(nn.Linear(8, 8), Apply(FailsBackward.apply), nn.Tanh()), torch.randn(4, 8)
    with pytest.raises(NotImplementedError, match="step 'layer.1'"):
        profile(steps, batch)
    with pytest.raises(ValueError, match="step 'layer.0' is given a tuple"):
        profile(steps, (batch, batch))
    with pytest.raises(ValueError, match=r"\[1, 4\] from step 'layer.1'"):
        run(steps, by_hand(steps, (1, 4)), batch)
    with pytest.raises(ValueError, match="for 3 steps, but there are 4, from 'layer.0' to 'loss'"):
        run(steps, by_hand(steps[1:]), batch)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Expecting value"),
        ("[]", "list indices"),
        ('{"steps": 2, "recomputed": []}', "no field 'peak'"),
        ('{"steps": 2, "recomputed": [[0, 1.5]], "peak": 1, "recompute": 0}', "1.5 is not a whole number"),
        ('{"steps": 2, "recomputed": [], "peak": 1, "recompute": 0, "outputs": [4]}', "sizes for 1"),
    ],
)
def test_other_text_is_no_plan(text, cause):
    with pytest.raises(ValueError, match=f"not a checkpoint plan: .*{cause}"):
        read_plan(text)


def test_budgets():
    rows = profile(network(), torch.randn(64, 32))
    assert make_plan(rows, "0.25 MiB") == make_plan(rows, 262_144) == make_plan(rows, 262_144.0) != make_plan(rows)
    with pytest.raises(ValueError, match=str(make_plan(rows).peak)):
        make_plan(rows, "1kB")
    for budget in ("lots", -1, float("nan"), 0.5):
        with pytest.raises(ValueError, match="not a number of bytes"):
            make_plan(rows, budget)


def test_a_missing_command_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CARGO_HOME", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="cargo install"):
        tileplan_torch.apply(nn.Linear(1, 1), lambda: None)


def test_the_example():
    runpy.run_path(str(ROOT / "examples/pytorch/check.py"), run_name="__main__")
