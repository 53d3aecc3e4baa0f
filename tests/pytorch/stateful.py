"""Layers that read or change state, or do what an operator's record could miss."""

import ctypes
import random

import numpy
import torch
from torch import nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from .layers import Apply

ROWS, WIDTH = 8, 16


class Noise(nn.Module):
    def __init__(self):
        super().__init__()
        self.generator = torch.Generator().manual_seed(5)
        self.python, self.numpy = random.Random(5), numpy.random.default_rng(5)

    def forward(self, batch):
        scale = random.random() + numpy.random.rand() + self.python.random() + self.numpy.random()
        return batch * torch.rand(batch.shape, generator=self.generator) * scale


class Counter(nn.Module):
    def __init__(self):
        super().__init__()
        self.calls, self.history = 0, []
        self.register_buffer("in_place", torch.zeros(WIDTH))
        self.register_buffer("replaced", torch.zeros(WIDTH))

    def forward(self, batch):
        self.calls += 1
        self.history.append(batch.detach().mean())
        batch = batch + self.in_place + self.replaced + sum(self.history)
        self.in_place += batch.detach().mean(0)
        self.replaced = self.replaced / 2 + batch.detach().std(0)
        return batch / self.calls


class Codebook(nn.Module):
    """Changes a parameter behind autograd's back, after it has read it."""

    def __init__(self):
        super().__init__()
        self.codes = nn.Parameter(torch.randn(WIDTH))

    def forward(self, batch):
        batch = (batch + self.codes).sin()
        self.codes.data.mul_(0.9)
        return batch


class Kernel(torch.autograd.Function):
    """Writes through an address, as a Triton or CUDA kernel does."""

    @staticmethod
    def forward(ctx, batch):
        output = torch.zeros_like(batch)
        ctypes.memmove(output.data_ptr(), batch.data_ptr(), batch.nbytes)
        return output

    @staticmethod
    def backward(ctx, gradient):
        return gradient


def through_numpy(batch):
    shift = torch.zeros(WIDTH)
    array = shift.numpy()
    array[:4] = 1
    batch = (batch + shift).sin()
    array[4:] = 2
    return batch + shift


def in_place_on_views(batch):
    batch = batch * 2
    batch[:, ::2] += batch[:, 1::2].clone().cos().t_().t()
    return batch.relu_() + torch.add(batch.detach(), 1, out=torch.empty(0))


def with_penalty(batch):
    (slope,) = torch.autograd.grad(batch.sin().tanh().sum(), batch, create_graph=True)
    return batch + slope


def in_double(batch):
    torch.set_default_dtype(torch.float64)
    shift = torch.rand(WIDTH)
    torch.set_default_dtype(torch.float32)
    return (batch + shift).sin().float()


def hooked():
    layer, calls = nn.Linear(WIDTH, WIDTH), []
    layer.register_forward_pre_hook(lambda _, args: calls.append(1))
    layer.register_forward_hook(lambda _, args, output: output * len(calls))
    return layer


def clamped():
    layer = nn.Linear(WIDTH, WIDTH)
    layer.register_forward_hook(lambda *_: setattr(layer.weight, "data", layer.weight.data * 0.9))
    return layer


def observed():
    return torch.ao.quantization.FakeQuantize(
        torch.ao.quantization.MovingAveragePerChannelMinMaxObserver, ch_axis=1, quant_min=0, quant_max=255
    )


def looked_up():
    table = nn.Embedding(4, WIDTH, max_norm=1, sparse=True)
    layer = Apply(lambda batch: batch + table(torch.arange(ROWS) % 4))
    layer.table = table
    return layer


def recurrent(kind):
    inner = kind(WIDTH, WIDTH, num_layers=2, dropout=0.2)
    layer = Apply(lambda batch: inner(batch.view(4, 2, WIDTH))[0].flatten(0, 1))
    layer.inner = inner
    return layer


LAYERS = {
    "batch norm": lambda: nn.BatchNorm1d(WIDTH),
    "cumulative batch norm": lambda: nn.BatchNorm1d(WIDTH, momentum=None),
    "instance norm": lambda: nn.InstanceNorm1d(ROWS, track_running_stats=True),
    "spectral norm": lambda: nn.utils.parametrizations.spectral_norm(nn.Linear(WIDTH, WIDTH)),
    "spectral norm as a hook": lambda: nn.utils.spectral_norm(nn.Linear(WIDTH, WIDTH)),
    "dropout": lambda: nn.Sequential(nn.Dropout(), nn.RReLU(), nn.AlphaDropout()),
    "in place out of training": lambda: Apply(lambda batch: functional.rrelu(batch * 2, inplace=True)),
    "generators": Noise,
    "attributes and buffers": Counter,
    "parameter's data": Codebook,
    "convolution": lambda: nn.Conv1d(ROWS, ROWS, 3, padding=1),
    "weight's data": clamped,
    "hooks": hooked,
    "quantisation observer": observed,
    "renormalised sparse embedding": looked_up,
    "lazy": lambda: nn.LazyLinear(WIDTH),
    "LSTM": lambda: recurrent(nn.LSTM),
    "GRU": lambda: recurrent(nn.GRU),
    "kernel": lambda: Apply(lambda batch: Kernel.apply(batch.sin())),
    "numpy": lambda: Apply(through_numpy),
    "in place on views": lambda: Apply(in_place_on_views),
    "complex": lambda: Apply(lambda batch: (torch.fft.fft(batch).conj() * torch.fft.fft(batch.sin())).real),
    "sparse": lambda: Apply(lambda batch: torch.sparse.mm(torch.eye(ROWS).to_sparse(), batch.sin())),
    "gradient penalty": lambda: Apply(with_penalty),
    "default dtype": lambda: Apply(in_double),
    "own checkpoint": lambda: Apply(lambda batch: checkpoint(functional.dropout, batch.sin(), use_reentrant=False)),
}
