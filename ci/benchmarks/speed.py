"""The benchmarks of time and memory. They work in the current folder."""

import re
import time
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from helpers.tools import (
    CONCURRENCY,
    EXECUTION,
    IREE,
    ROOT,
    generate,
    iree,
    on_functions,
    print_head,
    print_row,
    run,
    weir,
)
from model_shapes import SHAPES as MODEL_SHAPES
from model_shapes import write_model
from shapes import write_program

SOURCE, OUTPUT = Path("in.mlir"), Path("out.mlir")
BOTH = on_functions(EXECUTION, CONCURRENCY)
TIMING = "--mlir-timing", "--mlir-timing-display=list", "--mlir-disable-threading", "--verify-each=false"


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    report: str
    output: str

    def of(self, name: str) -> float:
        """The seconds that MLIR's timer gives to a pass."""
        return sum(
            map(float, re.findall(rf"([\d.]+) \( *[\d.]+%\) +\S*{name}\S*$", self.report, re.MULTILINE))
        )


def measure(repeats: int, *command: str | Path, allowed: tuple[int, ...] = (0,)) -> Cost:
    """The best of some runs. GNU time gives the memory, since a child of ours would inherit our peak."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = run("time", "-f", "%M", *command, allowed=allowed)
        seconds = time.perf_counter() - start
        costs.append(Cost(seconds, int(done.stderr.split()[-1]) / 1024, done.stderr, done.stdout))
    return min(costs)


def time_passes(repeats: int, tool: str, *flags: str) -> Cost:
    return measure(repeats, tool, SOURCE, *flags, *TIMING, "-o", "/dev/null")


def parse(options: Namespace) -> None:
    """parsing and printing 100,000 ops, against iree-opt"""
    print_head("shape", "weir-opt s", "time / the iree-opt command", "/ its bare program", "memory / that")
    for shape in options.shapes:
        SOURCE.write_text(write_program(shape, 100_000))
        tools = weir("weir-opt"), IREE / "bin/iree-opt", iree("iree-opt")
        rounds = [[measure(1, tool, SOURCE, "-o", OUTPUT) for tool in tools] for _ in range(options.repeats)]
        ours, command, bare = map(min, zip(*rounds, strict=True))
        times = ours.seconds / command.seconds, ours.seconds / bare.seconds
        print_row(shape, ours.seconds, *times, ours.mebibytes / bare.mebibytes)


def schedule(options: Namespace) -> None:
    """iree-opt's pass time over ours"""
    sizes = 100, 1_000, 10_000, 100_000
    print_head("shape", *(f"{ops:,} ops" for ops in sizes), "waves, 1,000 ops", "our memory / theirs")
    for shape in options.shapes:
        ratios = []
        for ops in sizes:
            SOURCE.write_text(write_program(shape, ops))
            repeats = options.repeats if ops < 100_000 else 1
            ours = time_passes(repeats, weir("weir-opt"), BOTH)
            # IREE's wave pass would take hours on the larger sizes.
            theirs = time_passes(repeats, iree("iree-opt"), BOTH if ops <= 1_000 else on_functions(EXECUTION))
            ratios.append(theirs.of("ScheduleExecution") / ours.of("ScheduleExecution"))
            if ops == 1_000:
                waves = theirs.of("ScheduleConcurrency") / ours.of("ScheduleConcurrency")
        print_row(shape, *ratios, waves, ours.mebibytes / theirs.mebibytes)


def scale(options: Namespace) -> None:
    """both of our passes from 10,000 to 100,000 ops, against parsing and against IREE's"""
    growths = "growth of the passes", "of parsing", "of the whole command", "of memory"
    print_head("shape", "/ parsing, 10,000", "100,000", *growths, "IREE's / ours, 10,000", "verdict")
    for shape in options.shapes:
        costs = []
        for ops in (100_000, 10_000):
            SOURCE.write_text((write_model if shape in MODEL_SHAPES else write_program)(shape, ops))
            costs.append(time_passes(options.repeats, weir("weir-opt"), BOTH))
            if ops == 100_000:
                check = run(weir("weir-verify"), SOURCE, f"--timeout={options.timeout}", allowed=(0, 1, 3))
        large, small = costs
        print_row(
            shape,
            *(cost.of("Schedule") / cost.of("Parser") for cost in (small, large)),
            *(large.of(name) / small.of(name) for name in ("Schedule", "Parser")),
            large.seconds / small.seconds,
            large.mebibytes / small.mebibytes,
            compare_with_iree(small),
            check.stdout.split()[-1],
        )


def compare_with_iree(ours: Cost) -> str:
    """IREE's passes take minutes on some shapes, so they are stopped."""
    seconds, stopped = 10, 124
    command = "timeout", str(seconds), iree("iree-opt"), SOURCE, BOTH, *TIMING, "-o", "/dev/null"
    done = run(*command, allowed=(0, 1, stopped))
    if done.returncode:
        return f"over {seconds} s" if done.returncode == stopped else "fails"
    return f"{Cost(0, 0, done.stderr, '').of('Schedule') / ours.of('Schedule'):.1f}"


def copies(options: Namespace) -> None:
    """placing and eliding copies against parsing, where each dispatch writes its first operand"""
    print_head("shape", "placing / parsing", "growth", "eliding / parsing", "growth", "copies")
    for shape in options.shapes:
        costs = []
        for ops in (10_000, 100_000):
            tie = r"(stream.async.dispatch [^\n]*?@k\d+\((%\w+)\[.* -> )\S+(\{%sz\})"
            SOURCE.write_text(re.sub(tie, r"\1\2\3", write_program(shape, ops)))
            passes = "--iree-stream-materialize-copy-on-write", "--iree-stream-elide-async-copies"
            costs.append(measure(options.repeats, weir("weir-opt"), SOURCE, *passes, *TIMING))
        small, large = costs
        names = "PlaceCopiesPass", "ElideCopiesPass"
        cells = (large.of(name) / base for name in names for base in (large.of("Parser"), small.of(name)))
        print_row(shape, *cells, large.output.count("stream.async.clone"))


def verify(options: Namespace) -> None:
    """checking a schedule, against parsing, scheduling and printing"""
    print_head("shape", "check / schedule, 10,000", "100,000", "growth", "s", "MiB")
    for shape in options.shapes:
        checks, ratios = [], []
        for ops in (10_000, 100_000):
            SOURCE.write_text(write_program(shape, ops))
            making = measure(options.repeats, weir("weir-opt"), SOURCE, BOTH, "-o", OUTPUT)
            checks.append(measure(options.repeats, weir("weir-verify"), SOURCE, OUTPUT, "--expect-scheduled"))
            ratios.append(checks[-1].seconds / making.seconds)
        small, large = checks
        print_row(shape, *ratios, large.seconds / small.seconds, large.seconds, round(large.mebibytes))


def models(options: Namespace) -> None:
    """the growth of checking our schedules of programs shaped like models"""
    heads = (f"{unit}, {ops:,} ops" for ops in options.sizes for unit in ("s", "MiB"))
    print_head("shape", *heads, "growth of time", "of memory", "verdicts")
    for shape in options.shapes:
        costs = []
        for ops in options.sizes:
            SOURCE.write_text(write_model(shape, ops))
            run(weir("weir-opt"), SOURCE, BOTH, "-o", OUTPUT)
            check = weir("weir-verify"), SOURCE, OUTPUT, "--expect-scheduled", f"--timeout={options.timeout}"
            costs.append(measure(options.repeats, *check, allowed=(0, 1, 3)))
        first, last = costs[0], costs[-1]
        cells = (cell for cost in costs for cell in (cost.seconds, round(cost.mebibytes)))
        verdicts = ", ".join(cost.output.split()[-1] for cost in costs)
        print_row(shape, *cells, last.seconds / first.seconds, last.mebibytes / first.mebibytes, verdicts)


def write_motion(ops: int) -> str:
    chain = "".join(f"%v{at + 1} = arith.muli %v{at}, %v{at // 2} : i32\n" for at in range(ops))
    script = (ROOT / "core/test/lit/Inputs/move-operands.mlir").read_text()
    return f"""func.func @main(%v0: i32) -> i32 {{
%point = arith.addi %v0, %v0 {{weir.point}} : i32
{chain}%sum = arith.addi %v{ops}, %point {{weir.move_operands}} : i32
return %sum : i32 }}\n{script}"""


def write_memoize(ops: int) -> str:
    regions = "".join(
        f"""%v{at} = hal.device.memoize<%device : !hal.device> affinity(%any) -> i64 {{
%square = arith.muli %any, %any : i64\n%cube = arith.muli %square, %any : i64\nhal.return %cube : i64 }}\n"""
        for at in range(ops // 4)
    )
    return f"""util.global private @device : !hal.device\nutil.func @main() {{
%device = util.global.load @device : !hal.device\n%any = arith.constant -1 : i64\n{regions}util.return }}"""


def transforms(options: Namespace) -> None:
    """the growth of code motion and memoize outlining"""
    print_head("transform", "ms, 1,000 ops", "10,000 ops", "growth")
    for name, write, flag, timer in (
        ("motion", write_motion, "--transform-interpreter", "InterpreterPass"),
        ("memoize", write_memoize, "--iree-hal-outline-memoize-regions", "OutlineMemoize"),
    ):
        times = []
        for ops in (1_000, 10_000):
            SOURCE.write_text(write(ops))
            runs = (time_passes(1, weir("weir-opt"), flag) for _ in range(options.repeats))
            times.append(1000 * min(cost.of(timer) for cost in runs))
        print_row(name, *times, times[1] / times[0])


def fuzz(options: Namespace) -> None:
    """programs a second in the fuzz build, which ci/fuzz makes, against launching iree-opt"""
    programs = [program for program in generate(3000, "iree", 18) if 25 <= count_ops(program) <= 35][:300]
    files = [Path(f"{number}.mlir") for number in range(len(programs))]
    for file, program in zip(files, programs, strict=True):
        file.write_text(program)
    loop = 'for file; do "$0" "$file" "' + BOTH + '" > /dev/null 2>&1 || true; done'
    launchers = IREE / "bin/iree-opt", iree("iree-opt")
    launches = [50 / measure(1, "sh", "-c", loop, tool, *files[:50]).seconds for tool in launchers]
    print_head("target", "programs a second", "/ the iree-opt command", "/ its bare program")
    for target in ("schedule", "prove"):
        binary = ROOT / f"build-fuzz/bin/weir-fuzz-{target}"
        startup = measure(options.repeats, binary, files[0]).seconds
        rate = (len(files) - 1) / (measure(options.repeats, binary, *files).seconds - startup)
        print_row(target, round(rate), *(rate / launch for launch in launches))


def count_ops(program: str) -> int:
    """Constants and declarations aside."""
    return len(
        re.findall(r"(?:= |^ *)(?!arith.constant|util.global |util.func)[a-z]+\.[a-z]", program, re.MULTILINE)
    )


BENCHMARKS = [parse, schedule, scale, copies, verify, models, transforms, fuzz]
