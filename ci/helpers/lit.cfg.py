"""Settings that all lit tests share. lit provides `config`."""

import os
import shutil
from typing import Any

import lit.formats

settings: Any = globals()["config"]
iree = os.environ.get("WEIR_IREE", f"{settings.weir_source}/.venv-iree")
path = os.pathsep.join([*settings.weir_paths, os.environ["PATH"], f"{iree}/bin"])

settings.test_format = lit.formats.ShTest(execute_external=True)
settings.suffixes = [".test"] if settings.name == "regressions" else [".mlir", ".test"]
settings.excludes = ["Inputs"]
settings.environment.update(
    os.environ, PATH=path, WEIR_IREE=iree, PYTHONPATH=f"{settings.weir_source}/python"
)
settings.substitutions.append(("%weir", settings.weir_source))
settings.substitutions.append(("%build", settings.weir_build))
settings.substitutions.append(("%cxx", settings.weir_compiler))
optional_tools = ("chromium", "cvc5", "dot", "mlir-runner")
settings.available_features.update(tool for tool in optional_tools if shutil.which(tool, path=path))
if os.path.exists(f"{iree}/bin/iree-opt"):
    settings.available_features.add("iree")
