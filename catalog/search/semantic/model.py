"""The sentence model that KB_SEMANTIC_MODEL names: a Hugging Face repository, or a folder with a copy of one."""

import json
import logging
import os
import threading
import time
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from canon.urls import text_key

MODEL_FILE = "onnx/model_quantized.onnx"
NEEDED_FILES = (MODEL_FILE, "config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
MAX_READ_CHARS = 1500  # about the 256 tokens that such models are trained on
RETRY_SECONDS = 300

Vector = NDArray[np.int8]

logger = logging.getLogger(__name__)


class ModelUnavailable(Exception):
    """The message says why, to whoever runs the server."""


class Model:
    def __init__(self, name: str, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType

        alias = f"knowledgebase/{text_key(name)}"  # fastembed refuses to register a name that it knows
        if all(known["model"] != alias for known in TextEmbedding.list_supported_models()):
            size = json.loads((folder / "config.json").read_bytes())["hidden_size"]
            TextEmbedding.add_custom_model(alias, PoolingType.MEAN, True, ModelSource(hf=alias), size, MODEL_FILE)
        self._model = TextEmbedding(alias, str(_downloads()), threads=1, specific_model_path=str(folder))

    def vector(self, text: str) -> Vector:
        """One text at a time, since a quantised model's answer depends on the rest of its batch."""
        exact = next(iter(self._model.embed(text[:MAX_READ_CHARS])))
        return np.asarray(np.round(exact * 127 / np.abs(exact).max()), dtype=np.int8)


_models: dict[str, Model] = {}
_retry_at: dict[str, float] = {}
_loading = threading.Lock()


def model_key() -> int:
    return text_key(settings.KB_SEMANTIC_MODEL)


def load_model(download: bool = True) -> Model:
    """Raises ModelUnavailable."""
    name = settings.KB_SEMANTIC_MODEL
    if name not in _models:
        try:
            folder = _folder(name, download)
            with _loading:
                _models[name] = _models.get(name) or Model(name, folder)
        except ImportError as error:
            raise ModelUnavailable("KB_SEMANTIC_MODEL is set, but the extra `semantic` is not installed.") from error
        except Exception as error:  # the hub, the tokeniser and ONNX share no narrower class
            raise ModelUnavailable(f"The model “{name}” cannot be loaded: {' '.join(str(error).split())}") from error
    return _models[name]


def model_at_hand() -> Model | None:
    """For a search, which never waits for a download: it starts one, and goes by words meanwhile."""
    name = settings.KB_SEMANTIC_MODEL
    if name in _models or time.monotonic() < _retry_at.get(name, 0):
        return _models.get(name)
    try:
        return load_model(download=False)
    except ModelUnavailable:
        _retry_at[name] = time.monotonic() + RETRY_SECONDS
        threading.Thread(target=_fetch, daemon=True).start()
        return None


def _fetch() -> None:
    try:
        load_model()
    except ModelUnavailable as error:
        logger.warning("Searching by words alone. %s", error)


def _downloads() -> Path:
    return Path(settings.KB_DATA_DIR) / "models"


def _folder(name: str, download: bool) -> Path:
    if Path(name).is_absolute():
        return Path(name)
    folder = _downloads() / name
    if download and not all((folder / file).exists() for file in NEEDED_FILES):
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        if settings.KB_PROXY_URL:
            os.environ["https_proxy"] = os.environ["http_proxy"] = settings.KB_PROXY_URL
        from huggingface_hub import hf_hub_download

        for file in NEEDED_FILES:
            hf_hub_download(name, file, local_dir=folder)
    return folder
