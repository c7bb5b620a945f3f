"""The benchmarks of `weir-fuzz run --target pass`."""

import re
import subprocess
from argparse import Namespace

from helpers.tools import iree, print_head, print_row, weir


def fuzz_pass(folder: str, name: str, seconds: int, *flags: str) -> str:
    command = [weir("weir-fuzz"), "run", folder, "--pass", name, "--tool", iree("iree-opt"), "--seed=1"]
    command += [f"--time={seconds}", "--reduce-time=0", *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.stdout + done.stderr


def read(pattern: str, report: str) -> list[float]:
    found = re.search(pattern, report)
    if not found:
        raise SystemExit(report)
    return [float(number) for number in found.groups()]


def passes(options: Namespace) -> None:
    """how many source programs the checker decides, for each Stream pass"""
    names = fuzz_pass("none", "?", 1).split("it has: ")[1].strip().split(", ")
    print_head("pass", "tested", "changed", "with a fault", "% decided")
    for name in options.passes or names:
        report = fuzz_pass(name, name, options.seconds, "--jobs=2")
        *counts, share = read(r"(\d+) programs were tested: (\d+) .*, (\d+) showed.* ([\d.]+)%", report)
        print_row(name, *map(round, counts), share)


def batches(options: Namespace) -> None:
    """programs a second for one pass, against a launch of the bare iree-opt for each"""
    print_head("pass", "programs a second", "/ a launch for each")
    for name in options.passes or ("iree-stream-elide-async-copies", "iree-stream-schedule-allocation"):
        rates = []
        for folder, flags in ((f"{name}-many", ()), (f"{name}-one", ("--batch=1",))):
            count, seconds = read(
                r"(\d+) programs in (\d+) s", fuzz_pass(folder, name, options.seconds, *flags)
            )
            rates.append(count / seconds)
        print_row(name, round(rates[0]), rates[0] / rates[1])


BENCHMARKS = [passes, batches]
