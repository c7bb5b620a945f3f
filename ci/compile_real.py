#!/usr/bin/env python3
"""Compiles real programs with IREE, up to its scheduler.

For each program NAME, the folder gets:
  NAME.mlir        the whole module as the scheduler gets it, in generic form
  NAME.iree.mlir   what IREE's scheduler makes of that
  NAME.log         IREE's dumps of each function, before and after the scheduler
  NAME.N.fn.mlir   each dump of a function body before it, banner included
"""

import argparse
import re
import subprocess
from pathlib import Path

from helpers.tools import CPU_FLAGS, EXECUTION, ROOT, iree, on_functions

MODEL = "Xenova/all-MiniLM-L6-v2"
BANNER = re.compile(r"^(?=// -----// IR Dump )", re.MULTILINE)


def list_sources() -> list[tuple[Path, list[str]]]:
    """Our source programs, each with the flags that it asks for."""
    sources = sorted((ROOT / "corpus" / "source").glob("*.mlir"))
    return [(source, re.findall(r"// flags: (.*)", source.read_text())[0].split()) for source in sources]


def dump(source: Path, flags: list[str]) -> str:
    command = [
        iree("iree-compile"),
        str(source),
        *CPU_FLAGS,
        "--compile-to=stream",
        "--mlir-disable-threading",
        "--mlir-elide-elementsattrs-if-larger=64",
        "--mlir-elide-resource-strings-if-larger=64",
        f"--mlir-print-ir-before={EXECUTION}",
        *flags,
    ]
    return subprocess.run(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True
    ).stderr


def compile_program(source: Path, flags: list[str], stem: Path) -> None:
    modules = dump(source, [*flags, "--mlir-print-ir-module-scope", "--mlir-print-op-generic"])
    Path(f"{stem}.mlir").write_text(BANNER.split(modules)[1])
    command = [
        iree("iree-opt"),
        f"{stem}.mlir",
        on_functions(EXECUTION),
        "--mlir-print-op-generic",
        "-o",
        f"{stem}.iree.mlir",
    ]
    subprocess.run(command, check=True)

    log = dump(source, [*flags, f"--mlir-print-ir-after={EXECUTION}"])
    Path(f"{stem}.log").write_text(log)
    definitions = [function for function in BANNER.split(log)[1::2] if "util.return" in function]
    for number, function in enumerate(definitions):
        Path(f"{stem}.{number}.fn.mlir").write_text(function)


def import_model(output: Path) -> None:
    fetch = f"import huggingface_hub as hub; print(hub.hf_hub_download({MODEL!r}, 'onnx/model.onnx'))"
    model = subprocess.check_output([iree("python"), "-c", fetch], text=True).strip()
    subprocess.run([iree("iree-import-onnx"), model, "--opset-version", "17", "-o", output], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", action="store_true", help=f"also download and compile {MODEL}")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for source, flags in list_sources():
        compile_program(source, flags, options.folder / source.stem)
    if options.model:
        source = options.folder / "minilm.source"
        import_model(source)
        compile_program(source, ["--iree-hal-target-device=local"], options.folder / "minilm")


if __name__ == "__main__":
    main()
