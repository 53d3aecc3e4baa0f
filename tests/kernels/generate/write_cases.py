"""Writes models with TensorFlow Lite Micro's answers, in the form that tests/data/kernels/README.md gives.

It needs `pip install tflite-micro==0.dev20261023182759`.
"""

# mypy: disable-error-code="import-not-found"

import argparse
import math
import random
import struct
from collections.abc import Callable
from pathlib import Path

import numpy
from families import FAMILIES
from networks import unsupported
from sketch import Sketch, Tensor
from tflite_micro.python.tflite_micro import runtime
from twin import is_a, twin


def values(rng: random.Random, count: int, is_float: bool) -> bytes:
    """Every byte in a random order, or floats of which some are ties and some are out of range."""
    if is_float:
        reals = [rng.choice([rng.gauss(0, 1), rng.gauss(0, 30), rng.randint(-99, 99) / 8]) for _ in range(count)]
        return struct.pack(f"<{count}f", *reals)
    return bytes(rng.sample(range(256), 256)) if count == 256 else rng.randbytes(count)


def answers(name: str, model: bytes, rng: random.Random) -> list[bytes]:
    parsed = runtime.convert_bytearray_to_object(model)
    graph = parsed.subgraphs[0]
    shapes = [tensor.shape for tensor in graph.tensors if tensor.shape is not None]
    room = 2**20 + len(model) + sum(4 * math.prod(map(int, shape)) for shape in shapes)
    keep_all = runtime.InterpreterConfig.kPreserveAllTensors
    interpreter = runtime.Interpreter.from_bytes(twin(model), arena_size=room, intrepreter_config=keep_all)
    inputs = b""
    for position in range(len(graph.inputs)):
        details = interpreter.get_input_details(position)
        data = values(rng, math.prod(map(int, details["shape"])), details["dtype"] == numpy.float32)
        interpreter.set_input(numpy.frombuffer(data, details["dtype"]).reshape(details["shape"]), position)
        inputs += data
    interpreter.invoke()

    def tensor(index: int) -> bytes:
        return bytes(interpreter.GetTensor(index, 0)["tensor_data"].tobytes())

    interleaved: set[int] = set()
    for operator in graph.operators:
        stays = operator.inputs[0] in interleaved and not is_a(parsed, operator, "BATCH_TO_SPACE_ND")
        if stays or is_a(parsed, operator, "SPACE_TO_BATCH_ND"):
            interleaved.add(operator.outputs[0])
    written = [operator.outputs[0] for operator in graph.operators]
    inner = [b"" if index in graph.outputs or index in interleaved else tensor(index) for index in written]
    return [name.encode(), model, inputs, b"".join(map(tensor, graph.outputs)), *inner]


def generate(family: Callable[[Sketch], list[Tensor]], turn: int) -> list[bytes]:
    """A saturated or tiny tensor hides errors, so most models are the most varied of several."""
    name = f"{family.__name__} {turn}"
    sketches = [Sketch(random.Random(f"{name} {n}"), turn) for n in range(1 if turn % 5 == 4 else 12)]
    drawn = [answers(name, sketch.finish(family(sketch)), sketch.rng) for sketch in sketches]
    return max(drawn, key=lambda fields: math.prod(min(len(set(tensor)), 24) for tensor in fields[3:] if tensor))


def record(fields: list[bytes]) -> bytes:
    return struct.pack("<I", len(fields)) + b"".join(struct.pack("<I", len(field)) + field for field in fields)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the files go")
    parser.add_argument("models", type=Path, nargs="*", help="models to take instead of generated ones")
    parser.add_argument("--times", type=int, default=1, help="generate this many times the stored number")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for path in arguments.models:
        case = record(answers(path.stem, path.read_bytes(), random.Random(0)))
        (arguments.folder / f"{path.stem}.cases").write_bytes(case)
    if not arguments.models:
        for family, count in FAMILIES:
            cases = [record(generate(family, turn)) for turn in range(count * arguments.times)]
            (arguments.folder / f"{family.__name__}.cases").write_bytes(b"".join(cases))
        sketch = Sketch(random.Random(0), 0)
        (arguments.folder / "unsupported.tflite").write_bytes(sketch.finish(unsupported(sketch)))


if __name__ == "__main__":
    main()
