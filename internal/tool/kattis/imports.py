"""Prints, as JSON, what a Python program imports from outside the standard library."""

import ast
import json
import os
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from typing import Dict, Iterator, List, Set

main = sys.argv[1]
roots = [os.path.dirname(main)] + [p for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p]
files: Dict[str, str] = {}
installed: Set[str] = set()
missing: Set[str] = set()


def imported(path: str, package: List[str]) -> Iterator[List[str]]:
    with open(path, "rb") as source:
        tree = ast.parse(source.read())
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            base = base + (node.module.split(".") if node.module else [])
            yield from (base + [alias.name] for alias in node.names)


def note_outside(name: str) -> None:
    spec = None if name in sys.modules else find_spec(name)
    if spec is None and name not in sys.modules:
        missing.add(name)
    elif spec and any(part in (spec.origin or "") for part in ("site-packages", "dist-packages")):
        installed.add(name)


def visit(path: str, package: List[str]) -> None:
    for parts in imported(path, package):
        search = roots
        for depth, part in enumerate(parts):
            spec = PathFinder.find_spec(part, search)
            # A plain folder gives way to a module of the same name anywhere.
            if depth == 0 and (spec is None or not spec.has_location):
                note_outside(part)
                if part not in missing:
                    break
            if spec is None:
                break
            missing.discard(part)
            search = list(spec.submodule_search_locations or [])
            if not spec.has_location:
                search = [os.path.join(root, *parts[: depth + 1]) for root in roots]
            origin = spec.origin or ""
            inner = parts[: depth + 1] if search else parts[:depth]
            name = "/".join(inner + [os.path.basename(origin)])
            if origin.endswith(".py") and name not in files and not os.path.samefile(origin, main):
                files[name] = origin
                visit(origin, inner)


sys.path = [p for p in sys.path[1:] if p not in roots]
visit(main, [])
json.dump({"files": files, "installed": sorted(installed), "missing": sorted(missing)}, sys.stdout)
