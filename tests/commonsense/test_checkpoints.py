"""The tokens that encoder-decoder knowledge models are given, and the sentences made of tails."""

import pytest

from kgstore.commonsense import phrasing
from kgstore.commonsense.model import KnowledgeModel
from kgstore.commonsense.wording import read_question
from kgstore.models.source import named
from kgstore.values.options import BuildOptions, Decoding
from kgstore.values.relations import OTHERS, RELATIONS

import tiny_models

pytestmark = pytest.mark.slow
HEAD = ["ĠPersonX", "Ġlost", "Ġplates"]


def tokens_given(folder, model_format):
    """The encoder's and the decoder's tokens when scoring "sad to", then when generating."""
    options = BuildOptions(model_format=model_format, device="cpu", precision="fp32")
    model = KnowledgeModel.load(named(str(folder)), options)
    spelt, encoded, seen = model.language_model.tokenizer.convert_ids_to_tokens, [], []

    def encoding(_, __, given, output):
        encoded.append((spelt(given["input_ids"][0].tolist()), output[0]))

    def decoding(_, __, given):
        source, states = encoded[-1]
        assert given["encoder_hidden_states"].equal(states), "the decoder must read that source"
        seen.append([source, spelt(given["input_ids"][0].tolist())])

    network = model.language_model.network
    network.get_encoder().register_forward_hook(encoding, with_kwargs=True)
    network.get_decoder().register_forward_pre_hook(decoding, with_kwargs=True)
    cast = read_question("Ana lost plates.", "How would Ana feel?").cast
    prompt = model.format.prompt("Ana lost plates.", RELATIONS["xReact"], cast)
    model.score([(prompt, model.format.write("sad to", cast))])
    model.generate([[prompt]], Decoding.parse("greedy"), 0)
    return seen[:2]


@pytest.mark.parametrize(("model_format", "marker"), [("auto", ["[GEN]"]), ("comet-aaai", [])])
def test_comet_bart_is_given_the_tokens_it_was_trained_on(tmp_path, model_format, marker):
    scoring, generating = tokens_given(tiny_models.save("bart", tmp_path, comet=True), model_format)
    source = ["<s>", *HEAD, "xReact", *marker, "</s>"]
    assert scoring == [source, ["<s>", "Ġsad"]]
    assert generating == [source, ["<s>"]]


def test_relations_that_are_plain_words_keep_their_spaces(tmp_path):
    (source, _), _ = tokens_given(tiny_models.save("bart", tmp_path), "comet")
    assert "".join(source) == "<s>ĠPersonXĠlostĠplatesĠxReactĠ[GEN]</s>"


@pytest.mark.parametrize(
    ("architecture", "model_format", "start", "tail"),
    [("t5", "comet", ["<pad>"], "sad"), ("bart", "phrases", ["</s>", "<s>"], "Ġsad")],
)
def test_other_models_start_as_their_config_says(tmp_path, architecture, model_format, start, tail):
    scoring, generating = tokens_given(tiny_models.save(architecture, tmp_path), model_format)
    assert "".join(scoring[1]) == "".join([*start, tail])
    assert generating[1] == start and not scoring[0][0].startswith("Ġ")


@pytest.mark.parametrize(
    ("tail", "said"),
    [
        ("uses the ladder", "use the ladder"),
        ("is thanked", "are thanked"),
        ("doesn't have a ladder", "don't have a ladder"),
        ("has to pay", "have to pay"),
        ("quickly tries it", "quickly try it"),
        ("smiles and cheers", "smile and cheer"),
        ("goes home, washes up and thanks Kai", "go home, wash up and thank Kai"),
        ("gets hugs and kisses", "get hugs and kisses"),
        ("learns that Kai lies", "learn that Kai lies"),
        ("pass the test", "pass the test"),
        ("got wet", "got wet"),
    ],
)
def test_an_effect_on_others_has_plural_verbs(tail, said):
    assert phrasing.statement(tail, RELATIONS["oEffect"], OTHERS) == f"Others {said}."
    assert phrasing.statement(tail, RELATIONS["oEffect"], "Lena") == f"Lena {tail}."
