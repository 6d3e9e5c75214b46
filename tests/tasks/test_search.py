import json
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import samehand
from samehand import Index, SamehandError
from samehand.tasks.search import searching, writing


@pytest.fixture(scope="module")
def posts(write_as):
    rows = [
        (f"{writer}-{n}", f"writer {writer}", write_as(writer, 150, n))
        for writer in range(20)
        for n in range(4)
    ]
    return pl.DataFrame(rows, ["document", "author", "text"], orient="row")


@pytest.fixture
def made(posts, tmp_path):
    return samehand.index(posts, tmp_path / "index")


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr("samehand.files.tables.frames._ROWS", 20)


def stored(index):
    return b"".join(path.read_bytes() for path in index.folder.iterdir() if path.is_file())


def test_hits_are_the_writers_texts_and_are_listed_by_the_ratio_of_compare(made, posts, write_as):
    query, texts = write_as(3, 200, 99), dict(posts.select("document", "text").iter_rows())
    hits = made.search({"note": query}, top=5)
    ratios = [samehand.compare(query, texts[hit.document]).log10_lr for hit in hits]
    assert [hit.log10_lr for hit in hits] == pytest.approx(sorted(ratios, reverse=True), abs=1e-4)
    assert [(hit.query, hit.author) for hit in hits[:4]] == [("note", "writer 3")] * 4


def test_a_hit_is_chosen_by_what_is_rare_in_the_collection(posts, write_as, tmp_path):
    """One writer's texts are alike in style, so only the collection can show which shares an odd turn."""
    turns = "thither", "betwixt", "anon", "forsooth", "withal", "mayhap"

    def with_turns(seed):
        words = write_as(3, 150, seed).split()
        return " ".join(word + f" {turns[at // 9 % 6]}" * (at % 9 == 0) for at, word in enumerate(words))

    alike = {f"plain {seed}": write_as(3, 150, seed) for seed in range(10, 30)}
    made = samehand.index({**alike, "odd": with_turns(40)}, tmp_path / "index")
    made.add(posts)
    hits = made.search(with_turns(41), top=5)
    best = max(hits, key=lambda hit: hit.score)
    assert best.document == "odd"
    assert best.score - best.log10_lr > 2 + max(h.score - h.log10_lr for h in hits if h is not best)


def test_texts_in_another_language_are_found_by_their_author(table, tmp_path):
    novels = table("benchmarks/novels-multilingual").filter(language="de").select("author", "text")
    novels = novels.with_columns(
        pl.col("text").str.slice(0, 6000), first=pl.col("author").is_first_distinct()
    )
    asked = novels.filter("first")
    hits = samehand.index(novels.filter(first=False), tmp_path / "index").search(asked["text"], top=1)
    assert np.mean([hit.author == author for hit, author in zip(hits, asked["author"], strict=True)]) > 0.6


def test_keys_alone_find_the_writer(made, write_as, monkeypatch):
    monkeypatch.setattr(searching, "_NEAREST", 1)
    monkeypatch.setattr("samehand.tasks.search.nearest._SHARD", 26)
    hits = made.search([write_as(writer, 300, 99) for writer in range(20)], top=1)
    assert sum(hit.author == f"writer {writer}" for writer, hit in enumerate(hits)) >= 12


def test_by_author_pools_as_compare_does_and_leaves_a_copy_out(made, posts):
    query, *others = posts.filter(author="writer 7")["text"]
    hits = made.search(query, by_author=True, top=99)
    (own,) = (hit for hit in hits if hit.author == "writer 7")
    assert (len(hits), own.documents, hits.copies) == (20, 3, (("1", "7-0"),))
    assert own.log10_lr == pytest.approx(samehand.compare(query, others).log10_lr, abs=1e-4)


def test_a_copy_of_the_query_is_named_and_is_no_evidence(made, posts):
    hits = made.search(posts["text"][0], top=80)
    assert [hit.log10_lr for hit in hits if hit.document == "0-0"] == [0]
    assert "are copies" in str(hits)


def test_the_same_ratio_says_less_in_a_larger_collection(posts, prose, tmp_path):
    made = samehand.index({"letter": prose.known}, tmp_path / "index")
    (alone,) = made.search(prose.questioned)
    made.add(posts["text"].to_list() * 9)
    among = made.search(prose.questioned)[0]
    assert among.log10_lr == pytest.approx(alone.log10_lr, abs=1e-4)
    assert among.chance_hits == pytest.approx(721 * alone.chance_hits)
    assert (alone.verdict, among.verdict) == ("same", "inconclusive")
    assert among.probability < 0.5 < alone.probability


def test_a_hit_that_is_called_the_same_says_that_imitation_was_not_tested(made, prose):
    hits = made.search(prose.known, top=1)
    same = replace(hits, hits=(replace(hits[0], verdict="same"),))
    assert "imitation was not tested" in " ".join(same.notes()) and "imitation" in str(same)
    assert "imitation" not in str(hits)


def test_adding_gives_the_index_of_the_whole(made, posts, write_as, tmp_path):
    grown = samehand.index(posts[:50], tmp_path / "grown")
    assert sum(grown.add(posts[at : at + 2]) for at in range(50, 80, 2)) == 30
    assert len(list(grown.folder.glob("texts-*"))) < 9
    first, second = (index.search(write_as(18, 99, 9)) for index in (made, grown))
    assert [hit.document for hit in first] == [hit.document for hit in second]


def test_a_name_that_is_taken_is_refused_and_nothing_is_added(made, prose):
    before = stored(made)
    with pytest.raises(SamehandError, match="already has a text named"):
        made.add({"new": prose.known, "3-1": prose.stranger})
    assert stored(made) == before


def test_a_removed_text_is_in_no_file(made, prose, write_as):
    before = made.search(write_as(1, 99, 9))
    made.add(
        {
            "Quillfeather": [f"Zanzibarbarous. {prose.known}"],
            "secret-letter": f"Xylophonist. {prose.stranger}",
        }
    )
    traces = b"Quillfeather", b"Zanzibarbarous", b"secret-letter", b"Xylophonist"
    assert all(trace in stored(made) for trace in traces)
    assert made.remove("secret-letter") == made.remove(authors="Quillfeather") == 1
    assert not any(trace in stored(made) for trace in traces)
    assert made.search(write_as(1, 99, 9)) == before


def test_an_author_in_another_letter_case_is_the_same_author(made, prose):
    made.add({"WRITER 3": [prose.known]})
    assert made.search(prose.known, by_author=True).searched == 20
    assert made.remove(authors="Writer 3") == 5


def test_removing_an_unknown_name_removes_nothing(made):
    with pytest.raises(SamehandError, match='no text has the name "nobody"'):
        made.remove(["0-0", "nobody"])
    assert len(made) == 80


def test_an_emptied_index_has_no_hits_and_can_be_filled_again(made, posts, prose):
    made.remove(posts["document"])
    assert "no texts" in str(made.search(prose.known))
    made.add([prose.stranger])
    assert [hit.document for hit in made.search(prose.known)] == ["81"]


def test_during_a_write_searches_see_the_old_index_and_a_second_writer_is_refused(
    made, posts, prose, small_parts, run
):
    before, seen = made.search(prose.known), []

    def meanwhile(task, done, total):
        if done == 40:
            seen.extend(
                [Index(made.folder).search(prose.known), run("index", "-o", made.folder, "--remove", "0-0")]
            )

    samehand.index(posts[:60], made.folder, replace=True, progress=meanwhile)
    assert seen[0] == before and "another program is writing" in seen[1].stderr
    assert len(made) == 60


def test_searches_stay_whole_while_files_are_replaced(made, posts, prose):
    writer = threading.Thread(
        target=lambda: [Index(made.folder).remove(authors=f"writer {n}") for n in range(10)]
    )
    writer.start()
    while writer.is_alive():
        hits = made.search(prose.known, top=99)
        assert len(hits) == hits.searched and len(hits) % 4 == 0
    assert len(made) == 40


def test_a_killed_build_leaves_the_old_index_and_resumes(
    made, posts, prose, small_parts, monkeypatch, tmp_path
):
    posts[:70].write_parquet(tmp_path / "posts.parquet")
    script = (
        "import os, sys, polars, samehand, samehand.files.tables.frames as frames\nframes._ROWS = 20\n"
        "samehand.index(polars.read_parquet(sys.argv[1]), sys.argv[2], replace=True, "
        "progress=lambda task, done, total: done == 40 and os._exit(9))"
    )
    before = made.search(prose.known)
    for folder in made.folder, tmp_path / "first":
        assert subprocess.call([sys.executable, "-c", script, tmp_path / "posts.parquet", folder]) == 9
    assert Index(made.folder).search(prose.known) == before
    with pytest.raises(SamehandError, match="its build was stopped"):
        Index(tmp_path / "first")

    profiled, segment = [], writing._segment
    monkeypatch.setattr(
        writing, "_segment", lambda model, part: profiled.append(len(part)) or segment(model, part)
    )
    samehand.index(posts[:70], made.folder, replace=True)
    assert profiled == [20, 10]
    assert stored(made).count(b"writer ") == len(made) == 70


def test_bad_input_leaves_the_old_index_or_no_folder(made, posts, small_parts, tmp_path):
    bad, before = pl.concat([posts[1:], posts[:1].with_columns(text=pl.lit(""))]), stored(made)
    for folder in made.folder, tmp_path / "new":
        with pytest.raises(SamehandError, match="row 80: the text is empty"):
            samehand.index(bad, folder)
    assert stored(made) == before and not (tmp_path / "new").exists()


def test_an_index_keeps_its_model_and_refuses_another(posts, labelled_pairs, prose, tmp_path):
    fitted = samehand.Verifier().fit(*labelled_pairs).model_
    made = samehand.index(posts[:3], tmp_path / "index", model=fitted)
    made.add({"later": prose.stranger})
    (hit,) = (hit for hit in samehand.search(made.folder, prose.known) if hit.document == "later")
    assert hit.log10_lr == pytest.approx(
        samehand.compare(prose.known, prose.stranger, model=fitted).log10_lr, abs=1e-4
    )
    assert len(Index(made.folder, model=replace(fitted))) == 4
    with pytest.raises(SamehandError, match="another model"):
        Index(made.folder, model=samehand.load_model())


@pytest.mark.parametrize(
    ("pattern", "damage", "message"),
    [
        ("texts-*", lambda data: data[:-9], "damaged"),
        ("texts-*", lambda data: data.replace(b"writer 3", b"writer 4"), "damaged"),
        ("*.json", lambda data: data.replace(b'"texts-', b'"../texts-'), "not its own"),
        ("*.json", lambda data: b"[]", "damaged"),
        ("*.json", lambda data: data.replace(b'"format": 1', b'"format": 9'), "Upgrade samehand"),
        ("*.json", lambda data: data.replace(b'"features": ', b'"features": 9'), "Upgrade samehand"),
    ],
)
def test_damage_is_named(made, prose, pattern, damage, message):
    (file,) = made.folder.glob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(SamehandError, match=message):
        samehand.search(made.folder, prose.known, top=80)


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("texts-*", lambda data: data[:-9]),
        ("texts-*", lambda data: data.replace(b"writer 3", b"writer 4")),
        ("texts-*", lambda data: data[:2000] + bytes(50) + data[2050:]),
        ("*.json", lambda data: b"[]"),
        ("model-*/calibration*", lambda data: data[:-9]),
        ("model-*/*.json", lambda data: b""),
    ],
)
def test_building_again_repairs_damage(made, posts, prose, pattern, damage):
    before, (file,) = made.search(prose.known, top=80), made.folder.glob(pattern)
    sound = file.read_bytes()
    file.write_bytes(damage(sound))
    assert samehand.index(posts, made.folder).search(prose.known, top=80) == before
    assert file.read_bytes() == sound


def test_an_index_is_replaced_only_by_all_of_its_texts_or_when_told(made, posts, prose):
    made.add({"letter": prose.known})
    before = stored(made)
    for texts, lacked in (posts, 1), ([prose.stranger], 81):
        with pytest.raises(SamehandError, match=rf"lacks {lacked} of its texts.\n.*--add.*--replace"):
            samehand.index(texts, made.folder)
    assert stored(made) == before
    assert len(samehand.index([prose.stranger, prose.known, *posts["text"]], made.folder)) == 82
    assert len(samehand.index([prose.stranger], made.folder, replace=True)) == 1


def test_discarding_is_refused_before_any_text_is_profiled(made, posts, small_parts, monkeypatch):
    monkeypatch.setattr(writing, "_segment", lambda *_: pytest.fail("a part was profiled"))
    with pytest.raises(SamehandError, match="lacks 1 of its texts"):
        samehand.index(iter(posts["text"][1:]), made.folder)


def test_a_build_whose_last_rename_fails_is_kept_and_resumes(posts, tmp_path, failing_renames, monkeypatch):
    with pytest.raises(SamehandError, match="cannot be replaced"):
        samehand.index(posts, tmp_path / "index", progress=lambda *_: failing_renames(99, "index.json"))
    failing_renames(0)
    monkeypatch.setattr(writing, "_segment", lambda *_: pytest.fail("a part was profiled again"))
    assert len(samehand.index(posts, tmp_path / "index")) == 80
    assert not list((tmp_path / "index").glob("*.tmp"))


def test_no_texts_do_not_replace_an_index(made):
    with pytest.raises(SamehandError, match="no text to index"):
        samehand.index([], made.folder)
    assert len(made) == 80


def test_bad_rows_can_be_named_and_left_out(run, prose, tmp_path):
    pl.DataFrame({"document": ["a", "b"], "text": ["", prose.known]}).write_csv(tmp_path / "texts.csv")
    notes = run("index", "texts.csv", "-o", "index", "--keep-going").stderr
    assert "row 2: the text is empty" in notes and "1 text in the index" in notes


def test_a_folder_that_is_no_index_is_named(tmp_path):
    with pytest.raises(SamehandError, match=r"^[^(]*not an index"):
        Index(tmp_path)


def test_someone_elses_folder_is_left_alone(posts, tmp_path):
    (tmp_path / "thesis.txt").write_text("Mine.")
    with pytest.raises(SamehandError, match="not empty"):
        samehand.index(posts, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_the_commands_index_a_folder_that_holds_the_index_and_search_it(run, write_as, tmp_path):
    for writer in range(3):
        (tmp_path / f"Writer{writer}_essay.txt").write_text(write_as(writer, 400, 0))
    assert [run("index", ".", "-o", "index").stderr for _ in range(2)] == [
        ".: 3 authors, by file name (Author_Title): Writer0 (1), Writer1 (1), Writer2 (1).\n"
        "index: 3 texts in the index.\n"
    ] * 2
    (tmp_path / "query.txt").write_text(write_as(1, 400, 1))
    hits = json.loads(run("search", "index", "query.txt", "--top", 2, "--json").stdout)
    assert (len(hits), hits[0]["query"], hits[0]["document"]) == (2, "query.txt", "Writer1_essay.txt")
    assert "1 added" in run("index", "query.txt", "-o", "index", "--add").stderr
    assert "1 removed" in run("index", "-o", "index", "--remove-author", "Writer1").stderr
    printed = run("search", "index", "query.txt", "--by-author").stdout
    assert "against 2 authors" in printed and "Writer1" not in printed


def test_chance_hits_are_no_fewer_than_the_strangers_who_score_as_high(shared_data, tmp_path):
    posts = pl.read_parquet(shared_data / "modern/dev.parquet", columns=["author", "text"])
    posts = posts.unique("author", keep="first", maintain_order=True)
    hits = samehand.index(posts[60:], tmp_path / "index").search(posts[:60]["text"], top=5)
    assert np.median([hit.chance_hits for hit in hits[4::5]]) >= 5
    assert not any(hit.verdict == "same" for hit in hits)
