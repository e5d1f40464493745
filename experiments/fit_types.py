"""Fit the recogniser of entity types, and compare recognisers on a file of names.

python experiments/fit_types.py fit PASSAGES.jsonl TRAIN.jsonl [TEXT FILES]
python experiments/fit_types.py compare TYPES.json FOLDER [FOLDER]

`fit` learns from two things. One is what dslim/bert-base-NER calls the names in the passages that
the training questions need, and in the text files. That model knows no products, so the other is
named_things.txt, whose names are put into its sentences. Made-up names are put there too, so that
the words around a name decide where the name itself says nothing.

`compare` reads the `types` of a JSON file, and pools each recogniser's labels over the folders.
"""

import json
import random
import re
import string
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import spacy
import torch
from safetensors.numpy import save_file
from transformers import pipeline

from kgstore import BuildOptions
from kgstore.core.keys import content_key
from kgstore.documents.reading import read
from kgstore.extraction import syntax
from kgstore.extraction.entities.mentions import Text, mentions_in
from kgstore.extraction.entities.terms import key_terms
from kgstore.extraction.trees import parse
from kgstore.language.forms import is_ordinary
from kgstore.language.vocabulary import KINDS
from kgstore.models import recogniser
from kgstore.models.encoder import TextEncoder
from kgstore.runtime import folders, hub
from kgstore.values.entities import ORGANISATION, OTHER, PERSON, PLACE, PRODUCT, TYPES, UNREAD

LABELS = {"PER": PERSON, "PERSON": PERSON, "ORG": ORGANISATION, "PRODUCT": PRODUCT}
LABELS |= dict.fromkeys(("LOC", "GPE", "FAC"), PLACE)
QUESTIONS, USES, MADE_UP = 220, 3, 10
chance = random.Random(0)


def sentences_of(paths):
    passages = (passage for path in paths for passage in read(Path(path), "utf-8", print))
    found = (s.text for p in passages for s in p.statements if s.form in ("prose", "item"))
    return [text for text in found if len(text) < 600]


def bert():
    tagger = pipeline(
        "ner", str(hub.fetch("dslim/bert-base-NER").folder), aggregation_strategy="first"
    )
    return lambda texts: [
        [(e["start"], e["end"], e["entity_group"]) for e in found] for found in tagger(texts)
    ]


def spacy_small():
    nlp = spacy.load(syntax._downloaded(), enable=["ner"])
    return lambda texts: [
        [(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in nlp.pipe(texts)
    ]


def names_in(texts):
    docs = zip(texts, parse(texts), strict=True)
    return [[m for m in mentions_in(Text(t, "prose", doc)) if m.type == UNREAD] for t, doc in docs]


def taught(texts):
    """A name that the teacher cuts otherwise teaches nothing."""
    kept = folders.cache() / f"taught-{content_key(texts)}.json"
    if not kept.exists():
        kept.write_text(json.dumps(bert()(texts)))
    for text, names, spans in zip(
        texts, names_in(texts), json.loads(kept.read_text()), strict=True
    ):
        for name in (
            m.text for m in names if m.text in text and (m.score > 0.3 or " " not in m.text)
        ):
            start = text.index(name)
            met = [span for span in spans if span[0] < start + len(name) and start < span[1]]
            if met and met[0][2] == "MISC" and " " not in name and not is_ordinary(name):
                continue  # it may well be a product
            if not met or text[met[0][0] : met[0][1]].removeprefix("The ").strip(".") == name:
                yield name, text, LABELS.get(met[0][2], OTHER) if met else OTHER


def capitalised(texts):
    """Headings and contracts give capitals to ordinary words, which stay `other`."""
    terms = {}
    for text, doc in zip(texts, parse(texts), strict=True):
        for start, end, _ in key_terms(doc):
            for term in (text[start:end], text[start:end].split()[-1]):
                if all(map(is_ordinary, term.split())) and term.split()[-1].title() not in KINDS:
                    terms[term.title()] = text.replace(term, term.title())
    for number, (term, text) in enumerate(terms.items()):
        yield term, text if number % 4 else term, OTHER


def written():
    blocks = Path(__file__).with_name("named_things.txt").read_text().split("\n## ")[1:]
    parts = {
        b.partition("\n")[0]: re.split(r" \| |\n", b.partition("\n")[2].strip()) for b in blocks
    }
    for kind in TYPES:
        own = parts[f"{kind} sentences"]
        for name in parts[kind]:
            for text in chance.sample(own, USES) + chance.sample(parts["any sentences"], USES):
                yield name, text.replace("_", name), kind
        for text in own * (MADE_UP if kind != OTHER else 0):
            first, second = chance.sample(parts["syllables"], 2)
            name = (first + second).capitalize()
            yield name, text.replace("_", name), kind
    for kind, texts in ((ORGANISATION, "organisation"), (OTHER, "other"), (OTHER, "any")):
        for text in parts[f"{texts} sentences"] * MADE_UP:
            name = "".join(chance.sample(string.ascii_uppercase, chance.randint(2, 4)))
            yield name, text.replace("_", name), kind


def fit(passages, questions, *files):
    lines = Path(questions).read_text().splitlines()[:QUESTIONS]
    needed = {key for line in lines for key in json.loads(line)["supports"]}
    records = (p for p in read(Path(passages), "utf-8", print) if p.record in needed)
    texts = [s.text for p in records for s in p.statements[:3] if len(s.text) < 600]
    texts += sentences_of(files)
    rows = [*taught(texts), *capitalised(texts), *written()]
    chance.shuffle(rows)
    vectors = torch.tensor(TextEncoder.load(BuildOptions()).encode([row[0] for row in rows]))
    words = torch.tensor([recogniser.features(name, text) for name, text, _ in rows])
    gold = torch.tensor([TYPES.index(row[2]) for row in rows])
    meaning = torch.zeros(vectors.shape[1], len(TYPES), requires_grad=True)
    table = torch.zeros(recogniser.BUCKETS, len(TYPES), requires_grad=True)
    optimizer = torch.optim.LBFGS([meaning, table], max_iter=150, line_search_fn="strong_wolfe")

    def loss():
        optimizer.zero_grad()
        logits = vectors @ meaning + table[words].sum(1)
        total = torch.nn.functional.cross_entropy(logits, gold, reduction="sum")
        (total := total + 0.05 * meaning.square().sum() + 1.0 * table.square().sum()).backward()
        return total

    optimizer.step(loss)
    print(len(rows), "names:", dict(Counter(row[2] for row in rows)))
    weights = {"meaning": meaning, "words": table}
    save_file({k: w.detach().half().numpy() for k, w in weights.items()}, recogniser.WEIGHTS)


def compare(gold, *places):
    wanted = json.loads(Path(gold).read_text())["types"]
    texts = sentences_of(sorted(p for place in places for p in Path(place).rglob("*.*")))
    uses = [
        (name, text, found.start())
        for name in wanted
        for text in [t for t in texts if re.search(rf"\b{re.escape(name)}\b", t)][:10]
        if (found := re.search(rf"\b{re.escape(name)}\b", text))
    ]
    sample, encoder = chance.sample(texts, 100), TextEncoder.load(BuildOptions())
    named = [(m.text, t) for t, own in zip(sample, names_in(sample), strict=True) for m in own]

    def report(title, labels, work):
        votes = defaultdict(Counter)
        for (name, *_), label in zip(uses, labels, strict=True):
            votes[name].update([label] if label else [])
        got = {name: max(TYPES[::-1], key=lambda t: votes[name][t]) for name in wanted}
        wrong = {name: kind for name, kind in got.items() if kind != wanted[name]}
        start = time.process_time()
        work()
        seconds = time.process_time() - start
        print(f"{title}: {len(got) - len(wrong)} of {len(got)}; {10 * seconds:.1f} ms a sentence")
        print("  wrong:", wrong)

    ours = recogniser.types_of(encoder, [use[:2] for use in uses])
    encoder.encode([])  # so that it remembers no name
    report("kgstore", ours, lambda: recogniser.types_of(encoder, named))
    for title, tag in (("spaCy", spacy_small()), ("bert-base-NER", bert())):
        labels = [
            next((LABELS.get(s[2], OTHER) for s in spans if s[0] <= at + 1 < s[1]), None)
            for (*_, at), spans in zip(uses, tag([use[1] for use in uses]), strict=True)
        ]
        report(title, labels, lambda tag=tag: tag(sample))


if __name__ == "__main__":
    {"fit": fit, "compare": compare}[sys.argv[1]](*sys.argv[2:])
