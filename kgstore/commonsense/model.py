"""The knowledge model: generates scored inferences, and scores given answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import torch

from kgstore.commonsense.formats import Comet, Format, Phrases
from kgstore.commonsense.pruning import Candidate
from kgstore.models.batching import Budget
from kgstore.models.decoding import MAX_TOKENS, decode
from kgstore.models.loading import LanguageModel, load_pretrained
from kgstore.models.padded import PaddedRunner
from kgstore.models.runner import Continuation, Tokens
from kgstore.models.source import ModelSource
from kgstore.values.options import BuildOptions, Decoding
from kgstore.values.relations import SOCIAL

_CACHED_TOKENS = 12288  # bounds the key-value cache while generating
_USUAL_TAIL_TOKENS = 10


class KnowledgeModel:
    def __init__(self, language_model: LanguageModel, format: Format) -> None:
        self.language_model = language_model
        self.format = format
        self._budget = Budget(_CACHED_TOKENS, language_model.network.device)
        self._prompt_tokens = lru_cache(4096)(language_model.encode_prompt)
        self._tail_tokens = lru_cache(4096)(language_model.encode)
        end_of_text = {language_model.tokenizer.eos_token_id} - {None}
        self.stops = language_model.tokens_that(format.ends_at) | end_of_text

    @classmethod
    def load(cls, source: ModelSource, options: BuildOptions) -> "KnowledgeModel":
        loaded = source.load("the knowledge model", load_pretrained, options)
        return cls.of(loaded, options.model_format)

    @classmethod
    def of(cls, loaded: LanguageModel, format_name: str) -> "KnowledgeModel":
        """`loaded` is left as it is, so that others may share it."""
        config, added = loaded.network.config, loaded.tokenizer.get_added_vocab()
        public = config.is_encoder_decoder or "[GEN]" in added
        if format_name == "phrases" or (format_name == "auto" and not public):
            return cls(loaded, Phrases())
        marker = "" if format_name == "comet-aaai" else "[GEN]"
        if config.model_type != "bart":
            return cls(loaded, Comet(marker, space_before_tail=not config.is_encoder_decoder))
        # COMET-ATOMIC 2020 was trained under transformers 3, which dropped the spaces around an
        # added token. Heads and tails began with a space, and the decoder with <s> alone.
        gap = "" if added.keys() >= set(SOCIAL) else " "
        runner = PaddedRunner(loaded.network, (loaded.tokenizer.bos_token_id,))
        format = Comet(marker, space_before_tail=True, space_before_head=True, gap=gap)
        return cls(replace(loaded, runner=runner), format)

    def tokens_in(self, tail: str) -> int:
        return len(self._tail_tokens(tail))

    def excess_tokens(self, prompt: str, tail: str) -> int:
        """How far the prompt, with this tail or a generated one, overruns the model's window."""
        length = len(self._prompt_tokens(prompt)) + max(MAX_TOKENS, len(self._tail_tokens(tail)))
        return max(0, length + 2 - self.language_model.window)

    @torch.inference_mode()
    def generate(
        self, situations: Sequence[Sequence[str]], decoding: Decoding, seed: int
    ) -> list[list[Candidate]]:
        """Candidates for each prompt in turn. The prompts of one situation come as one list."""
        runner = self.language_model.runner

        def generate(budget: int) -> list[list[Candidate]]:
            found = []
            for prompts in self._batches(situations, decoding.width, budget):
                tokens = [self._prompt_tokens(prompt) for prompt in prompts]
                seeds = [f"{seed}:{prompt}" for prompt in prompts]
                for drafts in decode(runner, tokens, decoding, self.stops, seeds):
                    found.append([Candidate(self._text(d.tokens), d.mean_logprob) for d in drafts])
            return found

        return self._budget.spend(generate)

    @torch.inference_mode()
    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Eq. 1: the mean log-probability of each (prompt, tail). Equal pairs score the same."""
        distinct = list(dict.fromkeys(pairs))
        items = [Continuation(self._prompt_tokens(p), self._tail_tokens(t)) for p, t in distinct]
        scores = self.language_model.runner.mean_logprobs(items).tolist()
        by_pair = dict(zip(distinct, scores, strict=True))
        return [by_pair[pair] for pair in pairs]

    def _text(self, tokens: Tokens) -> str:
        return " ".join(self.language_model.decode(tokens).split())

    def _batches(
        self, situations: Sequence[Sequence[str]], width: int, budget: int
    ) -> Iterator[list[str]]:
        batch: list[Sequence[str]] = []
        largest = 0
        for prompts in situations:
            size = len(self._prompt_tokens(prompts[0])) + len(prompts) * width * _USUAL_TAIL_TOKENS
            if batch and (len(batch) + 1) * max(largest, size) > budget:
                yield [prompt for prompts in batch for prompt in prompts]
                batch, largest = [], 0
            batch.append(prompts)
            largest = max(largest, size)
        if batch:
            yield [prompt for prompts in batch for prompt in prompts]
