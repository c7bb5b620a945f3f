#!/usr/bin/env python3
"""Runs the fenced commands of Markdown pages, each page in a folder of its own.

The commands of `sh` blocks must succeed. A `console` block is one command and what it prints.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tools import ROOT


def run_page(page: Path, folder: str) -> None:
    shutil.copytree(ROOT / "corpus", Path(folder, "corpus"))
    shutil.copytree(ROOT / "verify/test/lit/Inputs", folder, dirs_exist_ok=True)
    blocks = re.findall(r"^```(sh|console)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    if not blocks:
        sys.exit(f"{page} has no commands")
    script = "".join(text for kind, text in blocks if kind == "sh")
    if subprocess.run(["bash", "-euxo", "pipefail", "-c", script], cwd=folder).returncode:
        sys.exit(f"a command of {page} failed")
    for command, shown in (
        text.removeprefix("$ ").split("\n", 1) for kind, text in blocks if kind == "console"
    ):
        printed = subprocess.run(["bash", "-c", command], cwd=folder, capture_output=True, text=True).stdout
        if printed != shown:
            sys.exit(f"{page} shows other output than this, of `{command}`:\n{printed}")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            run_page(Path(name), scratch)
