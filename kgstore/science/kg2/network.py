"""KG²: an LSTM over node text, then rounds of a two-layer network over typed edges."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional

from kgstore.core.errors import SetupError, brief
from kgstore.runtime.saving import replacement
from kgstore.science.kg2.batch import Batch
from kgstore.science.kg2.features import CONTEXT_FEATURES, HYPOTHESIS, SUPPORT, VERSION
from kgstore.values.tuples import ROLES


@dataclass(frozen=True)
class Shape:
    rounds: int = 2
    """T: how many edges away a node's vector can see."""
    width: int = 64
    """Of a node's vector."""
    text_width: int = 24
    """Of word pieces and the LSTM. Narrow, since a few thousand questions overfit a wide one."""
    encoder_width: int = 384
    dropout: float = 0.3


class Cosines(NamedTuple):
    """For each hypothesis, the largest cosine of one of its predicates with..."""

    supported: Tensor
    """...a predicate of its supports; or, if it has none, the blank."""
    blank: Tensor
    """...the blank vector, which stands for no support."""


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        width, text = shape.width, shape.text_width
        self.piece = nn.Linear(shape.encoder_width, text)
        self.mark = nn.Embedding(4, text)
        self.lstm = nn.LSTM(text, text, batch_first=True)
        self.choice = nn.Linear(shape.encoder_width, text)
        self.kind = nn.Embedding(4, width)
        self.start = nn.Linear(2 * text + CONTEXT_FEATURES, width)
        self.role_gate = nn.Parameter(torch.ones(2 * len(ROLES), width))
        self.role_bias = nn.Parameter(torch.zeros(2 * len(ROLES), width))
        self.update = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, width))
        self.blank = nn.Parameter(torch.randn(width))
        self.dropout = nn.Dropout(shape.dropout)

    def forward(self, batch: Batch, piece_vectors: Tensor) -> Tensor:
        """A unit vector for each node."""
        choices = self.choice(self.dropout(batch.choices))[batch.hypothesis]
        own_choice = choices * ((batch.side == HYPOTHESIS) & batch.is_predicate)[:, None]
        text = self.dropout(torch.cat([self._read(batch, piece_vectors), own_choice], 1))
        start = self.start(torch.cat([text, batch.context], 1))
        start = start + 0.3 * self.kind(2 * batch.side + batch.is_predicate)

        predicate, term, role = batch.edges.T
        source, target = torch.cat([predicate, term]), torch.cat([term, predicate])
        role = torch.cat([role, role + len(ROLES)])
        gate, bias = self.role_gate.index_select(0, role), self.role_bias.index_select(0, role)
        scale = torch.bincount(target, minlength=len(start)).clamp(min=1).rsqrt()[:, None]
        state = start
        for _ in range(self.shape.rounds):
            messages = state.index_select(0, source) * gate + bias
            heard = torch.zeros_like(state).index_add(0, target, messages) * scale
            state = state + self.update(torch.cat([start, state, heard], 1))
        return functional.normalize(state)

    def _read(self, batch: Batch, piece_vectors: Tensor) -> Tensor:
        distinct, place = torch.unique(batch.pieces.clamp(min=0), return_inverse=True)
        words = self.piece(functional.normalize(piece_vectors[distinct]))
        inputs = self.dropout(functional.embedding(place, words)) + self.mark(batch.marks)
        outputs: Tensor = self.lstm(inputs)[0]
        last = (batch.pieces >= 0).sum(1) - 1
        return outputs[torch.arange(len(last), device=last.device), last]

    def blank_vector(self) -> Tensor:
        return functional.normalize(self.blank, dim=0)

    def cosines(self, batch: Batch, vectors: Tensor) -> Cosines:
        claims, is_claim = _predicates(batch, vectors, HYPOTHESIS)
        facts, is_fact = _predicates(batch, vectors, SUPPORT)
        pairs = (claims @ facts.mT).masked_fill(~(is_claim[:, :, None] & is_fact[:, None]), -2)
        blank = (claims @ self.blank_vector()).masked_fill(~is_claim, -2).amax(1)
        return Cosines(torch.where(is_fact.any(1), pairs.amax((1, 2)), blank), blank)

    def save(self, path: Path) -> None:
        metadata = {"kg2": json.dumps({"format": VERSION, **asdict(self.shape)})}
        with replacement(path) as target:
            target.write_bytes(save({n: w.cpu() for n, w in self.state_dict().items()}, metadata))

    @classmethod
    def load(cls, path: Path) -> "Network":
        try:
            with safe_open(path, "pt") as file:
                fields = json.loads(file.metadata()["kg2"])
            if fields.pop("format") != VERSION:
                raise ValueError("another version of kgstore made them")
            network = cls(Shape(**fields))
            network.load_state_dict(load_file(path))
        except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise SetupError(
                f"{path} does not hold KG² weights ({brief(error)}). "
                "`kgstore train kg2` makes them."
            ) from error
        return network.eval()


def _predicates(batch: Batch, vectors: Tensor, side: int) -> tuple[Tensor, Tensor]:
    """One side's predicate vectors, as (hypothesis, slot, width), and which slots are real."""
    chosen = batch.is_predicate & (batch.side == side)
    owner = batch.hypothesis[chosen]  # ascending
    counts = torch.bincount(owner, minlength=len(batch.choices))
    slot = torch.arange(len(owner), device=owner.device) - (counts.cumsum(0) - counts)[owner]
    padded = vectors.new_zeros(len(counts), max(1, int(counts.max())), vectors.shape[1])
    padded[owner, slot] = vectors[chosen]
    return padded, torch.arange(padded.shape[1], device=owner.device) < counts[:, None]
