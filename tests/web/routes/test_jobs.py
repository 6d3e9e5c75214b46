import csv
import io
import tempfile

import pytest

import samehand
from samehand.web.jobs.queue import MAX_FINISHED, MAX_JOBS, Jobs
from samehand.web.outcome import Outcome
from samehand.web.uploads.storage import UploadFolder


def start(server, task, inputs, **data):
    files = [
        (field, (name, text.encode())) for field, texts in inputs.items() for name, text in texts.items()
    ]
    return server.client.post(f"/api/{task}", files=files, data=data)


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def finish(server, wait_for):
    """A job's outcome, or its fault."""

    def run(task, inputs, **data):
        job = f"/api/jobs/{start(server, task, inputs, **data).json()['id']}"
        wait_for(lambda: server.client.get(job).json()["state"] in ("done", "failed"))
        assert list(server.scratch.iterdir()) == []
        if fault := server.client.get(job).json()["fault"]:
            assert server.client.post(f"{job}/outcome").status_code == 409
            server.client.post(f"{job}/cancel")
            return fault
        outcome = server.client.post(f"{job}/outcome").json()
        assert server.client.post(f"{job}/outcome").status_code == 404
        return outcome

    return run


def test_a_folder_of_authors_gives_the_librarys_attribution(finish, samples):
    questioned, known = samples["attribute"]["questioned"], {}
    for name, text in samples["attribute"]["known"].items():
        known.setdefault(name.split("/")[0], []).append(text)
    dropped = {f"My texts/{name}": text for name, text in samples["attribute"]["known"].items()}
    outcome = finish("attribute", {"questioned": questioned, "known": dropped}, closed="true")
    expected = samehand.attribute(questioned, known, closed=True)
    assert {
        row["document"]: (row["author"], float(row["probability"]))
        for row in rows(*outcome["files"].values())
    } == {
        answer.document: (answer.author, pytest.approx(answer.probability, abs=0.01))
        for answer in expected.answers
    }


def test_a_table_of_texts_is_clustered(finish, samples):
    texts, table = samples["cluster"]["texts"], io.StringIO()
    csv.writer(table).writerows([("document", "text"), *texts.items()])
    outcome = finish("cluster", {"texts": {"texts.csv": table.getvalue()}})
    expected = samehand.cluster(texts).to_dict()
    assert [row["document"] for row in rows(*outcome["files"].values())] == list(texts)
    assert outcome["result"]["clusters"] == list(expected["clusters"])


def test_a_document_is_segmented(finish, samples):
    expected = samehand.segment(*samples["segment"]["text"].values())
    assert finish("segment", samples["segment"])["result"]["changes"] == list(expected.changes)


def test_the_submission_is_the_commands_own(finish, samples, run, tmp_path):
    for files in samples["predict"].values():
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode())
    assert run("predict", "test.csv", "--train", "train.csv", "-o", "out.csv").returncode == 0
    outcome = finish("predict", samples["predict"])
    assert outcome["files"] == {"submission.csv": (tmp_path / "out.csv").read_bytes().decode()}
    assert "train.csv" in outcome["page"]


def test_a_bad_row_is_named_beside_its_field_without_the_servers_folders(finish, server, samples):
    fault = finish("predict", samples["predict"] | {"test": {"test.csv": "ID,TEXT\n1,no marker here\n"}})
    assert fault["field"] == "test"
    assert "test.csv, row 2" in fault["detail"]
    assert server.scratch.name not in fault["detail"]


@pytest.mark.parametrize(
    "name", ["../up.txt", "a/../../up.txt", "..\\up.txt", "a//b.txt", "x" * 300, "{scratch}/up.txt"]
)
def test_a_file_name_cannot_choose_a_place_on_the_server(server, name):
    response = start(server, "cluster", {"texts": {name.format(scratch=server.scratch): "Some words."}})
    assert (response.status_code, response.json()["field"]) == (422, "texts")
    assert list(server.scratch.iterdir()) == []


def test_the_queue_is_bounded_and_cancelling_leaves_nothing(server, samples):
    responses = [start(server, "predict", samples["predict"]) for _ in range(MAX_JOBS + 1)]
    assert [response.status_code for response in responses] == [202] * MAX_JOBS + [429]
    jobs = [f"/api/jobs/{response.json()['id']}" for response in responses[:-1]]
    assert server.client.post("/api/compare", json={"questioned": "a b", "known": ["c d"]}).status_code == 200
    assert server.client.get(jobs[-1]).json()["state"] == "waiting"
    assert {server.client.post(f"{job}/cancel").status_code for job in reversed(jobs)} == {204}
    assert {server.client.get(job).status_code for job in jobs} == {404}
    assert list(server.scratch.iterdir()) == []


def test_stopping_the_server_deletes_its_jobs(serving, samples, wait_for):
    with serving() as running:
        for _ in range(2):
            start(running, "predict", samples["predict"])
        assert len(list(running.scratch.iterdir())) == 2
    if running.process.returncode != 1:  # Windows ends a process without telling it
        assert list(running.scratch.iterdir()) == []


def test_a_killed_servers_uploads_are_deleted_by_its_job(serving, samples, wait_for, write_as):
    # Enough pairs for the job to be running still when the server is killed.
    table, pair = io.StringIO(), f"{write_as(0, 100, 0)} [SNIPPET] {write_as(1, 100, 0)}"
    csv.writer(table).writerows([("ID", "TEXT"), *((row, pair) for row in range(3000))])
    inputs = samples["predict"] | {"test": {"test.csv": table.getvalue()}}
    with serving() as running:
        job = start(running, "predict", inputs).json()["id"]
        start(running, "predict", samples["predict"])
        wait_for(lambda: running.client.get(f"/api/jobs/{job}").json()["step"] not in ("", "Starting"))
        running.process.kill()
    assert wait_for(lambda: not list(running.scratch.iterdir()))


def test_a_start_deletes_abandoned_uploads_but_not_a_live_servers(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    live, abandoned = UploadFolder(), tmp_path / "samehand-uploads-x" / "files"
    abandoned.mkdir(parents=True)
    Jobs().close()
    assert list(tmp_path.iterdir()) == [live.folder.parent]
    assert live.folder.is_dir()
    live.close()


def test_a_job_whose_page_has_gone_expires_unless_the_page_returns(wait_for, monkeypatch):
    monkeypatch.setattr("samehand.web.jobs.queue._run_in_process", lambda job, *_: job.cancelled.wait())
    jobs = Jobs(left_seconds=0.5)
    wanted, unwanted = (jobs.submit(int, lambda folder: None).id for _ in range(2))
    jobs.leave(wanted)
    jobs.renew(wanted)
    jobs.leave(unwanted)
    assert wait_for(lambda: jobs.status(unwanted) is None)
    assert jobs.status(wanted).state == "running"
    jobs.close()


def test_past_the_limit_the_result_longest_unasked_after_is_forgotten():
    jobs, outcome = Jobs(), Outcome("", None, "", {})
    names = [jobs.keep(outcome).job for _ in range(MAX_FINISHED)]
    jobs.renew(names[0])
    jobs.keep(outcome)
    assert [name for name in names if not jobs.outcome(name)] == [names[1]]
    jobs.close()


def test_a_job_that_nobody_collects_expires(wait_for):
    jobs = Jobs(kept_seconds=0.5)
    name = jobs.submit(int, lambda folder: None).id
    assert "TypeError" in wait_for(lambda: jobs.status(name).fault).detail
    assert wait_for(lambda: jobs.status(name) is None)
    jobs.close()
