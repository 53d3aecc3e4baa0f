"""Puts a step's name on the errors that it raises."""

from collections.abc import Iterator
from contextlib import contextmanager


def name_step(error: Exception, step: str) -> None:
    """Changes the message and keeps the type, which a caller may catch."""
    match error.args:
        case (str(message), *_) if message.startswith("step "):
            pass
        case (str(message), *rest):
            error.args = (f"step {step!r}: {message}", *rest)
        case ():
            error.args = (f"step {step!r} failed",)
        case _:
            error.__dict__.setdefault("__notes__", []).append(f"in step {step!r}")


@contextmanager
def naming(step: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        name_step(error, step)
        raise
