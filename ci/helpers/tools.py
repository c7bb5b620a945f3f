"""Where the scripts find Weir's tools and IREE's, and how they run them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
IREE = Path(os.environ.get("WEIR_IREE", ROOT / ".venv-iree"))
EXECUTION, CONCURRENCY = "iree-stream-schedule-execution", "iree-stream-schedule-concurrency"
CPU_FLAGS = ["--iree-hal-local-target-device-backends=llvm-cpu", "--iree-llvmcpu-target-cpu=generic"]


def on_functions(*passes: str) -> str:
    inner = ",".join(passes)
    return f"--pass-pipeline=builtin.module(util.func({inner}),util.initializer({inner}))"


def weir(name: str) -> str:
    return shutil.which(name) or str(ROOT / "build" / "bin" / name)


def iree(name: str) -> str:
    """The program itself where there is one, since its Python wrapper costs time and memory."""
    path = next(IREE.glob(f"lib/*/site-packages/iree/compiler/_mlir_libs/{name}"), IREE / "bin" / name)
    if not path.exists():
        sys.exit(f"there is no {path}: run ci/install-iree")
    return str(path)


def run(
    *command: str | Path, text: str = "", allowed: tuple[int, ...] = (0,)
) -> subprocess.CompletedProcess[str]:
    """Ends the script if the command fails."""
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode not in allowed:
        sys.exit(f"{command[0]} exits {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done


def generate(count: int, profile: str, ops: int = 30, seed: int = 0) -> list[str]:
    flags = f"--count={count}", f"--profile={profile}", f"--ops={ops}", f"--seed={seed}"
    return run(weir("weir-fuzz"), "gen", *flags).stdout.split("// -----\n")


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|")
    sys.stdout.flush()


def print_head(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))
