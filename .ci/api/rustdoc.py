"""The library as rustdoc's JSON describes it."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SCRATCH = Path(os.environ.get("CARGO_TARGET_DIR", "target")).resolve() / "api"


def run(*command: str | Path, **environment: str) -> str:
    result = subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        sys.exit(f"error: `{' '.join(map(str, command))}` exited with {result.returncode}")
    return result.stdout


class Crate:
    def __init__(self, features: str) -> None:
        run(
            "cargo", "rustdoc", "--quiet", "--locked", "--lib", f"--features={features}", f"--target-dir={SCRATCH}",
            "--", "-Zunstable-options", "--output-format=json", "--cap-lints=allow",
            RUSTC_BOOTSTRAP="1", PATH=os.environ["JSON_CARGO_PATH"],
        )  # fmt: skip
        output = SCRATCH / "doc/tileplan.json"
        self.json: Json = json.loads(output.read_bytes())
        # Every set of features writes this file, so cargo must never take it for up to date.
        output.unlink()
        self.public_paths = dict(self.exports(self.json["root"], "tileplan"))

    def item(self, number: int) -> Json:
        item: Json = self.json["index"][str(number)]
        return item

    def exports(self, module: int, path: str) -> Iterator[tuple[int, str]]:
        """What a user can name. The JSON also has private items that public signatures mention."""
        for item in map(self.item, self.item(module)["inner"]["module"]["items"]):
            use = item["inner"].get("use", {"id": item["id"], "name": item["name"], "is_glob": False})
            if str(use["id"]) not in self.json["index"]:
                continue
            inner_path = path if use["is_glob"] else f"{path}::{use['name']}"
            if "module" in self.item(use["id"])["inner"]:
                yield from self.exports(use["id"], inner_path)
            else:
                yield use["id"], inner_path

    def public(self, kind: str) -> Iterator[tuple[Json, Json]]:
        return ((item, inner) for item, inner in self.items(kind) if item["id"] in self.public_paths)

    def items(self, kind: str) -> Iterator[tuple[Json, Json]]:
        """The library's own items of a kind, each with the part that is special to the kind."""
        for item in self.json["index"].values():
            if item["crate_id"] == 0 and kind in item["inner"]:
                yield item, item["inner"][kind]

    def functions(self, container: Json) -> list[Json]:
        """Those of a trait or an `impl`."""
        return [item for item in map(self.item, container["items"]) if "function" in item["inner"]]

    def path(self, number: int) -> str:
        """Where an item is defined, which is also how symbols name it."""
        return "::".join(self.json["paths"][str(number)]["path"])

    def trait_name(self, impl: Json) -> str:
        return self.path(impl["trait"]["id"]).rpartition("::")[2] if impl["trait"] else ""
