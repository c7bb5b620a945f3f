#!/usr/bin/env python3
"""Runs generated loops under mlir-runner, before and after our scf utilities, and compares the results."""

import argparse
import itertools
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from helpers.tools import generate, run, weir

PASSES = {
    "pipeline": "--test-scf-pipelining",
    "predicate": "--test-scf-pipelining=no-epilogue-peeling",
    "outline": "--test-scf-if-utils",
    "split": "--test-split-for-op-at-point",
}
LOOP = re.compile(
    r"scf.for (unsigned )?\S+ = (\S+) to (\S+) step (\S+) .*?i32, i32\n} (\{[^}]*\})?$",
    re.DOTALL | re.MULTILINE,
)
BATCH = 250
CELLS = "memref<i32>, memref<i32>"
FRAME = """
func.func private @printI64(i64)
func.func private @printNewline()
func.func private @take(%cell: memref<i32>) {
  %value = memref.load %cell[] : memref<i32>
  %wide = arith.extui %value : i32 to i64
  call @printI64(%wide) : (i64) -> ()
  call @printNewline() : () -> ()
  %seven = arith.constant 7 : i32
  memref.store %seven, %cell[] : memref<i32>
  return
}
func.func private @show(%result: i32, %left: memref<i32>, %right: memref<i32>) {
  call @take(%right) : (memref<i32>) -> ()
  call @take(%left) : (memref<i32>) -> ()
  memref.store %result, %left[] : memref<i32>
  call @take(%left) : (memref<i32>) -> ()
  return
}
func.func @main() {
  %left = memref.alloca() : memref<i32>
  %right = memref.alloca() : memref<i32>
  %seven = arith.constant 7 : i32
  memref.store %seven, %left[] : memref<i32>
  memref.store %seven, %right[] : memref<i32>
"""


def pick_arguments(program: str, kind: str, choices: random.Random) -> list[int] | None:
    """Gives bounds, a step and a point with which each loop is short, defined, and keeps its promises."""
    width = 64 if kind == "index" else int(kind[1:])

    def wrap(number: int, is_unsigned: bool = False) -> int:
        least = 0 if is_unsigned else -(1 << width - 1)
        return (number - least) % (1 << width) + least

    constants = {name: int(value) for name, value in re.findall(r"(\S+) = arith.constant (-?\d+)", program)}
    near = [0, 1 << width - 1, *constants.values()]
    lower, step = choices.choice(near) + choices.randint(-8, 4), choices.randint(1, 3)
    arguments = [
        lower,
        choices.choice([lower, *near]) + choices.randint(-1, 9),
        step,
        lower + step * choices.randint(0, 3),
    ]
    values = constants | dict(zip(("%lower", "%upper", "%step", "%point"), arguments, strict=True))
    for unsigned, first, last, stride, marker in LOOP.findall(program):
        is_unsigned = bool(unsigned)
        start, by = wrap(values[first], is_unsigned), values[stride]
        if last.endswith("_end"):
            end = start + wrap(values[last.removesuffix("_end")], is_unsigned)
        else:
            end = wrap(values[last], is_unsigned)
        # MLIR's own lowering never ends a loop whose last step wraps.
        if end - start > 300 or any(
            wrap(edge, is_unsigned) != edge for edge in (end, end + (start - end) % by)
        ):
            return None
        if split := re.search(r"split_(at|arg) = (-?\d+)", marker):
            point = int(split[2]) if split[1] == "at" else values["%point"] if split[2] == "3" else None
            if point is None or wrap(point, is_unsigned) not in range(start, end, by):
                return None
    return [wrap(argument) for argument in arguments]


def make_cases(variant: str) -> Iterator[tuple[str, str]]:
    """Each is a function @case, and the ops that call it and print all that it computes."""
    choices = random.Random(0)
    for seed in itertools.count(0, 2000):
        for program in generate(2000, "loops", seed=seed):
            if f'"{variant}"' not in program or (variant == "outline" and "scf.if" not in program):
                continue
            kind = re.findall(r"%lower: (\w+)", program)[0]
            numbers = next(filter(None, (pick_arguments(program, kind, choices) for _ in range(40))), None)
            if not numbers:
                continue
            numbers += [choices.randrange(1, 1 << 30), choices.randrange(2)]
            if re.search("divui|remui", program) and divides_by_zero(program, numbers):
                continue
            types = [kind] * 4 + ["i32", "i1"]
            lines = [f"%a{at} = arith.constant {numbers[at]} : {types[at]}" for at in range(6)]
            signature = f"({', '.join(types)}, {CELLS}) -> i32"
            lines += [
                f"%r = func.call @case(%a0, %a1, %a2, %a3, %a4, %a5, %left, %right) : {signature}",
                f"func.call @show(%r, %left, %right) : (i32, {CELLS}) -> ()",
            ]
            function = program.split("\n", 1)[1].rsplit("}", 1)[0]
            yield function.replace("util.", "func.").replace("@main", "@case"), "\n".join(lines)


def divides_by_zero(program: str, numbers: list[int]) -> bool:
    arguments = [f"--arg={value}" for value in (*numbers, "hex:07000000", "hex:07000000")]
    return (
        subprocess.run(
            [weir("weir-run"), "-", *arguments], input=program, text=True, capture_output=True
        ).returncode
        != 0
    )


def link(cases: list[tuple[str, str]]) -> str:
    functions, calls = "", ""
    for number, (function, call) in enumerate(cases):
        functions += function.replace("@case", f"@case{number}")
        calls += "scf.execute_region {\n" + call.replace("@case", f"@case{number}") + "\nscf.yield\n}\n"
    return functions + FRAME + calls + "return\n}\n"


def execute(module: str) -> list[str]:
    runner = Path(
        shutil.which("mlir-runner") or shutil.which("mlir-runner-22") or sys.exit("no mlir-runner")
    ).resolve()
    lowering = "--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"
    lowered = run(runner.with_name("mlir-opt"), *lowering, text=module).stdout
    library = runner.parent.parent / "lib/libmlir_c_runner_utils.so"
    flags = "--entry-point-result=void", f"--shared-libs={library}"
    return run("timeout", "120", runner, *flags, text=lowered).stdout.split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=2000, help="programs for each utility")
    count = parser.parse_args().count
    for variant, flag in PASSES.items():
        source, loops, refused = make_cases(variant), 0, 0
        for done in range(0, count, BATCH):
            cases = list(itertools.islice(source, min(BATCH, count - done)))
            module = link(cases)
            transformed = run(weir("weir-opt"), flag, text=module)
            if transformed.stdout == run(weir("weir-opt"), text=module).stdout:
                sys.exit(f"{flag} changes nothing")
            for line, (expected, found) in enumerate(
                zip(execute(module), execute(transformed.stdout), strict=True)
            ):
                if expected != found:
                    sys.exit(f"{flag} gives {found} for {expected}:\n{link([cases[line // 3]])}")
            loops += module.count("scf.for")
            refused += transformed.stderr.count("left as it is")
        print(
            f"{variant}: {count} programs agree; they have {loops} loops, of which {refused} are left alone"
        )


if __name__ == "__main__":
    main()
