"""Compares `apply` with Hugging Face's `gradient_checkpointing_enable()` on GPT-2 small, and prints a table.

Peaks are from the events of PyTorch's allocator in a real step that adds to existing gradients.
"""

import argparse
import time
from collections.abc import Callable
from itertools import accumulate

import torch
from torch import Tensor
from transformers import GPT2Config, GPT2LMHeadModel

import tileplan_torch


def peak_and_seconds(loss: Callable[[], Tensor]) -> tuple[int, float]:
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU], profile_memory=True) as profiler:
        start = time.process_time()
        loss().backward()
        seconds = time.process_time() - start
    events = sorted(profiler.profiler.kineto_results.events(), key=lambda event: event.start_ns())
    return max(accumulate(event.nbytes() for event in events if event.name() == "[memory]")), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=1024)
    parser.add_argument("--layers", type=int, default=12)
    parser.add_argument("--budgets", type=float, nargs="*", default=[1, 2], help="multiples of their peak")
    options = parser.parse_args()

    model = GPT2LMHeadModel(GPT2Config(n_layer=options.layers)).train()
    tokens = torch.randint(model.config.vocab_size, (1, options.tokens))
    for parameter in model.parameters():
        parameter.grad = torch.zeros_like(parameter)

    def loss() -> Tensor:
        return model(tokens, labels=tokens).loss

    def report(name: str) -> int:
        peak, seconds = peak_and_seconds(loss)
        print(f"{name:40} {peak / 1e6:8,.0f} MB {seconds:6.1f} s", flush=True)
        return peak

    report("no checkpoints")
    model.gradient_checkpointing_enable()
    theirs = report("gradient_checkpointing_enable()")
    model.gradient_checkpointing_disable()
    for budget in [*(int(theirs * multiple) for multiple in options.budgets), None]:
        plan = tileplan_torch.apply(model, loss, budget)
        report(f"{f'{budget / 1e6:,.0f} MB' if budget else 'least'}, recomputing {plan.recompute:.1%}")
        plan.undo()


if __name__ == "__main__":
    main()
