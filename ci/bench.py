#!/usr/bin/env python3
"""Prints Markdown tables of speed and memory. Tools run in turn on the same files, so read the ratios.

parse   parsing and printing 100,000 ops: weir-opt against iree-opt
verify  checking a schedule against making it, at 10,000 and 100,000 ops
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from shapes import SHAPES, write_program
from tools import SCHEDULE, iree, weir


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def measure(repeats: int, *command: str | Path) -> Cost:
    """The best of some runs. GNU time gives the memory, since a child of ours would inherit our peak."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, check=True)
        costs.append(Cost(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024))
    return min(costs)


def bench_parse(shapes: list[str], repeats: int, source: Path, output: Path) -> None:
    print("| shape | weir-opt s | time / iree-opt | memory / iree-opt |\n| --- | --- | --- | --- |")
    for shape in shapes:
        source.write_text(write_program(shape, 100_000))
        ours = measure(repeats, weir("weir-opt"), source, "-o", output)
        theirs = measure(repeats, iree("iree-opt"), source, "-o", output)
        ratios = f"{ours.seconds / theirs.seconds:.2f} | {ours.mebibytes / theirs.mebibytes:.2f}"
        print(f"| {shape} | {ours.seconds:.2f} | {ratios} |", flush=True)


def bench_verify(shapes: list[str], repeats: int, source: Path, output: Path) -> None:
    print("| shape | check / schedule at 10,000 | at 100,000 | growth | s at 100,000 | MiB |")
    print("| --- " * 6 + "|")
    for shape in shapes:
        checks, ratios = [], []
        for ops in (10_000, 100_000):
            source.write_text(write_program(shape, ops))
            making = measure(repeats, weir("weir-opt"), source, SCHEDULE, "-o", output)
            checks.append(measure(repeats, weir("weir-verify"), source, output, "--expect-scheduled"))
            ratios.append(f"{checks[-1].seconds / making.seconds:.1f}")
        small, large = checks
        costs = f"{large.seconds / small.seconds:.1f} | {large.seconds:.1f} | {large.mebibytes:.0f}"
        print(f"| {shape} | {' | '.join(ratios)} | {costs} |", flush=True)


def main() -> None:
    benchmarks = {"parse": bench_parse, "verify": bench_verify}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "in.mlir"), Path(folder, "out.mlir")
        benchmarks[options.benchmark](options.shapes, options.repeats, *files)


if __name__ == "__main__":
    main()
