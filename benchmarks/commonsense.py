"""Building beside a plain transformers loop; answering from the store; resuming after SIGKILL.

python benchmarks/commonsense.py socialIQa_v1.4_dev.jsonl
"""

import sys
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import median

import torch

from kgstore import BuildOptions, KGStore, QuestionFile
from kgstore.commonsense.builder import Builder
from kgstore.commonsense.model import KnowledgeModel
from kgstore.commonsense.pruning import Candidate
from kgstore.commonsense.source import resolve
from kgstore.lm.decoding import MAX_TOKENS

from harness import first_lines, run, scratch_store, start

COMPARED, BUILT = 16, 64
INFERENCES = """
MATCH (q:Question)-[:HAS_GRAPH]->()-[:ABOUT]->()-[hop]->(i:Inference)-[s:SCORES]->(a)
RETURN q.id + i.relation + i.text + a.label AS key, hop.score AS score, s.logp AS logp"""


class Loop(KnowledgeModel):
    """The peer: one `generate` call for each relation, and one forward pass for each score."""

    @torch.inference_mode()
    def generate(
        self, situations: Sequence[Sequence[str]], *_: object
    ) -> Iterator[list[Candidate]]:
        model = self.language_model
        for prompt in (prompt for prompts in situations for prompt in prompts):
            tokens = torch.tensor([model.encode_prompt(prompt)], device=model.network.device)
            output = model.network.generate(
                tokens,
                attention_mask=torch.ones_like(tokens),
                max_new_tokens=MAX_TOKENS,
                min_new_tokens=1,
                eos_token_id=list(self.stops),
                pad_token_id=model.tokenizer.eos_token_id,
                output_logits=True,
                return_dict_in_generate=True,
            )
            tail = [
                t for t in output.sequences[0, tokens.shape[1] :].tolist() if t not in self.stops
            ]
            logprobs = torch.cat(output.logits).log_softmax(-1)[range(len(tail)), tail]
            yield [Candidate(model.decode(tuple(tail)).strip(), logprobs.mean().item())]

    @torch.inference_mode()
    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        model, scores = self.language_model, []
        for prompt, tail in pairs:
            wanted = model.encode(tail)
            tokens = torch.tensor([model.encode_prompt(prompt) + wanted[:-1]])
            output = model.network(tokens.to(model.network.device), logits_to_keep=len(wanted))
            logprobs = output.logits[0].float().log_softmax(-1)
            scores.append(logprobs[range(len(wanted)), wanted].mean().item())
        return scores


def warm_build(path: str, options: BuildOptions) -> tuple[float, set[str]]:
    """Seconds a question, and the inferences."""
    with KGStore(options) as store:
        store.build(islice(QuestionFile(path), COMPARED, COMPARED + 2))
        began = time.perf_counter()
        store.build(islice(QuestionFile(path), COMPARED))
        seconds = (time.perf_counter() - began) / COMPARED
        stored = {row["i.text"] for row in store.query("MATCH (i:Inference) RETURN i.text")}
        store.delete([entry.graph for entry in store.graphs()])
    return seconds, stored


def beside_the_loop(path: str) -> None:
    options, questions = BuildOptions(preset="paper"), list(islice(QuestionFile(path), COMPARED))
    (judged, _), (ours, stored) = warm_build(path, BuildOptions()), warm_build(path, options)
    loop = Loop.load(resolve(None), options)
    loop.language_model.network.set_attn_implementation("sdpa")
    peer = Builder(loop, options)
    peer.build(questions[:1])
    began = time.perf_counter()
    texts = [node.text for graph in peer.build(questions) for node in graph.inferences]
    theirs = (time.perf_counter() - began) / COMPARED
    print(f"{COMPARED} questions in {loop.language_model.network.dtype}, seconds each:")
    print(
        f"  kgstore, with writes {ours:.2f}; the loop, without {theirs:.2f}: {theirs / ours:.1f}x"
    )
    print(f"  kgstore with the judge {judged:.2f}")
    print(f"  {sum(text in stored for text in texts) / len(texts):.1%} of the inferences agree")


def main(path: str) -> None:
    with scratch_store() as server:
        beside_the_loop(path)
        file = first_lines(path, BUILT, server.home / "questions.jsonl")
        whole = run("build", file)
        print(f"build {BUILT}: {whole.seconds:.0f} s, peak {whole.peak_gb:.2f} GB")
        counts, again = run("stats").stdout, run("build", file)
        print(f"again: {again.stdout.strip()} Same counts: {counts == run('stats').stdout}")
        one = first_lines(path, 1, server.home / "one.jsonl")
        seconds = [run("answer", one).seconds for _ in range(11)]
        print(
            f"answer a stored question: first {seconds[0]:.2f} s, then {median(seconds[1:]):.2f} s"
        )

        unbroken = {row.pop("key"): row for row in run("query", INFERENCES, "--json").json()}
        run("delete", "--all")
        with KGStore() as store:
            build = start("build", file)
            while not store.graphs():
                time.sleep(0.5)
            time.sleep(whole.seconds / 8)
            build.kill()
            print(f"SIGKILL left {len(store.graphs())} graphs. {run('build', file).stdout.strip()}")
        resumed = {row.pop("key"): row for row in run("query", INFERENCES, "--json").json()}
        same = unbroken.keys() & resumed.keys()
        gap = max(abs(unbroken[k][n] - resumed[k][n]) for k in same for n in ("score", "logp"))
        print(f"  {len(same) / len(unbroken):.1%} of inferences the same; scores within {gap:.1g}")
        print(f"  same counts: {counts == run('stats').stdout}")


if __name__ == "__main__":
    main(sys.argv[1])
