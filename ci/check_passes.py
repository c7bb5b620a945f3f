#!/usr/bin/env python3
"""Runs IREE's Stream passes on generated programs, and prints the checker's verdicts on each pass.

Exits 0 whatever the verdicts are, since IREE's passes do have faults.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from helpers.batches import generate_by_seed, run_each
from helpers.tools import CONCURRENCY, EXECUTION, iree, print_head, print_row, weir

VERDICTS = ("proved", "bounded", "unknown", "refuted", "faulty-input", "unreadable")


def each_function(*passes: str) -> str:
    inner = ",".join(passes)
    return f"util.func({inner}),util.initializer({inner})"


CLEAN = each_function("canonicalize", "cse")


@dataclass(frozen=True)
class Step:
    """A pass that is checked, or passes that only prepare for the next one."""

    pipeline: str
    name: str = ""
    ties: tuple[str, str] = ("reference", "reference")
    is_ours: bool = False


def checked(name: str, on_module: bool = False, ties: tuple[str, str] = Step.ties) -> Step:
    full_name = f"iree-stream-{name}"
    return Step(full_name if on_module else each_function(full_name), name, ties)


# In the order of IREE's pipeline. Its own scheduler is left out, since its races would excuse later faults.
ASYNC_STEPS = (
    Step(CLEAN),
    checked("encode-host-tensors", ties=("value", "value")),
    Step(CLEAN),
    checked("materialize-copy-on-write", ties=("value", "reference")),
    Step(each_function("canonicalize")),
    checked("elide-async-copies", on_module=True),
    Step(each_function("canonicalize")),
    checked("emplace-allocations"),
    checked("refine-usage", on_module=True),
    Step(f"{each_function('canonicalize')},iree-stream-elide-async-copies,{CLEAN}"),
    Step(each_function(EXECUTION, CONCURRENCY), is_ours=True),
    Step(f"iree-stream-propagate-timepoints,iree-stream-materialize-builtins,{CLEAN}"),
    checked("schedule-allocation", on_module=True),
)
CMD_STEPS = (
    Step(each_function("iree-stream-pack-constants")),
    checked("layout-slices"),
    Step(f"{each_function('canonicalize')},iree-util-propagate-subranges,{CLEAN}"),
    checked("automatic-reference-counting", on_module=True),
    Step(CLEAN),
    checked("reuse-allocations"),
)


def transform(step: Step, programs: dict[int, str]) -> dict[int, str]:
    """Prints generic syntax, since built-in kernels have ops of dialects that Weir lacks."""
    command = [weir("weir-opt") if step.is_ours else iree("iree-opt"), "--mlir-print-op-generic"]
    command += ["--mlir-disable-threading", f"--pass-pipeline=builtin.module({step.pipeline})"]
    # IREE cannot read this attribute as it prints it.
    return {
        seed: re.sub(r"_config<favor-([\w-]+)>", r'_config<"\1">', text)
        for seed, text in run_each(command, programs).items()
    }


def make_readable(programs: dict[int, str]) -> dict[int, str]:
    return programs | run_each([weir("weir-opt")], programs)


def has_own_fault(program: Path, ties: str) -> bool:
    """An earlier pass may have broken it, and then a refutation says little about this one."""
    command = [weir("weir-run"), str(program), f"--before-ties={ties}", f"--after-ties={ties}"]
    runs = (subprocess.run([*command, f"--seed={seed}"], capture_output=True) for seed in range(4))
    return any(done.returncode == 1 for done in runs)


def judge(step: Step, before: str, after: str, stem: Path, timeout: float) -> str:
    """Leaves the pair at `stem`, with the checker's report, unless it is proved."""
    flags = [f"--before-ties={step.ties[0]}", f"--after-ties={step.ties[1]}"]
    paths = [stem.with_suffix(suffix) for suffix in (".mlir", ".after.mlir", ".json")]
    paths[0].write_text(before)
    paths[1].write_text(f"{after}\n// flags: {' '.join(flags)}\n")
    command = [weir("weir-verify"), "--json", f"--timeout={timeout}", *flags, *map(str, paths[:2])]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1, 2, 3):
        raise SystemExit(f"{' '.join(command)} exits {done.returncode}:\n{done.stderr[-2000:]}")
    verdict = "unreadable" if done.returncode == 2 else str(json.loads(done.stdout)["verdict"])
    if verdict == "refuted" and has_own_fault(paths[0], step.ties[0]):
        verdict = "faulty-input"
    report = json.dumps({"error": done.stderr}) if done.returncode == 2 else done.stdout
    paths[2].write_text(report.replace(f"{stem}.", f"{stem.with_name(f'{verdict}-{stem.name}')}."))
    for path in paths:
        if verdict == "proved":
            path.unlink()
        else:
            path.rename(path.with_name(f"{verdict}-{path.name}"))
    return verdict


def main() -> None:
    names = [step.name for step in ASYNC_STEPS + CMD_STEPS if step.name]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="programs to generate")
    parser.add_argument("--seed", type=int, default=0, help="that of the first program")
    parser.add_argument("--ops", type=int, default=20, help="about how many steps a program has")
    parser.add_argument(
        "--level", choices=("tensor", "async", "cmd"), default="tensor", help="where programs start"
    )
    parser.add_argument("--pass", dest="passes", action="append", choices=names, help="check only this pass")
    parser.add_argument("--timeout", type=float, default=5, help="the checker's seconds for each function")
    parser.add_argument("--keep", type=Path, help="a folder for the pairs that are not proved")
    options = parser.parse_args()
    steps: tuple[Step, ...] = CMD_STEPS if options.level == "cmd" else ASYNC_STEPS + CMD_STEPS
    if options.level == "async":
        steps = tuple(step for step in steps if step.name not in ("encode-host-tensors", "refine-usage"))
    available = {step.name for step in steps if step.name}
    wanted = set(options.passes or available)
    if wanted - available:
        parser.error(f"programs of this level come too late for {', '.join(sorted(wanted - available))}")
    ties = "reference" if options.level == "cmd" else "value"
    style = f"--level={options.level}", f"--ties={ties}", "--profile=iree", f"--ops={options.ops}"
    programs = generate_by_seed(options.seed, options.count, *style)

    print_head("pass", "refused earlier", "refused", "changed", *VERDICTS)
    with tempfile.TemporaryDirectory() as scratch:
        for step in steps:
            if not wanted:
                break
            inputs, programs = programs, transform(step, programs)
            if step.name not in wanted:
                continue
            wanted.remove(step.name)
            folder = Path(options.keep or scratch) / step.name
            folder.mkdir(parents=True, exist_ok=True)
            befores, afters = make_readable(inputs), make_readable(programs)
            verdicts = Counter(
                judge(step, befores[seed], after, folder / str(seed), options.timeout)
                for seed, after in afters.items()
            )
            changed = sum(inputs[seed] != output for seed, output in programs.items())
            refused = options.count - len(inputs), len(inputs) - len(programs)
            print_row(step.name, *refused, changed, *(verdicts[verdict] for verdict in VERDICTS))


if __name__ == "__main__":
    main()
