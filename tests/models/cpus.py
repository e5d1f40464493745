"""Each kind of CPU that kgstore makes other choices for, on whichever CPU the tests run.

Name this module in `pytest_plugins` for its fixtures.
"""

from typing import NamedTuple

import pytest
import torch

from kgstore.models import int8

_HAS_VNNI = torch.cpu.get_capabilities().get("avx512_vnni")


class Cpu(NamedTuple):
    flags: tuple[str, ...]
    dtype: torch.dtype
    largest_weight: int


_KINDS = {
    "avx2": Cpu(("avx2",), torch.float32, 63),
    "vnni": Cpu(("avx2", "avx512_vnni"), torch.float32, 126),
    "bf16": Cpu(("avx2", "avx512_vnni", "avx512_bf16"), torch.bfloat16, 126),
}


@pytest.fixture
def capabilities(monkeypatch):
    """What the CPU is said to be capable of."""
    said = {"avx2": True}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: said)
    int8.kernels_work.cache_clear()
    yield said
    int8.kernels_work.cache_clear()


@pytest.fixture(params=_KINDS)
def each_cpu(request, capabilities, monkeypatch):
    """With the choices that are expected of kgstore there."""
    cpu = _KINDS[request.param]
    capabilities.update(dict.fromkeys(cpu.flags, True))
    if "avx512_vnni" in cpu.flags and not _HAS_VNNI:
        monkeypatch.setattr(torch.ops.onednn, "qlinear_prepack", lambda codes, _: codes)
        monkeypatch.setattr(torch.ops.onednn, "qlinear_pointwise", _product_as_with_vnni)
    return cpu


def _product_as_with_vnni(codes, _scale, zero, weight, scales, _zeros, _bias, _out, _at, dtype, *_):
    """Exact. This CPU's own kernel would overflow on weights of 8 bits."""
    return ((codes.double() - zero) @ weight.double().T * scales).to(dtype)
