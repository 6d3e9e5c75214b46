"""Self-contained HTML pages. A template in `templates/` extends `base.html`, and all values are escaped."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from samehand.files import printable, replacing_file
from samehand.files.inputs import PathLike, is_standard_stream
from samehand.files.outputs import write_standard_output
from samehand.version import __version__


def render_page(template: str, /, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def write_page(path: PathLike, page: str, *, inputs: Iterable[PathLike] = ()) -> None:
    """Whole or not at all; "-" prints it."""
    if is_standard_stream(path):
        write_standard_output(page)
        return
    with replacing_file(path, inputs=inputs) as stream:
        stream.write(page.encode("utf-8", "backslashreplace"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("samehand.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Controls that reorder a line are spelt out. Markup is a subclass of str, and is left alone.
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals["version"] = __version__
    environment.filters |= {
        "thousands": "{:,}".format,
        "percent": "{:.1%}".format,
        "decimals": lambda value, places=3: f"{value:z.{places}f}".replace("-", "−"),
    }
    return environment
