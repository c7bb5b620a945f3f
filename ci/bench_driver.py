"""The benchmark of iree-compile-with-weir against a plain compile, on models from export_models.py."""

import csv
import os
import re
from argparse import Namespace
from pathlib import Path

from bench_check import ONE_DEVICE
from bench_speed import measure
from tools import CPU_FLAGS, IREE, iree, print_head, print_row, run, weir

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


def driver(options: Namespace) -> None:
    """iree-compile-with-weir over iree-compile, on the files of --models"""
    os.environ["PATH"] += f"{os.pathsep}{IREE / 'bin'}"
    print_head(
        "model", "compile time", "run time", "copies", "transient bytes", "peak of others", "same numbers"
    )
    for source in options.models:
        compiles, runs, counts, peaks, results = [], [], [], [], []
        for compiler in (weir("iree-compile-with-weir"), iree("iree-compile")):
            command = compiler, source, *ONE_DEVICE, *CPU_FLAGS, "-o", f"{len(compiles)}.vmfb"
            flags = [f"--module={len(compiles)}.vmfb", "--device=local-task", *make_call(source)]
            statistics = f"{STATISTICS}-format=csv", f"{STATISTICS}-file=statistics.csv"
            compiles.append(measure(options.repeats, *command, *statistics).seconds)
            counts.append(read_statistics("statistics.csv"))
            runner = IREE / "bin/iree-run-module", *flags, "--output_max_element_count=1000000"
            done = run(*runner, "--print_statistics")
            results.append(done.stdout)
            peaks.append(int(re.findall(r"DEVICE_LOCAL: +(\d+)B peak", done.stdout + done.stderr)[0]))
            runs.append(min(time_run(flags) for _ in range(options.repeats)))
        print_row(
            f"{source.parent.name}/{source.stem}",
            compiles[0] / compiles[1],
            runs[0] / runs[1],
            *(" / ".join(f"{one[name]:,}" for one in counts) for name in ("Copies", "Transient Size")),
            "{:,} / {:,}".format(*peaks),
            "yes" if results[0] == results[1] and "result[0]" in results[0] else "no",
        )


BENCHMARKS = [driver]
