"""Generates many programs, and puts them through an opt tool in few launches."""

import re
import subprocess

from helpers.tools import run, weir

MARKER = "// -----"
BATCH_SIZE = 25
# Some passes of IREE never end on some programs.
SECONDS_PER_LAUNCH, SECONDS_PER_PROGRAM = 2, 0.2


def generate_by_seed(first: int, count: int, *flags: str) -> dict[int, str]:
    text = run(weir("weir-fuzz"), "gen", f"--seed={first}", f"--count={count}", *flags).stdout
    return dict(enumerate(text.split(f"{MARKER}\n"), first)) if count else {}


def run_batch(command: list[str], programs: list[str]) -> list[str]:
    """A crash or a hang spoils the whole batch, so then each half is tried alone."""
    text = f"\n{MARKER}\n".join(programs)
    limit = SECONDS_PER_LAUNCH + SECONDS_PER_PROGRAM * len(programs)
    try:
        done = subprocess.run(
            [*command, "--split-input-file"], input=text, capture_output=True, text=True, timeout=limit
        )
        outputs = re.split(f"^{MARKER}\n", done.stdout, flags=re.MULTILINE)
        if done.returncode in (0, 1) and len(outputs) == len(programs):
            return [output.strip() for output in outputs]
    except subprocess.TimeoutExpired:
        pass
    if len(programs) == 1:
        return [""]
    half = len(programs) // 2
    return run_batch(command, programs[:half]) + run_batch(command, programs[half:])


def run_each(command: list[str], programs: dict[int, str]) -> dict[int, str]:
    """The outputs by seed, without those of the programs that the tool refuses."""
    # A tool that refuses its flags must not look like one that refuses every program.
    run(*command)
    texts = list(programs.values())
    outputs = []
    for first in range(0, len(texts), BATCH_SIZE):
        outputs += run_batch(command, texts[first : first + BATCH_SIZE])
    return {seed: output + "\n" for seed, output in zip(programs, outputs, strict=True) if output}
