#!/usr/bin/env python3
"""Writes public models as MLIR for iree-compile, by way of ONNX.

  minilm   sentence-transformers/all-MiniLM-L6-v2, in Xenova's conversion to ONNX
  resnet   microsoft/resnet-50, on one image of 224 by 224
  gpt2     distilbert/distilgpt2, as one decoding step: from a token and each layer's past
           keys and values, of dynamic length, to the logits and the longer keys and values

With --static, each dynamic extent is fixed: one sentence of 128 tokens, or 128 past tokens.

Each becomes FOLDER/NAME.mlir. Run ci/install-iree and ci/install-exporter first.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from compile_real import MODEL, import_model
from helpers.tools import ROOT, iree, run

EXPORTER = Path(os.environ.get("WEIR_EXPORT", ROOT / ".venv-export"))
NAMES = ["minilm", "resnet", "gpt2"]
GPT2, RESNET = "distilbert/distilgpt2", "microsoft/resnet-50"
OPSET = 17
TOKENS = 128


def trace(model: Any, inputs: dict[str, Any], output: Path, **options: Any) -> None:
    import torch

    arguments = tuple(inputs.values())
    torch.onnx.export(
        model.eval(),
        arguments,
        output,
        input_names=list(inputs),
        opset_version=OPSET,
        dynamo=False,
        **options,
    )


def trace_resnet(output: Path) -> None:
    import torch
    from transformers import AutoModelForImageClassification

    model = AutoModelForImageClassification.from_pretrained(RESNET)
    trace(model, {"image": torch.zeros(1, 3, 224, 224)}, output)


def trace_gpt2(output: Path, layers: int | None, is_static: bool) -> None:
    import torch
    from transformers import DynamicCache, GPT2Config, GPT2LMHeadModel

    if layers is None:
        model = GPT2LMHeadModel.from_pretrained(GPT2)
    else:
        # A quarter of the width gives the same ops, and keeps deep models under ONNX's limit of 2 GB.
        model = GPT2LMHeadModel(GPT2Config.from_pretrained(GPT2, n_layer=layers, n_embd=192, n_head=3))
        # Biases and scales start out equal, and the exporter would share them between layers.
        torch.manual_seed(0)
        for weight in model.parameters():
            torch.nn.init.normal_(weight, std=0.02)

    def step(token: Any, *past: Any) -> tuple[Any, ...]:
        cache = DynamicCache.from_legacy_cache(tuple(zip(past[::2], past[1::2], strict=True)))
        # The one token sees all of the past. The default mask would be traced at the example's length.
        mask = torch.zeros(1, 1, 1, past[0].shape[2] + 1)
        logits = model(token, past_key_values=cache, attention_mask=mask).logits
        return logits, *(tensor for layer in cache.to_legacy_cache() for tensor in layer)

    # The exporter takes a module, and only tensors as its arguments.
    decoder = torch.nn.ModuleList([model])
    decoder.forward = step
    config = model.config
    shape = 1, config.n_head, TOKENS if is_static else 5, config.n_embd // config.n_head
    past = {f"{kind}{n}": torch.zeros(shape) for n in range(config.n_layer) for kind in ("keys", "values")}
    inputs = {"token": torch.zeros(1, 1, dtype=torch.int64), **past}
    trace(decoder, inputs, output, dynamic_axes={} if is_static else {name: {2: "past"} for name in past})


def fix_extents(source: Path, output: Path) -> None:
    import onnx

    model = onnx.load(source)
    for value in model.graph.input:
        for axis, extent in enumerate(value.type.tensor_type.shape.dim):
            if extent.dim_param:
                extent.dim_value = TOKENS if axis else 1
    # The importer infers these again.
    del model.graph.value_info[:]
    for value in model.graph.output:
        for extent in value.type.tensor_type.shape.dim:
            extent.ClearField("dim_param")
    onnx.save(onnx.shape_inference.infer_shapes(model, data_prop=True), output)


def export(name: str, output: Path, layers: int | None, parameters: bool, is_static: bool) -> None:
    if name == "minilm" and not parameters and not is_static:
        import_model(output)
        return
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "model.onnx"
        if name == "minilm":
            from huggingface_hub import hf_hub_download

            download = Path(hf_hub_download(MODEL, "onnx/model.onnx"))
            if is_static:
                fix_extents(download, source)
            else:
                source = download
        elif name == "resnet":
            trace_resnet(source)
        else:
            trace_gpt2(source, layers, is_static)
        flags = [f"--opset-version={OPSET}"]
        if parameters:
            flags += ["--externalize-params", f"--save-params-to={output.with_suffix('.irpa')}"]
        run(iree("iree-import-onnx"), source, *flags, "-o", output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all, or gpt2 with --layers")
    parser.add_argument("--layers", type=int, metavar="N", help="a narrow gpt2 of N layers, random weights")
    parser.add_argument("--parameters", action="store_true", help="weights go to NAME.irpa, in scope `model`")
    parser.add_argument("--static", action="store_true", help="no dynamic extents")
    options = parser.parse_intermixed_args()
    known = NAMES if options.layers is None else ["gpt2"]
    if not set(options.names) <= set(known):
        parser.error(f"NAME must be one of: {', '.join(known)}")
    if options.layers is not None and options.layers < 1:
        parser.error("--layers must be at least 1")

    # PyTorch is only in the exporter's environment, which is why it is imported late.
    if Path(sys.prefix).resolve() != EXPORTER.resolve():
        python = EXPORTER / "bin" / "python"
        if not python.exists():
            sys.exit(f"there is no {python}: run ci/install-exporter")
        os.execv(python, [str(python), *sys.argv])

    options.folder.mkdir(parents=True, exist_ok=True)
    for name in options.names or known:
        export(name, options.folder / f"{name}.mlir", options.layers, options.parameters, options.static)


if __name__ == "__main__":
    main()
