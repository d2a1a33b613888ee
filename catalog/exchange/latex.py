"""Text to and from the LaTeX in which BibTeX holds it."""

import re

# BibTeX counts even escaped braces, so a lone one would swallow the entries after it.
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "\\": r"\textbackslash{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}", "@": "{@}"}
)
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=[`!?])(?=`)")


def to_latex(text: str) -> str:
    return _LIGATURE.sub("{}", " ".join(text.split()).translate(_ESCAPES))
