"""The built-in examples show what their titles say."""

import samehand
from samehand.web.examples import examples

INPUTS = {example.title: example.inputs for example in examples()}


def by_author(files):
    authors = {}
    for name, text in files.items():
        authors.setdefault(name.split("/")[0], []).append(text)
    return authors


def verdict(title):
    (questioned,), known = (INPUTS[title][field].values() for field in ("questioned", "known"))
    reference = by_author(INPUTS[title].get("reference", {})) or None
    return samehand.compare(questioned, list(known), reference=reference).verdict


def test_the_comparisons_reach_each_verdict():
    titles = "One voice", "Two voices, with reference texts", "Too short to tell"
    assert list(map(verdict, titles)) == ["same", "different", "inconclusive"]


def test_only_the_false_claim_is_flagged():
    new, known = map(by_author, INPUTS["Ten writers, one false claim"].values())
    assert [text.author for text in samehand.screen(new, known) if text.verdict == "different"] == ["Bea"]
