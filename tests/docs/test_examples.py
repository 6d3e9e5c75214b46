"""The README and the guides are run, and must print what they show.

After a change that is meant to alter an answer, `SAMEHAND_UPDATE_DOCS=1 pytest tests/docs` rewrites the
outputs of their commands. Read the prose around them again.
"""

import doctest
import math
import os
import re
import shlex
import shutil
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer
from typer.testing import CliRunner

from samehand.cli import app

ROOT = Path(__file__).parents[2]
GUIDES = [ROOT / "README.md", *sorted(ROOT.glob("docs/guides/*.md"))]
PAGES = [*GUIDES, *sorted(ROOT.glob("docs/*.md"))]

_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
_COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_PROGRESS = re.compile(r"^[A-Z][\w ]*: [\d,]+ of [\d,]+\n", re.MULTILINE)
_VOLATILE = re.compile(r"\b[0-9a-f]{8}\b| {4,}\d+\.\d$", re.MULTILINE)  # a model's digest; a race's seconds
_NUMBER = re.compile(r"(\d+(?:\.\d+)?%?)")
_MORE = "...\n"


def execute(line):
    match shlex.split(line):
        case ["samehand", *arguments]:
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert result.exit_code == 0, result.output
            return _PROGRESS.sub("", result.output)
        case ["head", "-n", count, name]:
            return "".join(Path(name).read_text("utf-8-sig").splitlines(keepends=True)[: int(count)])
        case ["cp", "-r", source, target]:
            shutil.copytree(source, target)
        case ["cd", folder]:
            os.chdir(folder)
        case _:
            pytest.fail(f"This test cannot run: {line}")
    return ""


def abridged(printed, shown):
    """An output that ends with `...` shows only its first paragraphs."""
    if not shown.endswith(_MORE):
        return printed
    paragraphs = shown.count("\n\n") + 1
    return "\n\n".join(printed.split("\n\n")[:paragraphs]).rstrip() + "\n" + _MORE


def agree(printed, shown):
    """Word for word. Numbers may differ a little, as processors round the integer networks differently."""
    first, second = (_NUMBER.split(" ".join(_VOLATILE.sub("", text).split())) for text in (printed, shown))
    return first[::2] == second[::2] and all(
        math.isclose(
            float(a.rstrip("%")), float(b.rstrip("%")), rel_tol=0.04, abs_tol=1 if "%" in a else 0.02
        )
        for a, b in zip(first[1::2], second[1::2], strict=True)
    )


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.stem)
def test_the_examples_print_what_is_shown(page, tmp_path, monkeypatch):
    for folder in "examples", "src/samehand/example_texts":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    updating, commands = os.environ.get("SAMEHAND_UPDATE_DOCS"), []

    def run_command(found):
        line, shown = found.groups()
        commands.append(line)
        printed = abridged(execute(line), shown)
        if agree(printed, shown):
            return found[0]
        assert updating or printed == shown, line
        return f"$ {line}\n{printed}"

    def run_block(found):
        language, body = found.groups()
        if language == "console":
            return f"```console\n{_COMMAND.sub(run_command, body)}```"
        if language == "pycon":
            session = doctest.DocTestParser().get_doctest(body, {}, page.name, str(page), 0)
            assert not doctest.DocTestRunner(verbose=False).run(session).failed
        else:
            assert "samehand" not in body, "Put examples in a console or pycon block, which is run."
        return found[0]

    text = _BLOCK.sub(run_block, page.read_text("utf-8"))
    assert any(line.startswith("samehand") for line in commands)
    if updating:
        page.write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("Same author. 13 (log10 +1.13), 94%, 1 of 10", True),
        ("Inconclusive. 13 (log10 +1.12), 93%, 1 of 10", False),
        ("Same author. 13 (log10 -1.12), 93%, 1 of 10", False),
        ("Same author. 16 (log10 +1.12), 93%, 1 of 10", False),
        ("Same author. 13 (log10 +1.12), 93%, 2 of 10", False),
    ],
)
def test_only_rounding_is_forgiven(printed, expected):
    assert agree(printed, "Same author. 13 (log10 +1.12), 93%, 1 of 10") == expected


def test_every_option_in_the_manual_exists():
    commands = typer.main.get_command(app).commands
    text = "".join(page.read_text("utf-8") for page in PAGES).replace("\\\n", "")
    lines = re.findall(r"^(?:\$ )?samehand (\w+) (.*)$", "".join(b[1] for b in _BLOCK.findall(text)), re.M)
    assert lines
    for name, rest in lines:
        known = {option for part in commands[name].params for option in (*part.opts, *part.secondary_opts)}
        used = {word for word in shlex.split(rest, comments=True) if re.match(r"--?[a-z]", word)}
        assert used <= known, f"samehand {name} {rest}"


def test_every_import_in_the_manual_works():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    lines = re.findall(r"^from (samehand[\w.]*) import (.*)$", text, re.MULTILINE)
    assert lines
    for module, names in lines:
        for name in names.split(", "):
            assert resolve_name(f"{module}:{name}")
