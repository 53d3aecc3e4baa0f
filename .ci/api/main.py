"""Fails if a released line of the public API is gone or has changed, or if a check leaves a part of it out."""

import argparse
import functools
import sys
from collections.abc import Callable

import listing
import omissions
import traits
from rustdoc import Crate

FEATURES = ["", "alloc", "defmt", "std", "kernels", "tflite"]

crate_with = functools.cache(Crate)


def current_listing() -> list[str]:
    return listing.listing({feature: crate_with(feature) for feature in FEATURES})


def listing_faults() -> list[str]:
    current = current_listing()
    unrecorded = sorted(set(listing.unreleased(current)) ^ set(listing.read(listing.UNRELEASED)))
    stale = [f"{listing.UNRELEASED} differs in {len(unrecorded)} lines: run `.ci/api/check --write`"]
    return [*listing.breaks(current), *(stale if unrecorded else [])]


GATES: dict[str, Callable[[], list[str]]] = {
    "listing": listing_faults,
    "traits": lambda: traits.faults(crate_with("defmt,kernels")),
    "no_panic": lambda: omissions.no_panic(crate_with("kernels")),
    "sizes": lambda: omissions.sizes(crate_with("kernels")),
    "digest": lambda: omissions.digest(crate_with("kernels")),
    "cost": lambda: omissions.cost(crate_with("kernels")),
}


def report(faults: list[str]) -> None:
    if faults:
        sys.exit("\n".join(f"error: {fault}" for fault in faults))


def main() -> None:
    parser = argparse.ArgumentParser(prog=".ci/api/check", description=__doc__)
    action = parser.add_mutually_exclusive_group()
    action.add_argument("gate", nargs="?", choices=GATES, help="run only this gate")
    action.add_argument("--write", action="store_true", help=f"record what is new in {listing.UNRELEASED}")
    action.add_argument("--release", action="store_true", help=f"move what is new to {listing.RELEASED}")
    arguments = parser.parse_args()

    if arguments.write or arguments.release:
        current = current_listing()
        report(list(listing.breaks(current)))
        if arguments.release:
            listing.write(listing.RELEASED, current)
        listing.write(listing.UNRELEASED, listing.unreleased(current))
    else:
        gates = [arguments.gate] if arguments.gate else list(GATES)
        report([fault for gate in gates for fault in GATES[gate]()])
        print(f"the API passes: {', '.join(gates)}")


if __name__ == "__main__":
    main()
