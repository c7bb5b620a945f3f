"""Fails if a folder of the C++ source includes one that includes it."""

import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOTS = [root for part in ("core", "verify", "fuzz") for root in Path(part).iterdir() if root.name != "test"]

included: dict[Path, set[Path]] = defaultdict(set)
for source in (path for root in ROOTS for path in root.rglob("*") if path.suffix in (".cpp", ".h", ".td")):
    for name in re.findall(r'^#?include "(.*)"', source.read_text(), re.MULTILINE):
        included[source.parent] |= {(root / name).parent for root in ROOTS if (root / name).is_file()}
    included[source.parent].discard(source.parent)
try:
    TopologicalSorter(included).prepare()
except CycleError as error:
    sys.exit(f"these folders include each other: {' <- '.join(map(str, error.args[1]))}")
