"""Corpora and retrieval. Both back ends pass the same tests, each on a real server."""

import base64
from concurrent.futures import ThreadPoolExecutor

import old_store
import pytest

from kgstore import KGStore, QuestionFile, StoreError
from kgstore.core.keys import content_key
from kgstore.corpus import writing
from kgstore.corpus.index import find_supports, open_index
from kgstore.language.words import query_for
from kgstore.science import builder
from kgstore.science.solver import ScienceSolver
from kgstore.store import drafts
from kgstore.store.connections import Connections
from kgstore.store.corpus import documents, find_corpus, require_corpus
from kgstore.store.database import Database, Login
from kgstore.store.passages import attach_passages
from kgstore.store.retrying import retrying

from conftest import EXAMPLES, PLAIN, cli, cli_json, raw, snapshot, spawn, write_lines

pytest_plugins = ["elastic_server"]

ASK = ("answer", "--question", "What attracts iron?", "-c", "magnets", "-c", "wool", *PLAIN)


@pytest.fixture
def small_batches(monkeypatch):
    """So that a few lines take many transactions, as a huge file does."""
    monkeypatch.setattr(writing, "_SENTENCES_AT_ONCE", 4)
    monkeypatch.setattr(drafts, "_SETTLED_AT_ONCE", 3)
    monkeypatch.setattr(drafts, "_RELEASED_AT_ONCE", 5)


@pytest.fixture
def add(backend, tmp_path):
    def add_lines(*lines, name="notes.txt", corpus="default"):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return cli("corpus", "add", tmp_path / name, "--corpus", corpus).stdout

    return add_lines


def supports(database, stem, choice, paper=False):
    index = open_index(database, require_corpus(database, "default"))
    return find_supports(index, [query_for(stem, choice)], paper=paper)[0]


def passages(database):
    corpus = require_corpus(database, "default")
    index = open_index(database, corpus)
    return [passage for d in documents(database, corpus) for passage in index.passages(d)]


def sentences(database):
    return [sentence for passage in passages(database) for sentence in passage.sentences]


def attach(database):
    """Brings the corpus into Neo4j, as extracting does."""
    corpus, found = require_corpus(database, "default"), passages(database)
    database.transact(lambda transaction: attach_passages(transaction, corpus, found))


def values(database, cypher):
    return sorted(value for row in raw(database, cypher) for value in row.values())


def paragraphs(path, *texts):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n\n".join(texts) + "\n", encoding="utf-8")
    return path


def records(path, *texts):
    """Each is a passage."""
    return write_lines(path, [{"id": text.split()[-1], "text": text} for text in texts])


def in_elasticsearch(elastic, database):
    name = f"kgstore-{require_corpus(database, 'default').index}"
    elastic.client.indices.refresh(index=name)
    return elastic.client.count(index=name)["count"]


def texts(database, stem, choice):
    return [support.sentence.text for support in supports(database, stem, choice)]


SYMBOLS = r'+ - && || ! ( ) { } [ ] ^ " ~ * ? : \ /'
AWKWARD = {
    "Plants take in CO₂ through their leaves.": (
        "What do plants take in (CO2 AND light)?",
        "CO_{2}",
    ),
    "Speed is measured in m/s by a radar gun.": ("Which unit of speed: a/b (x?", "m/s"),
    "X-rays pass through soft tissue.": ("What passes through tissue?", "x rays"),
    "El Niño warms the eastern Pacific.": ("What warms the Pacific?", "el nino"),
    "Roentgen worked in Wurzburg.": ("Where did Roentgen work?", "Würzburg"),
    "A NOT gate inverts its input.": ("Which gate has an input?", "a NOT gate"),
    "An AND gate needs a second input.": ("Which gate has an input?", "an AND gate"),
    "C++ programs join two tests with && or || operators.": ("Which programs?", "C++"),
    "C programs are short.": ("Which programs?", "C"),
    "The ratio {a:b} is written [a/b] or a*b^-1 by ~some authors.": (
        f"{SYMBOLS} written",
        "ratio*",
    ),
    "Gravity accelerates a stone at 9.8 m/s².": ('"Gravity is', "-9.8"),
}


def test_symbols_formulas_and_accents(database, add):
    add(*AWKWARD)
    assert {sentence: texts(database, *query)[:1] for sentence, query in AWKWARD.items()} == {
        sentence: [sentence] for sentence in AWKWARD
    }
    assert texts(database, SYMBOLS, SYMBOLS) == texts(database, "the", "OR") == []
    assert texts(database, " ".join(f"w{n}" for n in range(1500)) + " tissue", "rays")


def test_the_top_twenty_after_the_filters(database, add):
    noise = ["Magnets do not attract wool.", "Magnets can't attract.", "Magnets attract \ufffd."]
    noise += ["Magnets attract " + "very " * 100 + "much."]
    add(
        *noise,
        "Magnets attract.",
        "Magnets attract.",
        *(f"A magnet attracted {n} nails." for n in range(40)),
    )
    found = supports(database, "What attracts?", "a magnet", paper=True)
    assert len({support.sentence.text for support in found} - set(noise)) == 20
    assert found[0].sentence[1:4] == ("Magnets attract.", "notes.txt", 5)
    assert [s.score for s in found] == sorted((s.score for s in found), reverse=True)


def test_the_papers_filters_are_a_choice_and_hide_no_other_sentence(database, add):
    long = "A lodestone attracts " + "very " * 100 + "much."
    add(*(f"Magnets never attract {n}." for n in range(50)), long, "Big old magnets attract iron.")
    assert "never" in texts(database, "attract", "magnets")[0]
    assert texts(database, "attract", "lodestone") == [long]
    (found,) = supports(database, "attract", "magnets lodestone", paper=True)
    assert found.sentence.text == "Big old magnets attract iron."


def test_identifiers_rank_above_their_words(database, add):
    exact = {
        "--max-size": "You can set --max-size when the files on the disk grow too large for you.",
        "LOG_LEVEL": "You can set LOG_LEVEL when the files on the disk say too little for you.",
        "-V": "Set -V to see the version.",
        "--with": "Set --with to name a plug-in.",
        "os.path": "You can set os.path aside when the files on the disk are objects for you.",
    }
    add(*exact.values(), "Set max size.", "Set log level.", "Set -v.", "Set OS path.")
    assert {name: texts(database, "set", name)[0] for name in exact} == exact
    assert "Set max size." in texts(database, "set", "--max-size")


def test_a_title_stands_in_for_the_stem_alone(database, backend, tmp_path):
    titled = [
        {"id": t, "title": t, "text": f"The default is 10 {t[0]}."} for t in ("Retries", "Ages")
    ]
    cli("corpus", "add", write_lines(tmp_path / "options.jsonl", titled))
    assert texts(database, "How many retries?", "10") == ["The default is 10 R."]
    assert texts(database, "default", "retries") == []
    assert supports(database, "How many retries?", "10", paper=True) == ()


def test_passages_keep_their_text_and_order(database, backend, tmp_path):
    text = "Ducks swim. They also fly. Ducks swim. Geese honk."
    file = write_lines(tmp_path / "birds.jsonl", [{"id": "d1", "title": "Ducks", "text": text}])
    cli("corpus", "add", file)
    (passage,) = passages(database)
    assert (passage.title, passage.record, passage.text) == ("Ducks", "d1", text)
    assert [s.before for s in passage.sentences] == ["", "Ducks swim.", "", ""]
    attach(database)
    before = snapshot(database)
    attach(database)
    assert snapshot(database) == before
    rows = raw(
        database,
        "MATCH (:Corpus)-[:HAS_DOCUMENT]->(d)-[:HAS_PASSAGE]->(:Passage {record: 'd1'})"
        "-[e:HAS_SENTENCE]->(s)<-[:CONTAINS]-(d) RETURN s.text AS text ORDER BY e.position",
    )
    assert " ".join(row["text"] for row in rows) == text


def test_unchanged_text_keeps_its_nodes(database, backend, small_batches, tmp_path):
    kept = [f"Look here. Magnets attract nail{n}." for n in range(6)]
    (tmp_path / "a").mkdir()
    file = records(tmp_path / "a/notes.jsonl", kept[0], "Look here. Wool is warm.", *kept[1:])
    cli("corpus", "add", file.parent)
    attach(database)
    raw(database, "MATCH (n:Sentence|Passage) SET n.mine = true")

    records(file, "Stones are heavy.", "Ice is cold.", *kept)
    cli("corpus", "add", file.parent)
    assert "1 moved" in cli("corpus", "add", file.parent.rename(tmp_path / "b")).stdout
    assert values(database, "MATCH (p:Passage {mine: true}) RETURN p.record") == [
        f"nail{n}." for n in range(6)
    ]
    places = values(database, "MATCH (s:Sentence {mine: true}) RETURN [s.source, s.line]")
    assert places == [["b/notes.jsonl", line] for line in range(3, 9) for _ in "12"]
    assert supports(database, "attract", "nail5")[0].sentence[2:4] == ("b/notes.jsonl", 8)
    assert not raw(database, "MATCH (n) WHERE n:Draft OR (n)-[:UPDATES]->() RETURN n")
    assert len(values(database, "MATCH (s:Sentence) RETURN s.line")) == (
        14 if backend == "neo4j" else 12
    )

    cli("corpus", "add", records(tmp_path / "a.jsonl", kept[0]))
    assert len({sentence.key for sentence in sentences(database)}) == 16


class Killed(BaseException):
    pass


def test_a_replacement_is_whole_after_every_transaction(
    database, backend, small_batches, tmp_path, monkeypatch
):
    old = [f"Magnets attract nail{n}." for n in range(12)]
    new = [f"Magnets attract pin{n}." for n in range(7)] + old[6:]
    file, seen, transact = records(tmp_path / "notes.jsonl", *old), [], Database.transact
    cli("corpus", "add", file)
    attach(database)

    def watched(self, work):
        result = transact(self, work)
        found = sorted(supports(database, "attract", "magnets"), key=lambda s: s.sentence.line)
        assert [s.sentence.line for s in found] == list(range(1, len(found) + 1))
        held = values(database, "MATCH (:Corpus)-->(:Document)-[:CONTAINS]->(s) RETURN s.text")
        seen.append(([s.sentence.text for s in found], held))
        return result

    monkeypatch.setattr(Database, "transact", watched)
    cli("corpus", "add", records(file, *new))
    before, after = (old, sorted(old)), (new, sorted(new if backend == "neo4j" else old[6:]))
    assert min(seen.count(before), seen.count(after)) > 2
    assert seen == [before] * seen.count(before) + [after] * seen.count(after)


@pytest.mark.parametrize("last", ["stage", "publish"])
def test_the_next_add_clears_up_after_a_stopped_one(
    database, backend, small_batches, tmp_path, monkeypatch, request, last
):
    old = [f"Big old magnets attract nail{n}." for n in range(8)]
    new = [f"Magnets attract pin{n}." for n in range(40)] + old
    file = records(tmp_path / "notes.jsonl", *old)
    cli("corpus", "add", file)
    attach(database)
    version = require_corpus(database, "default").version

    def stop(*_):
        raise Killed

    with monkeypatch.context() as patch, KGStore() as store, pytest.raises(Killed):
        if last == "stage":
            patch.setattr(drafts.Editor, "publish", stop)
        else:
            patch.setattr(drafts.Editor, "_settle_some", lambda *_: False)
            patch.setattr(drafts.Editor, "discard", stop)
        store.add_to_corpus([records(file, *new)])
    assert (require_corpus(database, "default").version == version) == (last == "stage")
    if last == "stage":  # the draft's 40 better hits crowd out none
        assert sorted(texts(database, "attract", "magnets")) == old

    cli("corpus", "add", file)
    assert [s.text for s in sentences(database)] == new
    assert not raw(database, "MATCH (n) WHERE n:Draft OR (n)-[:UPDATES]->() RETURN n")
    lines = values(database, "MATCH (s:Sentence) RETURN s.line")
    assert lines == list(range(1 if backend == "neo4j" else 41, 49))
    if backend == "elasticsearch":
        assert in_elasticsearch(request.getfixturevalue("elastic"), database) == 48


def test_a_second_add_during_the_first_loses_nothing(database, backend, tmp_path, monkeypatch):
    file = paragraphs(tmp_path / "notes.txt", *(f"Magnets attract nail{n}." for n in range(30)))
    monkeypatch.setattr(writing, "_SENTENCES_AT_ONCE", 1)
    publish, others = drafts.Editor.publish, []

    def start_another_first(editor, swaps):
        others.append(spawn("corpus", "add", file))
        assert "Waiting for another change" in others[0].stderr.readline()
        publish(editor, swaps)

    monkeypatch.setattr(drafts.Editor, "publish", start_another_first)
    cli("corpus", "add", file)
    others[0].kill()
    others[0].communicate()
    assert len(sentences(database)) == cli_json("corpus", "list")[0]["sentences"] == 30
    assert "1 unchanged" in cli("corpus", "add", file).stdout


def test_searches_during_changes_see_whole_documents(database, backend, tmp_path):
    editions = [[f"Magnets attract {kind}{n}." for n in range(15)] for kind in ("nail", "pin")]
    file = records(tmp_path / "notes.jsonl", *editions[0])
    with KGStore() as store, ThreadPoolExecutor(1) as thread:
        store.add_to_corpus([file])
        changes = thread.submit(
            lambda: [store.add_to_corpus([records(file, *editions[n % 2])]) for n in range(1, 5)]
        )
        while not changes.done():
            found = retrying(lambda: texts(database, "attract", "magnets"))
            assert set(found) in map(set, editions)
        assert [change.files for change in changes.result()] == [1] * 4


def test_threads_add_at_once(database, backend, tmp_path):
    files = [paragraphs(tmp_path / f"{n}.txt", f"Magnets attract nail{n}.") for n in range(3)]
    with KGStore() as store, ThreadPoolExecutor(6) as threads:
        changes = list(threads.map(lambda file: store.add_to_corpus([file]), files * 2))
    assert sum(change.files for change in changes) == 3
    assert len(texts(database, "attract", "magnets")) == require_corpus(database, "default").files


def test_a_file_that_turns_out_bad_keeps_its_old_version(database, add, small_batches, tmp_path):
    add("Magnets attract iron.")
    good = "".join(f"Magnets attract nail{n}.\n\n" for n in range(700)).encode()
    (tmp_path / "notes.txt").write_bytes(good + b"Caf\xe9.")
    paragraphs(tmp_path / "wool.txt", "Wool attracts dust.")
    assert "earlier version is kept" in cli("corpus", "add", tmp_path, status=2).stderr
    assert [s.text for s in sentences(database)] == ["Magnets attract iron.", "Wool attracts dust."]
    assert not raw(database, "MATCH (n) WHERE n:Draft OR n.text CONTAINS 'nail' RETURN n")


def test_removed_text_goes_at_once_and_an_erase_follows_its_file(database, add, tmp_path):
    add("Wool attracts dust.", name="wool.txt")
    add("Zircon magnets attract iron.", "Stones are heavy.")
    cli(*ASK)
    cli("answer", "--question", "What is heavy?", "-c", "ice", "-c", "gas", *PLAIN)
    add("Stones are heavy.")
    assert not [item for item in snapshot(database) if "zircon" in item.lower()]
    cli("corpus", "add", (tmp_path / "notes.txt").rename(tmp_path / "moved.txt"))
    cli("corpus", "remove", tmp_path / "moved.txt")
    assert texts(database, "attract", "magnets") == [] and len(cli_json("list")) == 2

    assert "deleted 1 graph" in cli("corpus", "remove", "--erase", tmp_path / "moved.txt").stdout
    assert [entry["question"] for entry in cli_json("list")] == ["What is heavy?"]
    assert "no file called" in cli("corpus", "remove", "--erase", tmp_path / "x", status=2).stderr


def test_adding_twice_changes_nothing_and_a_change_replaces(database, add):
    add("Magnets attract iron.", "Wool attracts dust.")
    before = snapshot(database)
    assert "1 unchanged" in add("Magnets attract iron.", "Wool attracts dust.")
    assert snapshot(database) == before
    add("Magnets attract nickel.")
    assert texts(database, "attract", "magnets wool") == ["Magnets attract nickel."]
    assert cli_json("corpus", "list")[0]["sentences"] == 1


def test_another_corpus_moves_no_score(database, add):
    add("Magnets attract iron.", "Wool is warm.")
    before = supports(database, "attract", "magnets")
    add("Magnets attract pins.", "Magnets attract nails.", name="other.txt", corpus="other `'}")
    assert supports(database, "attract", "magnets") == before


def test_a_changed_corpus_rebuilds_and_an_absent_one_serves_only_imports(database, add, tmp_path):
    def evidence():
        return cli_json(*ASK, "--method", "ir")[0]["paths"][0]["steps"][-1]

    assert "kgstore corpus add" in cli(*ASK, "--kind", "science", status=2).stderr
    add("Magnets attract iron.")
    add("Wool is warm.", name="wool.txt")
    assert evidence()["text"] == "Magnets attract iron."
    add("Stones are heavy.", "Strong magnets attract iron bars.")
    expected = ("Strong magnets attract iron bars.", "notes.txt", 2, None)
    assert tuple(map(evidence().get, ("text", "source", "line", "page"))) == expected
    assert not raw(database, "MATCH (s:Sentence {text: 'Magnets attract iron.'}) RETURN s")
    assert len(cli_json("list")) == 1

    cli("corpus", "remove", tmp_path / "wool.txt")
    answer = cli(*ASK).stdout
    exported = cli("export").stdout
    cli("corpus", "remove", "--all")
    assert "no corpus" in cli(*ASK, "--kind", "science", status=2).stderr
    cli("delete", "--all")
    cli("import", "-", input=exported)
    served = cli(*ASK)
    assert served.stdout == answer and "is not here" in served.stderr
    cli("delete", "--all")
    assert cli_json("stats") == [{"nodes": {}, "relationships": {}}]


def test_extracting_a_corpus_resumes_and_outlives_questions(backend):
    cli("corpus", "add", EXAMPLES / "corpus")
    cli(*ASK)
    (listed,) = cli_json("corpus", "list")
    assert 0 < listed["extracted"] < listed["sentences"]
    assert (
        f"Extracted {listed['sentences'] - listed['extracted']} " in cli("corpus", "extract").stdout
    )
    assert "Extracted 0 " in cli("corpus", "extract").stdout
    cli("delete", "--all")
    result = cli("query", "term-facts", "--param", "term=The Magnet")
    assert "(Magnets; attract; nickel)" in result.stdout and "(100%)" in result.stderr


def test_an_unreadable_file_costs_nothing_stored(database, add, tmp_path):
    add("Magnets attract iron.")
    (tmp_path / "notes.txt").write_bytes("Café magnets attract.".encode("cp1252"))
    (tmp_path / "more.md").write_text("Wool attracts dust.")
    assert "--encoding" in cli("corpus", "add", tmp_path, status=2).stderr
    assert len(texts(database, "attract", "magnets wool")) == 2
    cli("corpus", "add", tmp_path, "--encoding", "cp1252")
    assert texts(database, "attract", "cafe") == ["Café magnets attract."]


def test_only_retrieved_sentences_enter_neo4j(database, with_elastic):
    cli("corpus", "add", EXAMPLES / "corpus")
    assert "Sentence" not in cli_json("stats")[0]["nodes"]
    cli(*ASK)
    assert cli_json("stats")[0]["nodes"]["Sentence"] == 1


def test_elasticsearch_logins(database, with_elastic, monkeypatch):
    # This build of the server cannot issue API keys. A wrong one shows that the key is sent.
    for variable in ("ELASTICSEARCH_PASSWORD", "ELASTICSEARCH_API_KEY"):
        with monkeypatch.context() as patch:
            patch.setenv(variable, base64.b64encode(b"wrong:wrong").decode())
            assert "refused the login" in cli("corpus", "add", EXAMPLES / "corpus", status=3).stderr
    assert cli_json("doctor")[-1]["detail"].startswith("answers")


def test_elasticsearch_says_why_it_refuses(database, with_elastic, tmp_path, monkeypatch):
    database.login = Login.from_environment()
    cli("corpus", "add", paragraphs(tmp_path / "a.txt", "Magnets attract iron."))
    name = f"kgstore-{require_corpus(database, 'default').index}"
    more = paragraphs(tmp_path / "b.txt", "Wool is warm.")
    with_elastic.client.indices.put_settings(index=name, settings={"blocks.write": True})
    said = cli("corpus", "add", more, status=3).stderr
    assert "index write" in said and "refused the login" not in said
    with_elastic.client.indices.put_settings(index=name, settings={"blocks.write": False})
    with_elastic.client.indices.put_mapping(index=name, properties={"text": {"type": "long"}})
    assert "failed to parse field [text]" in cli("corpus", "add", more, status=3).stderr
    assert texts(database, "attract", "magnets") == ["Magnets attract iron."]

    with_elastic.client.indices.delete(index=name)
    assert "has no index" in cli("corpus", "add", more, status=3).stderr
    cli("corpus", "remove", "--all")
    assert cli_json("stats") == [{"nodes": {}, "relationships": {}}]


def test_connections_name_the_search_server(database, elastic, tmp_path):
    given = Connections(elasticsearch_url=elastic.url, elasticsearch_password=elastic.password)
    with KGStore(connections=given) as store:
        store.add_to_corpus([paragraphs(tmp_path / "a.txt", "Magnets attract iron.")])
        assert store.corpora()[0]["backend"] == "elasticsearch"
    assert find_corpus(database, "default") is None


def test_an_index_of_format_1_keeps_working(database, with_elastic, tmp_path):
    lines = ["Magnets attract iron.", "Magnets do not attract wool.", "Ice is cold."]
    file = paragraphs(tmp_path / "notes.txt", " ".join(lines))
    corpus = content_key("corpus", "default", "elasticsearch")
    document = content_key(corpus, str(file))
    keys = [content_key(document, 1, n, text) for n, text in enumerate(lines)]
    stems = {"type": "text", "analyzer": "whitespace", "index_options": "freqs"}
    with_elastic.client.indices.create(
        index="kgstore-old",
        mappings={
            "dynamic": False,
            "_source": {"excludes": ["stems"]},
            "properties": {"document": {"type": "keyword"}, "stems": stems},
        },
    )
    for key, text, words in zip(keys, lines, ["magnet attract iron", None, "ic cold"], strict=True):
        stored = {"document": document, "text": text, "source": file.name, "line": 1}
        with_elastic.client.index(
            index="kgstore-old", id=key, document={**stored, "stems": words}, refresh=True
        )
    version = content_key("elasticsearch", [(str(file), "digest")])[:12]
    raw(
        database,
        "CREATE (:Corpus {kg_key: $corpus, name: 'default', index: 'old', "
        "backend: 'elasticsearch'})"
        "-[:HAS_DOCUMENT]->(:Document {kg_key: $key, path: $path, digest: 'digest', sentences: 3}) "
        "CREATE (:Graph {kg_key: 'g', corpus: 'default', corpus_version: $version})-[:TESTS]->"
        "(:Hypothesis)-[:SUPPORTED_BY]->(:Sentence {kg_key: $cited, text: $text, line: 1, "
        "source: 'notes.txt', corpus: 'default'}) "
        "WITH 1 AS one MATCH (s:Store) SET s = {kg_key: 'kgstore', format: 1}",
        **{"corpus": corpus, "key": document, "path": str(file), "version": version},
        **{"cited": keys[0], "text": lines[0]},
    )
    old_store.upgrade(database)
    assert values(database, "MATCH (:Document)-[:CONTAINS]->(s) RETURN s.kg_key") == keys[:1]

    database.login = Login.from_environment()
    assert sorted(texts(database, "attract", "magnets")) == lines[:2]
    assert require_corpus(database, "default").version == version
    assert [passage.text for passage in passages(database)] == [" ".join(lines)]
    cli("corpus", "add", file)
    assert [sentence.key for sentence in sentences(database)] == keys
    assert in_elasticsearch(with_elastic, database) == 3


def test_elasticsearch_stopping_in_a_build(with_elastic, store, monkeypatch):
    store.add_to_corpus([EXAMPLES / "corpus"])
    questions = list(QuestionFile(EXAMPLES / "science.jsonl"))
    build = builder.build

    def build_then_stop(*arguments):
        graphs = build(*arguments)
        with_elastic.kill()
        return graphs

    monkeypatch.setattr(ScienceSolver, "batch_size", 1)
    with monkeypatch.context() as patch, pytest.raises(StoreError, match="Cannot reach Elastic"):
        patch.setattr(builder, "build", build_then_stop)
        store.build(questions)
    with_elastic.start()
    assert store.build(questions).built == 3
