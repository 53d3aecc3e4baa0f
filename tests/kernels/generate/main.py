"""Writes models with TensorFlow Lite Micro's answers, in the form that tests/data/kernels/README.md gives.

It needs `pip install tflite-micro==0.dev20261023182759`.
"""

import argparse
import math
import random
import struct
from pathlib import Path

import numpy  # type: ignore[import-not-found]
from families import FAMILIES
from sketch import Sketch
from tflite_micro.python.tflite_micro import runtime  # type: ignore[import-not-found]


def values(rng: random.Random, count: int, is_float: bool) -> bytes:
    """Every byte in a random order, or floats of which some are ties and some are out of range."""
    if is_float:
        reals = [rng.choice([rng.gauss(0, 1), rng.gauss(0, 30), rng.randint(-99, 99) / 8]) for _ in range(count)]
        return struct.pack(f"<{count}f", *reals)
    return bytes(rng.sample(range(256), 256)) if count == 256 else rng.randbytes(count)


def record(name: str, model: bytes, rng: random.Random) -> bytes:
    graph = runtime.convert_bytearray_to_object(model).subgraphs[0]
    shapes = [tensor.shape for tensor in graph.tensors if tensor.shape is not None]
    room = 2**20 + len(model) + sum(4 * math.prod(map(int, shape)) for shape in shapes)
    keep_all = runtime.InterpreterConfig.kPreserveAllTensors
    interpreter = runtime.Interpreter.from_bytes(model, arena_size=room, intrepreter_config=keep_all)
    inputs = b""
    for position in range(len(graph.inputs)):
        details = interpreter.get_input_details(position)
        data = values(rng, math.prod(map(int, details["shape"])), details["dtype"] == numpy.float32)
        interpreter.set_input(numpy.frombuffer(data, details["dtype"]).reshape(details["shape"]), position)
        inputs += data
    interpreter.invoke()

    def tensor(index: int) -> bytes:
        return bytes(interpreter.GetTensor(index, 0)["tensor_data"].tobytes())

    written = [operator.outputs[0] for operator in graph.operators]
    inner = [b"" if index in graph.outputs else tensor(index) for index in written]
    fields = [name.encode(), model, inputs, b"".join(map(tensor, graph.outputs)), *inner]
    return struct.pack("<I", len(fields)) + b"".join(struct.pack("<I", len(field)) + field for field in fields)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the files go")
    parser.add_argument("models", type=Path, nargs="*", help="models to take instead of generated ones")
    parser.add_argument("--times", type=int, default=1, help="generate this many times the stored number")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for path in arguments.models:
        case = record(path.stem, path.read_bytes(), random.Random(0))
        (arguments.folder / f"{path.stem}.cases").write_bytes(case)
    for family, count in [] if arguments.models else FAMILIES:
        cases = []
        for turn in range(count * arguments.times):
            name = f"{family.__name__} {turn}"
            sketch = Sketch(random.Random(name), turn)
            cases.append(record(name, sketch.finish(family(sketch)), sketch.rng))
        (arguments.folder / f"{family.__name__}.cases").write_bytes(b"".join(cases))


if __name__ == "__main__":
    main()
