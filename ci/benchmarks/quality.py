"""The benchmarks of how good a schedule is. They work in the current folder."""

import json
from argparse import Namespace
from collections import Counter
from pathlib import Path

from helpers.tools import (
    CONCURRENCY,
    EXECUTION,
    ROOT,
    generate,
    iree,
    on_functions,
    print_head,
    print_row,
    run,
    weir,
)

FIGURES = "partitions", "host_waits", "critical_path", "peak_live_bytes"


def add_up_costs(tool: str, module: Path) -> Counter[str]:
    run(tool, module, on_functions(EXECUTION, CONCURRENCY), "--mlir-print-op-generic", "-o", "out.mlir")
    report = json.loads(run(weir("weir-verify"), "out.mlir", "out.mlir", "--stats", "--json").stdout)
    total: Counter[str] = Counter()
    for function in report["functions"]:
        total.update({figure: function["stats"][figure] for figure in FIGURES})
    return total


def real(options: Namespace) -> None:
    """the cost of our schedule and of IREE's, on real modules"""
    run("python3", ROOT / "ci/compile_real.py", ".", "--model")
    print_head("module (Weir / IREE)", *(figure.replace("_", " ") for figure in FIGURES))
    for log in sorted(Path().glob("*.log")):
        ours, theirs = (
            add_up_costs(tool, log.with_suffix(".mlir")) for tool in (weir("weir-opt"), iree("iree-opt"))
        )
        print_row(log.stem, *(f"{ours[figure]:,} / {theirs[figure]:,}" for figure in FIGURES))


def optimal(options: Namespace) -> None:
    """our partitions and peaks against the least that Z3 finds, on 2,000 generated programs"""
    programs = "// -----\n".join(generate(2000, "all"))
    flags = "--split-input-file", "--optimal", "--stats", "--json"
    report = run(weir("weir-verify"), "-", *flags, text=programs, allowed=(0, 3)).stdout
    blocks = json.loads(report)["optimal"]
    print_head("blocks", "count", "undecided", "above the fewest", "partitions", "fewest")
    for name, are_several in (("one device", False), ("several devices", True)):
        some = [block for block in blocks if (block["devices"] > 1) == are_several]
        pairs = [(block["partitions"], block["fewest"]) for block in some if block["fewest"] is not None]
        above = sum(ours > fewest for ours, fewest in pairs)
        print_row(name, len(some), len(some) - len(pairs), above, *map(sum, zip(*pairs, strict=True)))
    peaks = [block["peak_bytes"] for block in blocks if block["peak_bytes"]]
    decided = [peak for peak in peaks if peak["least"] is not None]
    print(f"\nThe least peak is known for {len(decided)} of the {len(peaks)} blocks whose sizes have bounds.")
    for key in ("planned", "under_cap"):
        print(f"{key}: {sum(peak[key] > peak['least'] for peak in decided)} blocks are above it")
    costs = [function["stats"] for function in json.loads(report)["functions"] if "stats" in function]
    print(f"critical paths: {sum(cost['critical_path'] for cost in costs)} in {len(costs)} functions")


BENCHMARKS = [real, optimal]
