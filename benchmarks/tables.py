"""Print a benchmark's tables as Markdown, and with --write put them in docs/benchmarks.md."""

import argparse
import io
import os
import platform
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from samehand.version import __version__

PAGE = Path(__file__).parents[1] / "docs/benchmarks.md"


def row(*cells: object) -> None:
    shown = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def header(title: str, *cells: str) -> None:
    print(f"\n**{title}**\n")
    row(*cells)
    row(*["---"] * len(cells))


def remark(sentence: str) -> None:
    """A figure that belongs to no table. The blank line ends the table above it."""
    print(f"\n{sentence}", flush=True)


class _Echo(io.StringIO):
    """Keeps what is written, and shows it at once."""

    def __init__(self) -> None:
        super().__init__()
        self._terminal = sys.stdout

    def write(self, text: str) -> int:
        print(text, end="", file=self._terminal, flush=True)
        return super().write(text)


def _machine() -> str:
    described = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.+)", described.read_text() if described.exists() else "")
    return f"{os.process_cpu_count()} cores of {found[1] if found else platform.processor()}"


def _around(name: str) -> tuple[str, str]:
    """The page up to a section's opening comment, and from its closing one."""
    before, start, rest = PAGE.read_text("utf-8").partition(f"<!-- figures: {name} -->")
    _, end, after = rest.partition("<!-- end -->")
    if not end:
        sys.exit(f"{PAGE} has no section for these tables. Add <!-- figures: {name} --> and <!-- end -->.")
    return before + start, end + after


@contextmanager
def figure(name: str, command: str, write: bool) -> Iterator[None]:
    """If `write`, what is printed inside replaces the page's section of that name, unless the block fails."""
    if write:
        _around(name)  # fail before the work
    with redirect_stdout(_Echo()) as printed:
        yield
    if write:
        before, after = _around(name)
        source = f"*samehand {__version__}, on {_machine()}:* `{command}`"
        PAGE.write_text("\n\n".join([before, printed.getvalue().strip(), source, after]), "utf-8")


def parser_for(module: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m {module}", description=description)
    parser.add_argument("--write", action="store_true", help="also replace the tables in docs/benchmarks.md")
    return parser


def parser_with_parts(
    module: str, description: str | None, parts: Mapping[str, object]
) -> argparse.ArgumentParser:
    parser = parser_for(module, description)
    parser.add_argument("data", type=Path, help="the research data; see docs/contributing.md")
    parser.add_argument("--only", choices=parts, action="append", help="a part; may be repeated")
    return parser


def run_parts(
    module: str,
    parts: Mapping[str, Callable[[Path], None]],
    arguments: argparse.Namespace,
    model: str | None = None,
) -> None:
    """Each part has a section of its own, such as population-verdicts."""
    for part in arguments.only or parts:
        name = "-".join([*module.split(".")[1:], part, *([Path(model).name] if model else [])])
        command = f"python -m {module} DATA --only {part}" + (f" --model {model}" if model else "")
        with figure(name, command, arguments.write):
            parts[part](arguments.data)
