"""The benchmark of weir-check, on our source programs and on models from export_models.py."""

import json
from argparse import Namespace
from collections import Counter

from compile_real import list_sources
from helpers.tools import CPU_FLAGS, iree, print_head, print_row, weir

from benchmarks.speed import measure

ONE_DEVICE = ["--iree-hal-target-device=local"]
TWO_DEVICES = [f"--iree-hal-target-device=device{number}=local[{number}]" for number in range(2)]
SETTINGS = ("llvm-cpu", "vmvx", "two-devices", "async-external")


def choose_flags(own: list[str], setting: str) -> list[str]:
    if setting == "vmvx":
        return [*own, "--iree-hal-local-target-device-backends=vmvx"]
    if setting == "two-devices" and ONE_DEVICE[0] in own:
        own = [*TWO_DEVICES, *(flag for flag in own if flag not in ONE_DEVICE)]
    if setting == "async-external":
        own = [*own, "--iree-execution-model=async-external"]
    return [*own, *CPU_FLAGS]


def check(options: Namespace) -> None:
    """weir-check on corpus/source, or on the files of --models, against a plain compile"""
    sources = [(path, ONE_DEVICE) for path in options.models] or list_sources()
    print_head("model", "setting", "proved", "other steps", "s", "/ the compile", "MiB", "the compile's")
    compiler = iree("iree-compile")
    for source, own in sources:
        for setting in options.settings:
            words = [source, *choose_flags(own, setting)]
            plain = measure(options.repeats, compiler, *words, "-o", "out.vmfb", allowed=(0, 1))
            command = weir("weir-check"), *words, "--weir-compiler", compiler, "--weir-json"
            cost = measure(options.repeats, *command, allowed=(0, 1, 2, 3))
            steps = [step for step in json.loads(cost.output)["steps"] if step["verdict"] != "unchecked"]
            others = Counter(f"{s['verdict']} {s['pass']}" for s in steps if s["verdict"] != "proved")
            print_row(
                f"{source.parent.name}/{source.stem}",
                setting,
                len(steps) - others.total(),
                ", ".join(f"{count} {name}" for name, count in others.items()),
                cost.seconds,
                "it fails" if "error:" in plain.report else cost.seconds / plain.seconds,
                round(cost.mebibytes),
                round(plain.mebibytes),
            )


BENCHMARKS = [check]
