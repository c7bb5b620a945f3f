"""Where the scripts find Weir's tools and IREE's."""

import os
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
IREE = Path(os.environ.get("WEIR_IREE", ROOT / ".venv-iree"))
SCHEDULE = "--pass-pipeline=builtin.module(any(iree-stream-schedule-execution))"


def weir(name: str) -> str:
    return shutil.which(name) or str(ROOT / "build" / "bin" / name)


def iree(name: str) -> str:
    path = IREE / "bin" / name
    if not path.exists():
        sys.exit(f"there is no {path}: run ci/install-iree")
    return str(path)
