#!/usr/bin/env python3
"""Runs the fenced blocks of Markdown pages, in order. Each page gets one shell, in a folder with `corpus/`.

| block | meaning |
| `sh` | commands that must succeed |
| `console` | commands after `$ `, each with what it prints; `...` stands for any text, or any lines |
| any language, then `title="NAME"` | the file NAME |
| `sh install` | commands that build or install, which only --install runs |
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from helpers.tools import ROOT

BLOCK = re.compile(r'^```(\w*(?: install)?)(?: title="(.+?)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)
PROMPT = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)


class Transcript(NamedTuple):
    command: str
    shown: str
    printed: Path


def matches(shown: str, printed: str) -> bool:
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + r" *\n"
        for line in shown.splitlines()
    )
    return re.fullmatch(pattern, printed) is not None


def run_script(page: Path, script: list[str], folder: Path) -> None:
    if not script:
        sys.exit(f"{page} has no commands")
    shell = ["bash", "-euo", "pipefail", "-c", "\n".join(script)]
    if subprocess.run(shell, cwd=folder, stdin=subprocess.DEVNULL).returncode:
        sys.exit(f"a command of {page} failed")


def run_page(page: Path, scratch: Path) -> None:
    folder = scratch / "page"
    shutil.copytree(ROOT / "corpus", folder / "corpus")
    (folder / "ci").symlink_to(ROOT / "ci")
    script: list[str] = []
    transcripts: list[Transcript] = []
    for language, title, text in BLOCK.findall(page.read_text()):
        if title:
            script.append(f"printf %s {shlex.quote(text)} > {shlex.quote(title)}")
        elif language == "sh":
            script += ["set -x", text, "set +x"]
        elif language == "console":
            pieces = PROMPT.split(text)
            script.append("set +e")
            for command, shown in zip(pieces[1::2], pieces[2::2], strict=True):
                printed = scratch / str(len(transcripts))
                transcripts.append(Transcript(command, shown, printed))
                script.append(f"{{ {command}\n}} > {shlex.quote(str(printed))} 2>&1")
            script.append("set -e")
    run_script(page, script, folder)
    for command, shown, printed in transcripts:
        if not matches(shown, printed.read_text()):
            sys.exit(f"{page} shows other output than this, of `{command}`:\n{printed.read_text()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", nargs="+", type=Path)
    parser.add_argument("--install", action="store_true", help="run the `sh install` blocks, in the checkout")
    options = parser.parse_args()
    for page in options.pages:
        if options.install:
            blocks = BLOCK.findall(page.read_text())
            run_script(page, [text for language, _, text in blocks if language == "sh install"], ROOT)
        else:
            with tempfile.TemporaryDirectory() as scratch:
                run_page(page, Path(scratch))


if __name__ == "__main__":
    main()
