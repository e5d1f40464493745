"""How models will run on this machine. Asking may import torch, which stored answers must not."""

from kgstore.models.hardware import pick_device, pick_hardware
from kgstore.values.options import HardwareOptions


def questions_at_once(on_cpu: int, options: HardwareOptions) -> int:
    from kgstore.models.batching import batch_scale

    return on_cpu * batch_scale(pick_device(options.device))


def precision(options: HardwareOptions) -> str:
    """The one that `auto` stands for here."""
    hardware = pick_hardware(options.device, options.precision)
    return "int8" if hardware.int8 else "bf16" if hardware.dtype.itemsize == 2 else "fp32"
