"""Sphinx's settings. The source folder is the repository's root, so that links also work outside the site."""

import re
import shutil
import subprocess
import sys

import samehand

project, release = "samehand", samehand.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "docs/guides/*.md"]
root_doc = "README"
html_theme = "furo"
default_role = "code"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True
autodoc_default_options = {"undoc-members": True}


def navigation(readme: str) -> str:
    """The README's tables of pages. A page that they lack fails the build."""
    trees = ""
    for caption, section in re.findall(r"^## (Guides|Reference|Background)\n([^#]*)", readme, re.MULTILINE):
        pages = "\n".join(re.findall(r"\]\((\S+)\.md\)", section))
        trees += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"
    return trees


def commands() -> str:
    line = [sys.executable, "-m", "typer", "samehand.cli", "utils", "docs", "--name", "samehand"]
    page = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    return page[page.index("\n## ") :]


def fill(app, name: str, source: list[str]) -> None:
    if name == root_doc:
        source[0] += navigation(source[0])
    elif name == "docs/commands":
        source[0] = source[0].replace("<!-- commands -->", commands())


def is_metadata_routing(app, what, name: str, *_) -> bool | None:
    """scikit-learn adds these methods to every estimator, with links into its own manual."""
    return bool(re.fullmatch(r"set_\w+_request|get_metadata_routing", name)) or None


def add_index(app, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        shutil.copy(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app) -> None:
    app.connect("source-read", fill)
    app.connect("autodoc-skip-member", is_metadata_routing)
    app.connect("build-finished", add_index)
