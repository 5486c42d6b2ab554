"""A word that is added can swallow part of another, so every verb is tried in a sentence."""

import pytest

from bot.language.vocabulary import load, split
from tests.support.speech import heard, stage

BATTLE = stage({"アン": "E5", "Bob": "C5"}, {"オークA": "E2", "オークB": "H5"})
SENTENCES = {
    "walk": ("E3に", "to e3", "walk E3"),
    "run": ("E3に", "to e3", "run E3"),
    "approach": ("オークAに", "orc a", "walk E3"),
    "attack": ("オークAを", "orc a", "attack オークA"),
    "shoot": ("オークAを", "orc a", "shoot オークA"),
    "magic": ("オークAに", "orc a", "cast オークA"),
    "heal": ("Bobを", "bob", "heal Bob"),
}


def forms(verb):
    """Each Japanese word of a verb, plain and polite."""
    words, rows = load("verbs")["verbs"][verb], load("grammar")["godan"]
    for word in split(words.get("noun", "")):
        yield from (word, word + "します")
    for word in split(words.get("ichidan", "")):
        yield from (word, word[:-1] + "ます")
    for word in split(words.get("godan", "")):
        yield from (word, word[:-1] + rows[word[-1]][0] + "ます")


@pytest.mark.parametrize("verb", SENTENCES)
def test_every_word_of_a_verb_declares_it(verb):
    before, after, means = SENTENCES[verb]
    special = split(load("grammar")["caution"]["special"])
    texts = [f"私は{before}{form}" for form in forms(verb)]
    texts += [f"I {word} {after}" for word in split(load("verbs")["verbs"][verb]["en"])]
    expected = {
        text: "?" if any(word.rstrip("る") in text for word in special) else means for text in texts
    }
    assert {text: got for text in texts if (got := heard(text, BATTLE)) != expected[text]} == {}


@pytest.mark.parametrize("verb", SENTENCES)
def test_no_verb_declares_in_the_past_or_as_a_condition_or_denied(verb):
    before, rows = SENTENCES[verb][0], load("grammar")["godan"]
    texts = []
    for word in split(load("verbs")["verbs"][verb].get("godan", "")):
        row = max(filter(word.endswith, rows), key=len)
        stem, te, negative, *_ = (word.removesuffix(row) + ending for ending in rows[row])
        past = te[:-1] + ("た" if te[-1] == "て" else "だ")
        endings = (past, past + "らE4に行く", stem + "ました", stem + "ません", negative + "ない")
        texts += [before + ending for ending in endings]
    assert texts
    assert {text: got for text in texts if (got := heard(text, BATTLE)) != "-"} == {}
