#!/usr/bin/env python3
"""Checks that IR in generic form comes out of iree-opt, weir-opt, iree-opt as it went in."""

import argparse
import difflib
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from helpers.tools import iree, weir


def reprint(tool: str, text: str) -> str:
    command = [tool, "-", "--mlir-print-op-generic", "--allow-unregistered-dialect"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def check(text: str) -> tuple[str, str]:
    """Returns the outcome, and the details."""
    try:
        original = reprint(iree("iree-opt"), text)
    except subprocess.CalledProcessError as error:
        return "not read by IREE", error.stderr.splitlines()[0]
    try:
        returned = reprint(iree("iree-opt"), reprint(weir("weir-opt"), original))
    except subprocess.CalledProcessError as error:
        return "changed", error.stderr
    changes = "\n".join(difflib.unified_diff(original.splitlines(), returned.splitlines(), n=0))
    return ("changed", changes) if changes else ("same", "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--split", action="store_true", help="check the pieces between `// -----` lines")
    options = parser.parse_args()
    cases = {}
    for path in options.files:
        text = path.read_text()
        pieces = re.split(r"^// -----\s*$", text, flags=re.MULTILINE) if options.split else [text]
        cases.update({f"{path.name}:{number}": piece for number, piece in enumerate(pieces)})
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(check, cases.values()))
    for name, (outcome, details) in zip(cases, results, strict=True):
        if outcome != "same":
            print(f"{name}: {outcome}: {details[:1000]}")
    outcomes = [outcome for outcome, _ in results]
    print(f"round trip: {outcomes.count('same')} of {len(outcomes)} the same")
    return 1 if "changed" in outcomes or "same" not in outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
