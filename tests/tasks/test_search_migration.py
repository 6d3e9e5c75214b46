"""Indexes that release 0.2.0 wrote."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import samehand
from samehand import Index, SamehandError
from samehand.files.streams import ReadOptions
from samehand.tasks.search import migration
from samehand.tasks.search import writing as segment_writing
from samehand.tasks.search.folder import read_contents, writing
from samehand.tasks.search.snapshot import Snapshot
from samehand.verifier.storage import SHIPPED

STORED = Path(__file__).parents[1] / "stored"
OWN_MODEL = STORED / "model-2"
QUERY, OLD_HITS = json.loads((STORED / "index-1.json").read_bytes())


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(STORED / "index-1", tmp_path / "index")


@pytest.fixture
def as_shipped(old, monkeypatch):
    """The shipped model of that release is too large to keep here, so the small one stands in for it."""
    monkeypatch.setitem(migration.SUPERSEDED, read_contents(old).model, SHIPPED)


def records(folder):
    return [record for segment in Snapshot.now(folder).segments for record in segment.records()]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*") if path.suffix != ".lock"}


def assert_scored_by(model, hits):
    texts = {record.document: record.text for record in records(STORED / "index-1")}
    expected = {name: samehand.compare(QUERY, text, model=model).log10_lr for name, text in texts.items()}
    assert {hit.document: hit.log10_lr for hit in hits} == pytest.approx(expected, abs=1e-4)


def test_an_index_with_a_users_model_keeps_it_and_its_texts_and_gains_the_limits(old):
    hits = samehand.search(old, QUERY, top=99)
    assert records(old) == records(STORED / "index-1")
    assert {(hit.document, hit.author) for hit in hits[:3]} == {tuple(hit[:2]) for hit in OLD_HITS[:3]}
    assert_scored_by(OWN_MODEL, hits)


def test_an_index_with_a_shipped_model_becomes_one_that_was_built_today(old, as_shipped, tmp_path):
    assert_scored_by(None, samehand.search(old, QUERY, top=99))
    fresh = samehand.index([record.text for record in records(old)], tmp_path / "fresh")
    migrated, built = (
        [row for segment in Snapshot.now(folder).segments for row in segment.array("keys").astype(int)]
        for folder in (old, fresh.folder)
    )
    assert max(abs(a - b).max() for a, b in zip(migrated, built, strict=True)) <= 1
    assert [path.name for path in old.glob("model-*")] == [read_contents(fresh.folder).model]
    assert len(list(old.glob("texts-*"))) == 2


def test_the_command_says_that_it_migrated_and_does_so_once(old, run, tmp_path):
    (tmp_path / "query.txt").write_text(QUERY)
    first, after = run("search", old, "query.txt", "--json"), files(old)
    second = run("search", old, "query.txt", "--json")
    assert "profiled again" in first.stderr and "profiled again" not in second.stderr
    assert (json.loads(first.stdout), after) == (json.loads(second.stdout), files(old))


def test_a_text_is_never_added_beside_old_vectors(old, as_shipped, prose):
    before = set(read_contents(old).segments)
    assert Index(old).add([prose.known]) == 1
    assert not before & set(read_contents(old).segments)
    (hit,) = samehand.search(old, prose.questioned, top=1)
    assert hit.document == "12"
    assert hit.log10_lr == pytest.approx(samehand.compare(prose.questioned, prose.known).log10_lr, abs=1e-4)


def stop(*_):
    raise KeyboardInterrupt


def test_a_migration_that_is_stopped_loses_nothing_and_resumes(old, as_shipped, monkeypatch):
    before = files(old)
    with pytest.raises(KeyboardInterrupt):
        Index(old).search(QUERY, progress=stop)
    assert before.items() < files(old).items()
    profiled, packed = [], segment_writing._packed
    monkeypatch.setattr(segment_writing, "_packed", lambda *own: profiled.append(len(own[1])) or packed(*own))
    assert_scored_by(None, Index(old).search(QUERY, top=99))
    assert profiled == [2]


def test_a_text_removed_after_a_stopped_migration_is_in_no_file(old):
    with pytest.raises(KeyboardInterrupt):
        Index(old).search(QUERY, progress=stop)
    assert Index(old).remove(authors="writer 0") == 3
    assert not any(b"writer 0" in data for data in files(old).values())
    assert len(Index(old).search(QUERY, top=99)) == 8


def test_an_index_that_cannot_be_written_is_searched_with_its_own_model_and_says_so(old, as_shipped, prose):
    before, notes = files(old), []
    with writing(old, anew=False):
        hits = Index(old).search(QUERY, top=99, reading=ReadOptions(on_note=notes.append))
        with pytest.raises(SamehandError, match="another program"):
            Index(old).add([prose.known])
    assert_scored_by(OWN_MODEL, hits)
    assert "not migrated" in notes[0] and files(old) == before


def test_a_damaged_text_stops_the_migration_and_changes_nothing(old):
    last = old / read_contents(old).segments[-1]
    last.write_bytes(last.read_bytes().replace(b'"letter"', b'"latter"'))
    before = files(old)
    with pytest.raises(SamehandError, match="damaged"):
        samehand.search(old, QUERY)
    assert files(old) == before


def test_the_model_that_made_it_is_accepted_before_and_after_and_another_never(old):
    for _ in range(2):
        for other in STORED / "model-1", SHIPPED:
            with pytest.raises(SamehandError, match="another model"):
                Index(old, model=other)
        assert_scored_by(OWN_MODEL, Index(old, model=OWN_MODEL).search(QUERY, top=99))


def test_a_shipped_model_and_its_successor_are_both_accepted(old, as_shipped):
    assert_scored_by(None, Index(old, model=SHIPPED).search(QUERY, top=99))
    assert len(Index(old, model=OWN_MODEL)) == len(Index(old, model=SHIPPED)) == 11


def test_naming_the_old_shipped_model_at_the_migration_keeps_it(old, as_shipped):
    Index(old, model=OWN_MODEL).search(QUERY)
    assert_scored_by(OWN_MODEL, Index(old).search(QUERY, top=99))


def test_an_old_model_is_still_its_own_once_a_later_release_gives_it_other_limits(old):
    samehand.search(old, QUERY)
    model = samehand.load_model(OWN_MODEL)
    later = replace(model, calibration=replace(model.calibration, limits=model.languages.limits))
    assert len(Index(old, model=later)) == 11
