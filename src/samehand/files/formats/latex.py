"""LaTeX source."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from samehand.errors import SamehandError
from samehand.files.escaping import printable
from samehand.files.formats import Content, markup
from samehand.files.inputs import MEGABYTE, check_size, decode
from samehand.files.prose import LeftOutCounter, bibliography

LIMIT = 10 * MEGABYTE  # the parser takes a few seconds for each

_FORMULAE, _CITATIONS, _FLOATS = "formulae", "citations and cross-references", "figures and tables"
_INPUT = r"files named by \input or \include"
_KEPT, _HEADING = "kept", "heading"  # the last argument is prose

# What becomes of these commands, and their arguments in pylatexenc's notation.
_COMMANDS = [
    (markup.NOTES, "[{", "footnote footnotetext endnote thanks marginpar sidenote"),
    (markup.COMMENTS, "[{", "todo comment fixme"),
    (markup.DELETION, "[{", "deleted sout"),
    (markup.FRONT_AND_BACK, "*[{", "title subtitle author date affiliation address institute email keywords"),
    (markup.BLOCK_QUOTATION, "[[{", "blockquote"),
    (markup.BLOCK_QUOTATION, "{{", "epigraph"),
    (bibliography.KIND, "{", "bibliography"),
    (_CITATIONS, "*[[{", "cite citep citet citealp citealt citeauthor citeyear citeyearpar Citet Citep Cite"),
    (_CITATIONS, "*[[{", "parencite textcite autocite footcite fullcite Textcite Parencite Autocite nocite"),
    (_CITATIONS, "*{", "ref eqref pageref autoref cref Cref nameref vref"),
    (_FORMULAE, "{", "ensuremath"),
    (_FLOATS, "*[{", "caption includegraphics"),
    (_INPUT, "{", "input include subfile"),
    (
        markup.MARKUP,
        "*[{",
        "label index hspace vspace pagestyle thispagestyle pagenumbering color usepackage",
    ),
    (markup.MARKUP, "*[{", "bibliographystyle addbibresource selectlanguage setstretch linespread markright"),
    (markup.MARKUP, "{{", "setlength addtolength setcounter addtocounter fontsize markboth addtocontents"),
    (markup.MARKUP, "{{{", "addcontentsline"),
    (markup.MARKUP, "[{{", "rule"),
    (markup.MARKUP, "[", "printbibliography footnotemark pagebreak linebreak"),
    (markup.MARKUP, "", "maketitle today"),
    (_HEADING, "*[{", "part chapter section subsection subsubsection paragraph subparagraph"),
    (_KEPT, "[{", "emph textit textbf textsc textsf texttt textrm textsl textup textmd mbox underline added"),
    (_KEPT, "[{{", "textcolor href foreignlanguage"),
    (_KEPT, "[{", "hyperref"),
]
_ENVIRONMENTS = [
    (markup.BLOCK_QUOTATION, "quote quotation displayquote verse"),
    (bibliography.KIND, "thebibliography"),
    (markup.FRONT_AND_BACK, "titlepage"),
    (_FLOATS, "figure table tabular tabularx longtable wrapfigure sidewaystable algorithm"),
    (_FORMULAE, "equation eqnarray align alignat flalign gather multline displaymath math subequations"),
]
_BY_COMMAND = {command: kind for kind, _, commands in _COMMANDS for command in commands.split()}
_BY_ENVIRONMENT = {title: kind for kind, titles in _ENVIRONMENTS for title in titles.split()}
_WORDS = {
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "par": "\n\n",
    "newline": "\n",
    "\\": "\n",
    "-": "",
    "/": "",
    "@": "",
}
_WORDS |= {"ldots": "…", "dots": "…", "textquotesingle": "'", "textquotedbl": '"', "xspace": " ", "\n": " "}

# What does not follow LaTeX's own syntax, and so is taken out before parsing.
_UNPARSED = re.compile(
    r"\\begin\{(?P<environment>[vV]erbatim\*?|lstlisting|minted|comment|tikzpicture)\}"
    r"(?s:.*?)(?:\\end\{(?P=environment)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[]).{0,500}?(?P=mark)"
    r"|(?P<hidden>\\iffalse\b(?s:.*?)(?:\\fi\b|\Z))"
    r"|\\(?P<link>url|href)\{(?P<address>[^{}]*+)\}"
    r"|(?P<escape>\\[\\%])|%(?P<comment>.*)(?:\n[ \t]*+(?![\n]))?"
)
_ABBREVIATION = re.compile(
    r"\\(?:(?:re)?newcommand\*?\{?|def)\\([a-zA-Z]+)\}?\{((?:[^{}#]|\{[^{}#]*\}){0,200})\}"
)
_GAP = "\0"  # where something was left out of a sentence
_BREAK = "\1"


def read(data: bytes, name: str, counter: LeftOutCounter) -> Content:
    check_size(len(data), LIMIT, name)
    source = re.sub(r"\r\n?", "\n", decode(data, name))
    source = _UNPARSED.sub(lambda found: _placeholder(found, counter), source)
    preamble, begin, body = source.partition(r"\begin{document}")
    body = (body if begin else source).partition(r"\end{document}")[0]
    converter = _Converter(dict(_ABBREVIATION.findall(preamble)), counter)
    try:
        text = converter.text_of(body)
    except (latexwalker.LatexWalkerError, RecursionError) as error:
        at = getattr(error, "pos", None) or 0
        near = " ".join(body[max(0, at - 40) : at + 40].split())
        raise SamehandError(
            f"{name}: cannot be read as LaTeX ({printable(str(getattr(error, 'msg', 'it is cut short')))}), "
            f"near: {printable(near)}\nCorrect it there, or use the PDF that it makes."
        ) from error
    text = re.sub(r"(?:\(|(?<=\s)\[)[ \0,;]*\0[ ,;]*[)\]]", _GAP, text)
    text = re.sub(r"(?<![ \0\u00a0])[ \0\u00a0]++(?=[.,;:!?)])", _without_gaps, text)
    blocks = re.split(r"\n[ \t]*\n", text.replace(_GAP, "").replace("\u00a0", " "))
    joined = ("\n".join(" ".join(line.split()) for line in block.split(_BREAK)).strip() for block in blocks)
    return Content("\n\n".join(filter(None, joined)))


def _without_gaps(space: re.Match[str]) -> str:
    return "" if _GAP in space[0] else space[0]


def _placeholder(found: re.Match[str], counter: LeftOutCounter) -> str:
    if found["escape"]:
        return found[0]
    if found["link"]:
        return r"\href{}" if found["link"] == "href" else re.sub(r"([%$&#_])", r"\\\1", found["address"])
    is_comment = found["comment"] is not None or found["hidden"] or found["environment"] == "comment"
    counter.add(markup.COMMENTS if is_comment else "code", found[0])
    return ""


class _Converter(latex2text.LatexNodes2Text):
    """pylatexenc gives accents, dashes and symbols their characters; this says what is prose."""

    def __init__(self, abbreviations: dict[str, str], counter: LeftOutCounter) -> None:
        super().__init__(strict_latex_spaces=True)
        self._abbreviations, self._tally = abbreviations, counter
        self._expanded: dict[str, str] = {}

    def text_of(self, source: str) -> str:
        walker = latexwalker.LatexWalker(source, latex_context=_syntax(), tolerant_parsing=False)
        return self.nodelist_to_text(walker.get_latex_nodes()[0])

    def nodelist_to_text(self, nodelist: Iterable[Any]) -> str:
        # The library's own takes quadratic time on a long line.
        return "".join(map(self.node_to_text, nodelist))

    def chars_node_to_text(self, node: Any, textcol: int = 0) -> str:
        return node.chars.replace("`", "‘")

    def math_node_to_text(self, node: Any) -> str:
        return self._leave_out(_FORMULAE, node)

    def environment_node_to_text(self, node: Any) -> str:
        if kind := _BY_ENVIRONMENT.get(node.environmentname.rstrip("*")):
            return self._leave_out(kind, node)
        return f"\n\n{self.nodelist_to_text(node.nodelist)}\n\n"

    def macro_node_to_text(self, node: Any) -> str:
        command = node.macroname
        kind, arguments = _BY_COMMAND.get(command), node.nodeargd.argnlist if node.nodeargd else []
        if kind in (_KEPT, _HEADING) or command in ("enquote", "item"):
            text = self.nodelist_to_text(arguments[-1:])
            if command == "item":
                return f"\n\n{text.strip('[]')} "
            return f"“{text}”" if command == "enquote" else text if kind == _KEPT else f"\n\n{text}\n\n"
        if kind:
            return self._leave_out(kind, node)
        if command in _WORDS:
            return _BREAK if _WORDS[command] == "\n" else _WORDS[command] + node.macro_post_space
        if command in self._abbreviations:
            return self._expansion(command) + node.macro_post_space
        # The space after a command that prints nothing may be all that parts two words.
        return super().macro_node_to_text(node) or node.macro_post_space

    def _expansion(self, command: str) -> str:
        if command not in self._expanded:
            self._expanded[command] = ""  # it may refer to itself
            try:
                self._expanded[command] = self.text_of(self._abbreviations[command])[:200]
            except latexwalker.LatexWalkerError:  # half of an environment, for one
                self._tally.add_uncounted("commands that the file defines")
        return self._expanded[command]

    def _leave_out(self, kind: str, node: Any) -> str:
        if kind in (_INPUT, _CITATIONS, _FORMULAE):
            self._tally.add_uncounted(kind)
        elif kind != markup.MARKUP:
            self._tally.add(kind, re.sub(r"\\(?:begin|end)\{[^{}]*\}|\\\w+", " ", node.latex_verbatim()))
        return "\n\n" if kind in (markup.BLOCK_QUOTATION, bibliography.KIND) else _GAP


@cache
def _syntax() -> Any:
    commands = [(command, arguments) for _, arguments, commands in _COMMANDS for command in commands.split()]
    environments = {
        "minipage": "[{",
        "multicols": "{",
        "spacing": "{",
        "otherlanguage": "{",
        "adjustwidth": "{{",
    }
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "prose",
        macros=[macrospec.MacroSpec(*command) for command in [*commands, ("enquote", "*{")]],
        environments=[macrospec.EnvironmentSpec(*environment) for environment in environments.items()],
        prepend=True,
    )
    return context
