import pytest

from samehand.errors import SamehandError
from samehand.files import parse_document

PAPER = r"""% draft
\documentclass{article}
\newcommand{\boat}{the \emph{Heron}}
\newenvironment{aside}{\begin{quote}}{\end{quote}}
\title{The Ferry}
\begin{document}
\maketitle
\section*{Crossing}\label{sec:a}
The caf\'e shut --- ``for good''~\cite[p.~3]{orme}, so 5\% took \boat{} at \$2.\footnote{See Orme.}
It was {\em very} late % or early
and dark (\ref{fig:a}).
\begin{quote}Row on.\end{quote}
\begin{equation}x^2\end{equation}
\begin{figure}[h]\includegraphics[width=2cm]{a.png}\caption{A boat.}\end{figure}
\begin{verbatim}
$ row { % on
\end{verbatim}
\begin{itemize}
\item One \href{http://example.org/a%20b}{link}. \todo{Fix this.}
\item Two\\ lines $y$.
\end{itemize}
\input{more}
\begin{thebibliography}{9}\bibitem{orme} Orme.\end{thebibliography}
\end{document}
Notes to self.
"""


@pytest.mark.parametrize("name", ["a.tex", "standard input"])
def test_a_paper_gives_its_prose_and_an_account_of_the_rest(kinds, name):
    paper = parse_document(PAPER.encode(), name)
    assert paper.text.split("\n\n") == [
        "Crossing",
        "The café shut — “for good”, so 5% took the Heron at $2. It was very late and dark.",
        "One link.",
        "Two\nlines.",
    ]
    assert set(kinds(paper)) == {
        *("comments", "code", "citations and cross-references", "footnotes and endnotes", "block quotations"),
        *("formulae", "figures and tables", "bibliography", r"files named by \input or \include"),
    }


def test_a_chapter_needs_no_preamble():
    assert (
        parse_document(b"Rain \\textbf{fell}.\n% So.\n\nIt cleared.", "a.tex").text
        == "Rain fell.\n\nIt cleared."
    )


@pytest.mark.parametrize("source", ["It cost $5 to cross.", "Rain {fell.", "{" * 5000, "Rain \\emph"])
def test_broken_source_is_refused_and_not_cut_short(source):
    with pytest.raises(SamehandError, match="cannot be read as LaTeX"):
        parse_document(source.encode(), "a.tex")


def test_source_over_the_limit_is_refused():
    with pytest.raises(SamehandError, match="limit of 10 MB"):
        parse_document(b"Rain. " * 2_000_000, "a.tex")
