"""The walk's Cypher and the readings', beside plain Python, on graphs made at random."""

import random
from collections import Counter, defaultdict
from math import exp, log, sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgstore import Reasoning
from kgstore.corpus.shortlisting import shortlist
from kgstore.store import replies, walk
from kgstore.store.corpus import Corpus
from kgstore.store.entities import Home
from kgstore.store.queries import cypher
from kgstore.store.reasoning import choice_rows
from kgstore.values.asking import WAYS, ReadingWeights
from kgstore.values.walk import Focus, WalkWeights

from conftest import raw, wipe

WORDS = ("pump", "valve", "chair", "built", "river", "stone", "oil")
ENTITIES = tuple("abcdefg")
CORPUS = Corpus("c", "c", "neo4j", "i", "v", 1, 1, True, 0, False)
HOME = Home("c", "neo4j")


def unit(chance):
    vector = [chance.gauss(0, 1) for _ in range(4)]
    return [value / sqrt(sum(v * v for v in vector)) for value in vector]


def random_passages(chance):
    def links(most):
        return {e: chance.uniform(0.1, 1) for e in chance.sample(ENTITIES, chance.randint(0, most))}

    return {
        f"p{n}": {
            "vector": unit(chance),
            "about": links(1),
            "sentences": [
                {
                    "words": chance.choices(WORDS, k=3),
                    "verb": chance.choice(WORDS),
                    "links": links(2),
                }
                for _ in range(chance.randint(1, 2))
            ],
        }
        for n in range(chance.randint(1, 9))
    }


def words_of(passage):
    return [word for sentence in passage["sentences"] for word in sentence["words"]]


def write(database, passages):
    """A new `encoder` each time, since a search remembers what it has read under a key."""

    def edges(links):
        return [{"entity": HOME.key(e), "term": e, "score": score} for e, score in links.items()]

    rows = [
        {
            "key": key,
            "vector": passage["vector"],
            "words": "".join(f" {word} " for word in words_of(passage)),
            "length": len(words_of(passage)),
            "about": edges(passage["about"]),
            "sentences": [
                {
                    "key": f"{key}.{n}",
                    "text": " ".join(s["words"]),
                    "verb": s["verb"],
                    "links": edges(s["links"]),
                }
                for n, s in enumerate(passage["sentences"])
            ],
        }
        for key, passage in passages.items()
    ]
    wipe(database)
    raw(
        database,
        """
        FOREACH (e IN $entities |
          CREATE (:Entity {kg_key: e[0], name: e[1], form: e[1]}), (:Term {kg_key: e[1]}))
        CREATE (:Corpus {kg_key: 'c', index: 'i'})-[:HAS_DOCUMENT]->(d:Document)
        FOREACH (row IN $rows |
          CREATE (d)-[:HAS_PASSAGE]->(p:Passage {kg_key: row.key, vector: row.vector,
                                                 words: row.words, length: row.length,
                                                 encoder: randomUUID()})
          FOREACH (link IN row.about | MERGE (e:Entity {kg_key: link.entity})
            CREATE (p)-[:DESCRIBES {score: link.score, passage: row.key}]->(e))
          FOREACH (s IN row.sentences |
            CREATE (p)-[:HAS_SENTENCE]->(sentence:Sentence {kg_key: s.key, text: s.text})
            CREATE (sentence)-[:STATES]->(t:Predicate {text: s.verb, tuple: s.verb, extractor: 'x'})
            FOREACH (link IN s.links | MERGE (e:Entity {kg_key: link.entity})
              CREATE (sentence)-[:MENTIONS {score: link.score, passage: row.key,
                                            term: link.term}]->(e))
            FOREACH (link IN s.links[..1] | MERGE (term:Term {kg_key: link.term})
              CREATE (t)-[:OBJ]->(term))))
        """,
        rows=rows,
        entities=[(HOME.key(entity), entity) for entity in ENTITIES],
    )


def parameters_for(database, wording, weights):
    found = shortlist(database, CORPUS, wording, Focus(), weights)
    return walk.query_parameters(CORPUS, "x", wording, weights, 1, found)


def weighted(weights, scores):
    return sum(weights[name] * score for name, score in scores.items())


def plain_walk(passages, wording, weights):
    """By method, each passage's score."""
    asked, counts = wording.stems, {key: Counter(words_of(p)) for key, p in passages.items()}
    usual = 0.001 + sum(c.total() for c in counts.values()) / len(counts)
    holding = {word: sum(word in c for c in counts.values()) for word in asked}
    idf = {word: log(1 + (len(counts) - n + 0.5) / (n + 0.5)) for word, n in holding.items()}
    bm25 = {
        key: {w: idf[w] * c[w] / (c[w] + 1.2 * (0.25 + 0.75 * c.total() / usual)) for w in asked}
        for key, c in counts.items()
    }
    best = 1e-9 + max(sum(parts.values()) for parts in bm25.values())
    fit = {
        key: {
            "words": sum(bm25[key].values()) / best,
            "meaning": sum(a * b for a, b in zip(p["vector"], wording.vector, strict=True)),
        }
        for key, p in passages.items()
    }
    shortlist = sorted(fit, key=lambda key: -weighted(weights.direct, fit[key]))[
        : weights.shortlist
    ]
    edges = defaultdict(list)  # by entity: a passage, the edge's score, and its sentence if any
    for key, passage in passages.items():
        for sentence in (None, *passage["sentences"]):
            for entity, score in (sentence["links"] if sentence else passage["about"]).items():
                edges[entity].append((key, score, sentence))

    def followed(entity):
        kinds = Counter(sentence is None for *_, sentence in edges[entity])
        return [edge for edge in edges[entity] if kinds[edge[2] is None] <= weights.many]

    def topics(entity):
        return sum(sentence is None for *_, sentence in edges[entity])

    starts = {key: {**fit[key], "topic": 0, "name": 0} for key in shortlist[: 3 * weights.first]}
    for entity, start, end, stems in wording.names:
        rarity = sum(idf[stem] for stem in stems)
        whole = not any(
            topics(n.form)
            and n.start <= start
            and n.end >= end
            and (n.start, n.end) != (start, end)
            for n in wording.names
        )
        for key, score, sentence in followed(entity):
            if not sentence or len(edges[entity]) <= weights.few:
                scores = starts.setdefault(key, {**fit[key], "topic": 0, "name": 0})
                score *= rarity / (rarity + 5)
                scores["name"] = max(scores["name"], score / len(edges[entity]))
                if whole and not sentence:
                    scores["topic"] = max(scores["topic"], score / topics(entity))

    def steps(path):
        left = [word for word in asked if not any(word in counts[key] for key in path)]
        linking = {}
        for entity, links in edges.items():
            exits = [
                {
                    "spread": log(len(links)),
                    "asked": any(name.form == entity for name in wording.names),
                    "mention": score if s else 0,
                    "sentence": log(1 + len({*asked} & {*s["words"]})) if s else 0,
                    "tuple": bool(s) and s["verb"] in asked and next(iter(s["links"])) == entity,
                }
                for key, score, s in links
                if key == path[-1] and len(links) > 1
            ]
            for key, score, sentence in followed(entity) if exits else ():
                if key not in path and (
                    len(links) <= weights.few or not sentence or key in shortlist
                ):
                    way = max(weighted(weights.step, exit) for exit in exits)
                    way += 0 if sentence else weights.step["topic"] * score
                    linking[key] = max(way, linking.get(key, way))
        return {
            key: exp(
                way
                + weighted(weights.step, fit[key] | {"rest": sum(map(bm25[key].get, left)) / best})
            )
            for key, way in linking.items()
        }

    def normalised(found, most, stop=0):
        kept = Counter(found).most_common(most)
        return {key: weight / (stop + sum(weight for _, weight in kept)) for key, weight in kept}

    level = normalised(
        {(k,): exp(weighted(weights.start, s)) for k, s in starts.items()}, weights.first
    )
    paths = {}
    for beta in weights.beta:
        paths |= {path: beta * probability for path, probability in level.items()}
        level = {
            (*path, key): probability * share
            for path, probability in Counter(level).most_common(weights.beam)
            for key, share in normalised(
                steps(path), weights.kept, exp(weights.step["stop"])
            ).items()
        }
    through = defaultdict(list)
    for path, share in normalised(paths, None).items():
        for key in path:
            through[key].append(share)
    return {
        "direct": normalised({k: exp(weighted(weights.direct, fit[k])) for k in shortlist}, None),
        "marginal": {key: sum(shares) for key, shares in through.items()},
        "max": {key: max(shares) for key, shares in through.items()},
    }


@settings(max_examples=20)
@given(seed=st.integers())
def test_the_walk_equals_plain_python(database, seed):
    chance = random.Random(seed)
    passages, asked = random_passages(chance), chance.sample(WORDS, chance.randint(0, 4))
    names = [
        walk.Name(entity, start, start + chance.randint(1, 3), asked[: chance.randint(0, 2)])
        for entity in chance.sample(ENTITIES, chance.randint(0, 3))
        for start in [chance.randint(0, 2)]
    ]
    usual = WalkWeights()
    weights = WalkWeights(
        *({name: chance.uniform(-2, 2) for name in group} for group in usual[:3]),
        beta=tuple(chance.uniform(0.1, 3) for _ in range(chance.randint(1, 4))),
        **{
            name: chance.randint(1, 6)
            for name in ("first", "beam", "kept", "shortlist", "few", "many")
        },
    )
    wording = walk.Wording(asked, names, unit(chance))
    write(database, passages)
    parameters = parameters_for(database, wording, weights)
    expected = plain_walk(passages, wording, weights)
    for method, scores in expected.items():
        found = walk.run_walk(database, method, parameters).scores[method]
        assert found == pytest.approx(scores, abs=1e-4)
        assert list(found.values()) == sorted(found.values(), reverse=True)


def test_a_long_question_does_not_multiply_the_walks_memory(database):
    words, chance = [f"word{n}" for n in range(60)], random.Random(0)
    sentence = {"words": words[:10], "verb": "built", "links": {}}
    passage = {"vector": unit(chance), "about": {}, "sentences": [sentence]}
    write(database, {f"p{n}": passage for n in range(500)})
    wording = walk.Wording(words, [], unit(chance))
    parameters = parameters_for(database, wording, WalkWeights())
    query = "PROFILE " + cypher("reason/walk/paths")
    profile = database._driver.execute_query(query, parameters).summary.profile
    assert profile["args"]["GlobalMemory"] < 500 * 20_000


@settings(max_examples=15)
@given(seed=st.integers(), method=st.sampled_from(("marginal", "max", "direct")))
def test_an_answer_is_the_marginal_of_its_readings(database, seed, method):
    chance, usual = random.Random(seed), ReadingWeights()
    rows = [
        {
            "kg_key": f"r{n}",
            **dict.fromkeys(("text", "form"), chance.choice("xyz")),
            "way": chance.choice(WAYS),
            "level": chance.randint(0, 3),
            "margin": chance.uniform(-5, 15),
            "stranger": chance.random(),
            **{
                name: chance.random() for name in chance.sample([*usual.weights, method, method], 5)
            },
        }
        for n in range(chance.randint(0, 8))
    ]
    wipe(database)
    create = """CREATE (g:Graph {kg_key: 'g'})
                FOREACH (r IN $rows | CREATE (g)-[:TESTS]->(n:Reading) SET n = r)"""
    raw(database, create, rows=rows)
    paths = defaultdict(list)
    for row in (row for row in rows if method in row):
        own = {"bias": 1, "margin": row["margin"], "share": log(row[method] + 0.001)}
        own["stranger"] = row["stranger"]
        others = {name: row.get(name, 0) for name in usual.weights}
        weight = exp(weighted(usual.ways[row["way"]], own) + weighted(usual.weights, others))
        paths[row["text"]].append((weight * (2 if row["level"] else 1), row["level"]))
    pool = max if method == "max" else sum
    weights = {text: pool(weight for weight, _ in found) for text, found in paths.items()}
    expected = {
        t: w / (1 + sum(weights.values())) for t, w in (weights | {"No sure answer": 1}).items()
    }
    best = max(weights, key=weights.get, default=None)
    if not best or expected[best] < usual.thresholds[0]:
        best = "No sure answer"

    parameters = replies.query_parameters(Reasoning(method=method, beta=(1, 2)))
    found = choice_rows(database, "open", ["g"], parameters)["g"]
    assert {row["text"]: row["probability"] for row in found} == pytest.approx(expected)
    assert [row["text"] for row in found if row["best"]] == [best]
