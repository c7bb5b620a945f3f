#!/usr/bin/env python3
"""Runs generated programs that only move data in the simulator and on IREE's runtime, and compares results.

Exits 1 if the numbers differ and the simulator shows no fault that explains it.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from helpers.batches import generate_by_seed, run_each
from helpers.tools import iree, print_head, print_row, run, weir

SAME, EXPLAINED, DIFFERENT = "same numbers", "fault in the simulator", "different numbers"
UNDECIDED, REFUSED, FAILED = "simulator inconclusive", "refused by the compiler", "failed in the runtime"
MISFOLDED = "fault in the folds of IREE"
PROGRAMS_PER_MODULE = 25
# What IREE's pipeline still does to commands before the HAL takes them.
LOWERING = (
    "--pass-pipeline=builtin.module(util.func(iree-stream-pack-constants,iree-stream-layout-slices,"
    "convert-scf-to-cf))"
)
TARGET = "--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=vmvx"


def pick_inputs(seed: int) -> tuple[list[str], list[str]]:
    """The same arguments, as flags of weir-run and of iree-run-module."""
    choices = random.Random(seed)
    buffers = [choices.randbytes(size) for size in (32, 16)]
    scalars = [choices.randrange(5), choices.randrange(-(2**31), 2**31), *choices.choices((0, 1), k=2)]
    ours = [f"hex:{data.hex()}" for data in buffers] + [str(scalar) for scalar in scalars]
    theirs = [f"{len(data)}xi8={' '.join(map(str, memoryview(data).cast('b')))}" for data in buffers]
    theirs += [str(scalar) for scalar in scalars]
    return [f"--arg={value}" for value in ours], [f"--input={value}" for value in theirs]


def read_results(output: str) -> list[str]:
    """What iree-run-module printed, in the form of weir-run."""
    results = []
    for kind, text in re.findall(r"(\d+xi8|i32)=(.*)", output):
        if kind == "i32":
            results.append(text)
        else:
            data = bytes(int(number) % 256 for number in text.split())
            results.append(f"{len(data)} bytes: {data.hex()}")
    return results


def compile_modules(functions: dict[int, str], folder: Path) -> dict[int, Path]:
    """The module of each seed that compiles. Halves a module that does not, to find the others."""
    seeds = list(functions)
    path = folder / f"{seeds[0]}-{seeds[-1]}.vmfb"
    command = [iree("iree-compile"), "-", "--compile-from=stream", "--mlir-disable-threading", *TARGET]
    text = "\n".join(functions.values())
    if not subprocess.run([*command, f"-o={path}"], input=text, capture_output=True, text=True).returncode:
        return dict.fromkeys(seeds, path)
    modules: dict[int, Path] = {}
    if len(seeds) > 1:
        for half in (seeds[: len(seeds) // 2], seeds[len(seeds) // 2 :]):
            modules |= compile_modules({seed: functions[seed] for seed in half}, folder)
    return modules


def lower(programs: dict[int, str]) -> dict[int, str]:
    """Each program as a function of its own name, ready for the HAL."""
    named = {seed: text.replace("@main(", f"@seed{seed}(") for seed, text in programs.items()}
    outputs = run_each([iree("iree-opt"), "--mlir-print-local-scope", LOWERING], named)
    return {seed: text.strip().removeprefix("module {").removesuffix("}") for seed, text in outputs.items()}


def compare(seed: int, program: str, module: Path | None) -> tuple[str, str]:
    """The outcome, and what both sides said."""
    if not module:
        return REFUSED, ""
    our_inputs, their_inputs = pick_inputs(seed)
    our_call = [weir("weir-run"), "-", f"--seed={seed}", *our_inputs]
    ours = subprocess.run(our_call, input=program, capture_output=True, text=True)
    if ours.returncode not in (0, 1, 3):
        sys.exit(f"weir-run exits {ours.returncode} for seed {seed}:\n{ours.stderr[-2000:]}")
    their_call = [iree("iree-run-module"), "--device=local-sync", f"--module={module}"]
    their_call += [f"--function=seed{seed}", *their_inputs]
    theirs = subprocess.run(their_call, capture_output=True, text=True, timeout=60)
    results = read_results(theirs.stdout)
    account = f"weir-run {' '.join(our_call[2:])}\n{ours.stdout}{ours.stderr}\niree-run-module\n"
    account += "\n".join(results) + theirs.stderr
    if ours.returncode:
        return (EXPLAINED if ours.returncode == 1 else UNDECIDED), account
    if theirs.returncode:
        return FAILED, account
    if ours.stdout.splitlines() == results:
        return SAME, account
    # The compiler folds the commands first. It is to blame if the simulator gets its numbers from those.
    folded = run(iree("iree-opt"), "--canonicalize", "--mlir-print-op-generic", text=program).stdout
    again = subprocess.run(our_call, input=folded, capture_output=True, text=True)
    return (MISFOLDED if again.stdout.splitlines() == results else DIFFERENT), account


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="programs to generate")
    parser.add_argument("--seed", type=int, default=0, help="that of the first program")
    parser.add_argument("--ops", type=int, default=25, help="about how many steps a program has")
    parser.add_argument("--keep", type=Path, help="a folder for the programs without the same numbers")
    options = parser.parse_args()
    outcomes: Counter[str] = Counter()
    end = options.seed + options.count
    for first in range(options.seed, end, PROGRAMS_PER_MODULE):
        count = min(PROGRAMS_PER_MODULE, end - first)
        programs = generate_by_seed(first, count, "--profile=moves", f"--ops={options.ops}")
        with tempfile.TemporaryDirectory() as folder:
            functions = lower(programs)
            modules = compile_modules(functions, Path(folder)) if functions else {}
            for seed, program in programs.items():
                outcome, account = compare(seed, program, modules.get(seed))
                outcomes[outcome] += 1
                if options.keep and outcome != SAME:
                    options.keep.mkdir(parents=True, exist_ok=True)
                    comment = "".join(f"// {line}\n" for line in [outcome, *account.splitlines()])
                    (options.keep / f"{outcome.replace(' ', '-')}-{seed}.mlir").write_text(program + comment)

    print_head("outcome", "programs")
    for outcome in (SAME, EXPLAINED, MISFOLDED, DIFFERENT, UNDECIDED, REFUSED, FAILED):
        print_row(outcome, outcomes[outcome])
    sys.exit(1 if outcomes[DIFFERENT] else 0)


if __name__ == "__main__":
    main()
