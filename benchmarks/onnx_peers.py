"""A model as ONNX Runtime's and OpenVINO's own tools export and quantize it."""

import os
import pickle
from collections.abc import Callable
from pathlib import Path

import numpy as np

from kgstore.models.engines.engine import batches

os.environ.update(CI="true", NNCF_CI="1")  # or OpenVINO and NNCF send usage reports
PEERS = {
    "ONNX Runtime fp32": "fp32.onnx",
    "ONNX Runtime int8": "int8.onnx",
    "OpenVINO fp32": "fp32.onnx",
    "OpenVINO int8": "int8.xml",
}
_BATCH_TOKENS, _CALIBRATING = 512, 32


def peers_for(task: str) -> list[str]:
    """OpenVINO's int8 DeBERTa gives no result in four minutes."""
    return [name for name in PEERS if (task, name) != ("labels", "OpenVINO int8")]


def convert(engine, calls: list, folder: Path) -> None:
    """`engine` is PyTorch's. OpenVINO is calibrated on the very texts that it will be given."""
    if (folder / "traits.pickle").exists():
        return
    import nncf
    import openvino
    import torch
    from onnxruntime import quantization

    class Exported(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.network = engine.network

        def forward(self, ids, mask):
            output = self.network(input_ids=ids, attention_mask=mask)
            if engine.task == "spans":
                return torch.stack([output.start_logits, output.end_logits], 2)
            return (output[0] * mask[..., None]).sum(1) if engine.task == "meaning" else output[0]

    folder.mkdir(exist_ok=True)
    texts = [text for call in calls for text in call]
    example = next(batches(texts, engine.traits, 10**6))
    plain = folder / "fp32.onnx"
    torch.onnx.export(
        Exported().eval(),
        tuple(torch.from_numpy(array[[0, -1]]) for array in (example.ids, example.mask)),
        plain,
        input_names=["ids", "mask"],
        dynamic_axes={name: {0: "text", 1: "token"} for name in ("ids", "mask")},
        dynamo=False,
    )
    quantization.quantize_dynamic(
        plain, folder / "int8.onnx", ["MatMul"], per_channel=True, reduce_range=True
    )
    sample = batches(texts[:: max(1, len(texts) // _CALIBRATING)], engine.traits, 1)
    quantized = nncf.quantize(
        openvino.Core().read_model(plain),
        nncf.Dataset([{"ids": batch.ids, "mask": batch.mask} for batch in sample]),
        model_type=nncf.ModelType.TRANSFORMER,
        subset_size=_CALIBRATING,
    )
    openvino.save_model(quantized, folder / "int8.xml", compress_to_fp16=False)
    (folder / "traits.pickle").write_bytes(pickle.dumps(engine.traits))


def runner(name: str, folder: Path) -> Callable[[list], list[np.ndarray]]:
    traits = pickle.loads((folder / "traits.pickle").read_bytes())
    if name.startswith("OpenVINO"):
        import openvino

        infer = openvino.Core().compile_model(folder / PEERS[name], "CPU")
    else:
        import onnxruntime

        session = onnxruntime.InferenceSession(folder / PEERS[name])

        def infer(inputs):
            return session.run(None, inputs)

    def run(texts: list) -> list[np.ndarray]:
        found = {}
        for places, ids, _, mask in batches(texts, traits, _BATCH_TOKENS):
            found.update(zip(places, infer({"ids": ids, "mask": mask})[0], strict=True))
        return [found[place] for place in range(len(texts))]

    return run
