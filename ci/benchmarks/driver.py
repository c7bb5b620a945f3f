"""The benchmark of iree-compile-with-weir against a plain compile, on models from export_models.py."""

import csv
import os
import re
import sys
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from helpers.tools import CPU_FLAGS, IREE, iree, print_head, print_row, run, weir

from benchmarks.check import ONE_DEVICE
from benchmarks.speed import measure

STATISTICS = "--iree-scheduling-dump-statistics"


def make_call(source: Path) -> list[str]:
    """Inputs of ones, and 8 for each dynamic extent but the batch."""
    with source.open() as text:
        header = next(line for line in text if "func.func @" in line)
    name, arguments = re.findall(r"@(\w+)\((.*?)\) ->", header)[0]
    flags = [f"--function={name}"]
    for shape, element in re.findall(r"vtensor<\[(.*?)\],(\w+)>", arguments):
        extents = re.sub(r"^\?", "1", shape).replace("?", "8").split(",")
        flags.append(f"--input={'x'.join([*extents, element.removeprefix('s')])}=1")
    if (parameters := source.with_suffix(".irpa")).exists():
        flags.append(f"--parameters=model={parameters}")
    return flags


def read_statistics(file: str) -> dict[str, int]:
    rows = [row for row in csv.reader(Path(file).read_text().splitlines()) if row and row[0][0] != ";"]
    return dict(zip(rows[0], map(int, rows[1]), strict=True))


def time_run(flags: list[str]) -> float:
    report = run(IREE / "bin/iree-benchmark-module", *flags, "--time_unit=ms").stdout
    return float(re.findall(r"real_time +([\d.]+) ms", report)[0])


class Compiled(NamedTuple):
    compile_seconds: float
    run_milliseconds: float
    copies: int
    transient_bytes: int
    other_bytes: int
    results: str

    def describe_match(self, other: "Compiled") -> str:
        return "yes" if self.results == other.results and "result[0]" in self.results else "no"


def compile_and_run(compiler: str, source: Path, repeats: int, *more: str) -> Compiled:
    statistics = f"{STATISTICS}-format=csv", f"{STATISTICS}-file=statistics.csv"
    cost = measure(repeats, compiler, source, *ONE_DEVICE, *CPU_FLAGS, *statistics, *more, "-o", "out.vmfb")
    counts = read_statistics("statistics.csv")
    flags = ["--module=out.vmfb", "--device=local-task", *make_call(source)]
    done = run(
        IREE / "bin/iree-run-module", *flags, "--output_max_element_count=1000000", "--print_statistics"
    )
    peak = int(re.findall(r"DEVICE_LOCAL: +(\d+)B peak", done.stdout + done.stderr)[0])
    fastest = min(time_run(flags) for _ in range(repeats))
    return Compiled(cost.seconds, fastest, counts["Copies"], counts["Transient Size"], peak, done.stdout)


def driver(options: Namespace) -> None:
    """iree-compile-with-weir over iree-compile, on the files of --models"""
    os.environ["PATH"] += f"{os.pathsep}{IREE / 'bin'}"
    print_head(
        "model", "compile time", "run time", "copies", "transient bytes", "peak of others", "same numbers"
    )
    for source in options.models:
        ours = compile_and_run(weir("iree-compile-with-weir"), source, options.repeats)
        theirs = compile_and_run(iree("iree-compile"), source, options.repeats)
        print_row(
            f"{source.parent.name}/{source.stem}",
            ours.compile_seconds / theirs.compile_seconds,
            ours.run_milliseconds / theirs.run_milliseconds,
            f"{ours.copies} / {theirs.copies}",
            f"{ours.transient_bytes:,} / {theirs.transient_bytes:,}",
            f"{ours.other_bytes:,} / {theirs.other_bytes:,}",
            ours.describe_match(theirs),
        )


def cap(options: Namespace) -> None:
    """transient bytes under the least memory cap, on the files of --models, which need --static"""
    os.environ["PATH"] += f"{os.pathsep}{IREE / 'bin'}"
    print_head("model", "least cap", "transient size", "IREE's", "ratio", "run time / IREE's", "same numbers")
    tool = weir("iree-compile-with-weir")
    for source in options.models:
        error = run(tool, source, *ONE_DEVICE, *CPU_FLAGS, "--weir-memory-cap=0", allowed=(1,)).stderr
        if not (found := re.search(r"least cap that was reached is (\d+)", error)):
            sys.exit(error)
        ours = compile_and_run(tool, source, options.repeats, f"--weir-memory-cap={found[1]}")
        favor = "--iree-stream-partitioning-favor=min-peak-memory"
        theirs = compile_and_run(iree("iree-compile"), source, options.repeats, favor)
        print_row(
            source.stem,
            *(f"{size:,}" for size in (int(found[1]), ours.transient_bytes, theirs.transient_bytes)),
            f"{ours.transient_bytes / theirs.transient_bytes:.3f}",
            ours.run_milliseconds / theirs.run_milliseconds,
            ours.describe_match(theirs),
        )


BENCHMARKS = [driver, cap]
