#!/usr/bin/env python3
"""Compiles real programs with IREE's scheduler and with ours, and compares their results on the CPU."""

import argparse
import os
import random
import re
import sys
import tempfile
from math import prod
from pathlib import Path

from compile_real import MODEL, import_model, list_sources
from helpers.tools import CPU_FLAGS, IREE, iree, run, weir

IMPORTED = """module @custom {
  util.func public @normalize(%x: tensor<?xf32>) -> tensor<?xf32> {
    %y = math.tanh %x : tensor<?xf32>
    util.return %y : tensor<?xf32>
  }
}"""


def make_inputs(source: str) -> list[str]:
    choices = random.Random(0)
    inputs = []
    for kind in re.findall(r"%\w+: ([\w<>?]+)", re.findall(r"@main\((.*?)\) ->", source, re.DOTALL)[0]):
        if kind == "index":
            inputs.append("6")
            continue
        shape = kind.removeprefix("tensor<").removesuffix(">").replace("?", "3")
        values = (f"{choices.uniform(-1, 1):.3f}" for _ in range(prod(map(int, shape.split("x")[:-1]))))
        inputs.append(f"{shape}={' '.join(values)}")
    return inputs


def compare(source: Path, flags: list[str], entry: str, inputs: list[str]) -> None:
    devices = sum(flag.startswith("--iree-hal-target-device") for flag in flags)
    running = [*["--device=local-task"] * devices, "--output_max_element_count=100000"]
    if b"@custom." in source.read_bytes():
        run(iree("iree-compile"), "-", *flags, *CPU_FLAGS, "-o", "custom.vmfb", text=IMPORTED)
        running.append("--module=custom.vmfb")
    running += ["--module=main.vmfb", f"--function={entry}", *(f"--input={value}" for value in inputs)]
    results = []
    for compiler in (iree("iree-compile"), weir("iree-compile-with-weir")):
        run(compiler, source, *flags, *CPU_FLAGS, "-o", "main.vmfb")
        results.append(run(iree("iree-run-module"), *running).stdout)
    if results[0] != results[1] or "result[0]" not in results[0]:
        sys.exit(f"{source.stem} differs.\nIREE:\n{results[0]}\nWeir:\n{results[1]}")
    print(f"{source.stem}: the same", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="store_true", help=f"also download and run {MODEL}")
    options = parser.parse_args()
    os.environ["PATH"] += f"{os.pathsep}{IREE / 'bin'}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for source, flags in list_sources():
            # IREE gets that one wrong, so its true results come from the reference evaluator.
            if source.stem == "decoder":
                run(weir("weir-fuzz"), "replay", source, "--tool", weir("iree-compile-with-weir"))
            else:
                compare(source, flags, "main", make_inputs(source.read_text()))
        if options.model:
            import_model(Path("minilm.mlir"))
            tokens = ["1x4xi64=101 7592 2088 102", "1x4xi64=1", "1x4xi64=0"]
            compare(Path("minilm.mlir"), ["--iree-hal-target-device=local"], "torch_jit", tokens)


if __name__ == "__main__":
    main()
