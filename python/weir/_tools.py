"""Runs the tools."""

import importlib.metadata
import json
import os
import shlex
import subprocess
from collections.abc import Iterable

from ._results import JSON, CheckResult, VerifyResult, read_check, read_verify

Path = str | os.PathLike[str]
Flags = str | Iterable[Path]

_EXIT_CODES = {"proved": 0, "refuted": 1, "bounded": 3, "unknown": 3}


class WeirError(Exception):
    """There is no verdict, as for a missing file, a wrong flag or a compile that fails."""


def _find(tool: str) -> Path:
    """The wheel's own, also where its environment is not activated. Without a wheel, PATH has it."""
    for wheel in importlib.metadata.distributions(name="weir"):
        for file in wheel.files or []:
            if file.name == tool:
                return file.locate()
    return tool


def _run(tool: str, json_flag: str, flags: Flags, *files: Path) -> JSON:
    words = shlex.split(flags) if isinstance(flags, str) else flags
    # The tools would read `@name` as a file of further arguments.
    paths = (f"./{os.fspath(file)}" if os.fspath(file).startswith("@") else file for file in files)
    command = [_find(tool), json_flag, *words, "--", *paths]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
        )
    except OSError as error:
        raise WeirError(f"cannot run {tool}: {error.strerror}") from error
    failure = WeirError(done.stderr.strip() or f"{tool} gives no report, and exits with {done.returncode}")
    try:
        report: JSON = json.loads(done.stdout)
    except json.JSONDecodeError:
        raise failure from None
    # A report is also printed for the steps before a compile failed.
    if done.returncode != _EXIT_CODES[report["verdict"]]:
        raise failure
    return report


def check(path: Path, flags: Flags = ()) -> CheckResult:
    """Compiles a model, and checks each pass. `flags` are those of iree-compile and of weir-check."""
    return read_check(_run("weir-check", "--weir-json", flags, path))


def verify(before: Path, after: Path | None = None, flags: Flags = ()) -> VerifyResult:
    """Checks that `after`, or else Weir's schedule, does what `before` does. `flags` are weir-verify's."""
    files = [before] if after is None else [before, after]
    return read_verify(_run("weir-verify", "--json", flags, *files))
