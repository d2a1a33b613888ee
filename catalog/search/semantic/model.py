"""Which sentence model is on, and loading it. Its name is a Hugging Face repository, or a folder with a copy of one."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from canon.encoder import MODEL_FILE, TOKENIZER_FILE, Encoder, OnnxEncoder, packed
from canon.urls import text_key
from catalog.db.prepared import PreparedQuery
from catalog.models.embedding import ChosenModel

USUAL_MODEL = "Xenova/all-MiniLM-L6-v2"
NEEDED_FILES = (TOKENIZER_FILE, MODEL_FILE)
MAX_READ_CHARS = 1500  # of a resource, for searching
MAX_READ_TOKENS = 512
RETRY_SECONDS = 300

Vector = NDArray[np.int8]

logger = logging.getLogger(__name__)


class ModelUnavailable(Exception):
    """The message says why, to whoever runs the server."""


class Model(OnnxEncoder):
    def vector(self, text: str) -> Vector:
        """For searching. One text at a time, since a quantised model's answer depends on the rest of its batch."""
        return np.frombuffer(packed(self.encode([text[:MAX_READ_CHARS]], MAX_READ_TOKENS)[0]), np.int8)


_chosen = PreparedQuery(lambda least: ChosenModel.objects.filter(pk__gte=least).order_by("pk").values_list("name"))
_models: dict[str, Model] = {}
_retry_at: dict[str, float] = {}
_loading = threading.Lock()


def model_name() -> str:
    """The model that is on: the host's, or else the one that a curator asked for, or else "". It may take a query."""
    return settings.KB_SEMANTIC_MODEL or next((name for (name,) in _chosen(0)), "")


def model_key() -> int:
    return text_key(model_name())


def load_model(download: bool = True, name: str = "") -> Model:
    """The one that is on, unless another is named. Raises ModelUnavailable."""
    name = name or model_name()
    if name not in _models:
        if download:
            download_model(name)
        try:
            with _loading:
                _models[name] = _models.get(name) or Model(name, _folder(name))
        except Exception as error:  # the tokeniser and ONNX share no narrower class
            raise _unavailable(name, error) from error
        with suppress(OSError):
            _failure_mark(name).unlink()
    return _models[name]


def current_encoder() -> Encoder | None:
    """For judging, and for links. None if no model is on, or it cannot be loaded.

    The first call in a process loads it, and may download it, so hold no lock.
    """
    name = model_name()
    if name and name not in _models and time.monotonic() >= _retry_at.get(name, 0):
        _try_to_load(name)
    return _models.get(name)


def model_at_hand() -> Model | None:
    """For a search, which never waits for a download: it starts one, and goes by words meanwhile."""
    name = model_name()
    if not name or name in _models or time.monotonic() < _retry_at.get(name, 0):
        return _models.get(name)
    try:
        return load_model(download=False, name=name)
    except ModelUnavailable:
        _retry_at[name] = time.monotonic() + RETRY_SECONDS
        threading.Thread(target=_try_to_load, args=[name], daemon=True).start()
        return None


def _try_to_load(name: str) -> None:
    """Unless any process of this machine has lately failed to."""
    with suppress(OSError):
        if abs(time.time() - _failure_mark(name).stat().st_mtime) < RETRY_SECONDS:
            return
    try:
        load_model(name=name)
    except ModelUnavailable as error:
        _retry_at[name] = time.monotonic() + RETRY_SECONDS
        logger.warning("Going by words alone. %s", error)
        with suppress(OSError):  # a full disk may be why it failed
            _failure_mark(name).touch()


def is_downloaded(name: str) -> bool:
    return all((_folder(name) / file).exists() for file in NEEDED_FILES)


def is_missing() -> bool:
    """Whether a model is on, but is not on this machine or failed to load when last tried. It loads nothing."""
    name = model_name()
    return bool(name) and name not in _models and (not is_downloaded(name) or _failure_mark(name).exists())


def how_to_mend(name: str) -> str:
    """For whoever runs the server."""
    if Path(name).is_absolute():
        return f"See that its folder holds sound copies of {' and '.join(NEEDED_FILES)}."
    if is_downloaded(name):
        return f"If its files are damaged, delete {_folder(name)}, and they will be downloaded again."
    return "See that this machine can reach huggingface.co, and has disk space."


def download_model(name: str, progress: Callable[[int, int], None] = lambda done, total: None) -> None:
    """Fetch the files that are missing. `progress` is told the bytes of each. Raises ModelUnavailable."""
    if Path(name).is_absolute() or is_downloaded(name):
        return
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    if settings.KB_PROXY_URL:
        os.environ["https_proxy"] = os.environ["http_proxy"] = settings.KB_PROXY_URL
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class ReportingBar(tqdm):  # type: ignore[misc]
        def __init__(self, *_: object, total: int | None = None, initial: int = 0, **__: object) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(int(self.n), int(self.total or self.n))

    try:
        for file in NEEDED_FILES:
            hf_hub_download(name, file, local_dir=_folder(name), tqdm_class=ReportingBar)
    except Exception as error:  # the hub and its HTTP client share no narrower class
        raise _unavailable(name, error) from error


def _folder(name: str) -> Path:
    return Path(settings.KB_DATA_DIR) / "models" / name  # an absolute name stands for itself


def _failure_mark(name: str) -> Path:
    return Path(settings.KB_DATA_DIR) / f"model-{text_key(name) % 2**64:x}.failed"


def _unavailable(name: str, error: Exception) -> ModelUnavailable:
    return ModelUnavailable(f"The model “{name}” cannot be loaded: {' '.join(str(error).split())}")
