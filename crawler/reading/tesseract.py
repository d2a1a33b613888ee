"""Runs the OCR program, if it is installed."""

import os
import shutil
import subprocess

PROGRAM = "tesseract"
HOW_TO_INSTALL = "Install tesseract (on Debian or Ubuntu: apt install tesseract-ocr)."

_LISTING_SECONDS = 20
_NOT_LANGUAGES = ("osd", "equ", "snum")


def is_installed() -> bool:
    return shutil.which(PROGRAM) is not None


def installed_languages() -> list[str]:
    """Tesseract's names for them, such as "deu", with English first. Empty if the program is missing or broken."""
    try:
        listed = _run(["--list-langs"], b"", _LISTING_SECONDS).decode(errors="replace").splitlines()[1:]
    except (OSError, subprocess.SubprocessError):
        return []
    languages = [name for name in listed if name.islower() and name not in _NOT_LANGUAGES]
    return sorted(languages, key=lambda name: name != "eng")


def hocr_of(picture: bytes, languages: list[str], seconds: float, *, local_contrast: bool = False) -> bytes:
    """The words in a picture with their boxes, in the hOCR format. Raises what `subprocess.run` does."""
    settings = ["-c", "tessedit_create_hocr=1", *(["-c", "thresholding_method=2"] if local_contrast else [])]
    return _run(["stdin", "stdout", "-l", "+".join(languages), *settings], picture, seconds)


def _run(arguments: list[str], given: bytes, seconds: float) -> bytes:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # its threads only slow it on a busy machine
    return subprocess.run(
        [PROGRAM, *arguments], input=given, capture_output=True, env=environment, timeout=seconds, check=True
    ).stdout
