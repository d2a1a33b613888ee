"""Text to and from the LaTeX in which BibTeX holds it."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from catalog.exchange.rows import BadValue, quoted

if TYPE_CHECKING:
    from pylatexenc.latex2text import LatexNodes2Text

MAX_FIELD_CHARS = 200_000

# BibTeX counts even escaped braces, so a lone one would swallow the entries after it.
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}", "@": "{@}"}
)
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=[`!?])(?=`)")
_TO_ESCAPE = re.compile(f"[{re.escape(''.join(map(chr, _ESCAPES)))}'`-]")  # or a part of a ligature
# The library takes milliseconds over an abstract, so it is spared those that only escape a character.
_MARKUP = re.compile(r"\\(?![#%&_])|[$~`]|--|''")
_FORMULA = r"\$[^$\s\\^_]*+[\\^_][^$]{0,200}+\$|\$[<>=]\$|\$(?!\s)[^$]{1,200}+(?<!\s)\$(?![0-9])"
# EndNote escapes nothing, so "5% of $20 & ~3 m" must be taken as it stands. Commands and formulas are passed over.
_MEANT_AS_TEXT = re.compile(rf"\\.|{_FORMULA}|([%&#$]|(?<![\w.}}])~)")
# The library would drop these with their text, or fail on them. Without the command, the text in braces stays.
_STYLES = re.compile(r"\\(?:texttt|textsf|textup|textmd|mbox|href\{[^{}]*+\})(?=\{)")
_SYMBOLS = {
    "textbraceleft": "{",
    "textbraceright": "}",
    "textasciicircum": "^",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textquotesingle": "'",
    "textquotedbl": '"',
    "textunderscore": "_",
}


def to_latex(text: str) -> str:
    text = " ".join(text.split())
    return _LIGATURE.sub("{}", text.translate(_ESCAPES)) if _TO_ESCAPE.search(text) else text


def from_latex(latex: str) -> str:
    """Raises BadValue."""
    if len(latex) > MAX_FIELD_CHARS:
        raise BadValue(f"One of its fields is longer than {MAX_FIELD_CHARS:,} characters.")
    if not _MARKUP.search(latex):
        return " ".join(latex.replace("{", "").replace("}", "").replace("\\", "").split())
    latex = _STYLES.sub("", latex)
    escaped = _MEANT_AS_TEXT.sub(lambda found: found[0].translate(_ESCAPES) if found[1] else found[0], latex)
    try:
        text = _converter().latex_to_text(escaped)
    except (RecursionError, LookupError, AttributeError, TypeError, ValueError):  # how the library meets odd commands
        raise BadValue(f"The LaTeX in {quoted(latex)} cannot be read.") from None
    return " ".join(unicodedata.normalize("NFC", text).split())


@cache
def _converter() -> "LatexNodes2Text":
    from pylatexenc import latex2text

    context = latex2text.get_default_latex_context_db()
    symbols = [latex2text.MacroTextSpec(name, symbol) for name, symbol in _SYMBOLS.items()]
    context.add_context_category("symbols", macros=symbols, prepend=True)
    return latex2text.LatexNodes2Text(latex_context=context)
