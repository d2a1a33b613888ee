"""The sentence encoder, which turns a text into a vector. Texts that mean much the same get vectors that lie close.

Vectors have a length of one, so the product of two is their likeness, a cosine. Its scale differs from one model to
the next, so compare a likeness with other likenesses, and not with a constant.
"""

import os
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from canon.urls import text_key

MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
PAGE_TOKENS = 128  # of a page that is judged: about 20 ms on one core
PHRASE_TOKENS = 24  # of a short text, such as a link's: about 1 ms in a batch
CHARS_PER_TOKEN = 8  # at most, so that the tokenizer is not given text that would be cut anyway
PAGE_CHARS = PAGE_TOKENS * CHARS_PER_TOKEN
BATCH_PHRASES = 32
REMEMBERED_PAGES = 256

Floats = NDArray[np.float32]


class Encoder:
    """What judging is handed. A subclass supplies `encode`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._pages: OrderedDict[int, bytes] = OrderedDict()

    def encode(self, texts: Sequence[str], max_tokens: int) -> Floats:
        """A row for each text, of which there is at least one. They are run as one batch."""
        raise NotImplementedError

    def phrases(self, texts: Sequence[str]) -> Floats:
        """A row for each short text, of which there is at least one. Nothing is cached.

        A quantised model's answer depends a little on the rest of its batch.
        """
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))  # so that a batch needs little padding
        batches = (order[start : start + BATCH_PHRASES] for start in range(0, len(order), BATCH_PHRASES))
        rows = np.concatenate([self.encode([texts[at] for at in batch], PHRASE_TOKENS) for batch in batches])
        return rows[np.argsort(order)]

    def page(self, title: str, text: str) -> Floats:
        """The vector of a page's title and opening. The latest are remembered, so asking again costs nothing."""
        return unpacked(self.packed_page(title, text))

    def packed_page(self, title: str, text: str) -> bytes:
        key = self.page_key(title, text)
        vector = self._pages.get(key) or packed(self.encode([_opening(title, text)], PAGE_TOKENS)[0])
        self.remember(key, vector)
        return vector

    def page_key(self, title: str, text: str) -> int:
        """Changes with the model, and with what it would read."""
        return text_key(f"{self.name} {_opening(title, text)}")

    def remember(self, key: int, vector: bytes) -> None:
        """Spare `page` the work for a vector that was stored."""
        self._pages.pop(key, None)
        self._pages[key] = vector
        if len(self._pages) > REMEMBERED_PAGES:
            self._pages.popitem(last=False)


class OnnxEncoder(Encoder):
    """A model in a folder, with mean pooling, on one thread. Its libraries are imported only when one is made."""

    def __init__(self, name: str, folder: Path) -> None:
        super().__init__(name)
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # it would keep the memory of the largest batch for good
        self._session = onnxruntime.InferenceSession(folder / MODEL_FILE, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def encode(self, texts: Sequence[str], max_tokens: int) -> Floats:
        tokens = [self._tokens(text, max_tokens) for text in texts]
        ids, mask = np.zeros((2, len(tokens), max(map(len, tokens))), np.int64)
        for row, each in enumerate(tokens):
            ids[row, : len(each)], mask[row, : len(each)] = each, 1
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        return unit(np.einsum("ijk,ij->ik", states, mask.astype(np.float32)))

    def _tokens(self, text: str, most: int) -> list[int]:
        """The last token marks the end, and is kept."""
        whole = text[: most * CHARS_PER_TOKEN].encode(errors="replace").decode()  # the tokenizer refuses surrogates
        *body, end = self._tokenizer.encode(whole).ids
        return [*body[: most - 1], end]


def unit(vectors: NDArray[np.floating]) -> Floats:
    """One vector, or each row, with a length of one. Zero stays zero."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


def packed(vector: Floats) -> bytes:
    """As it is stored: a signed byte for each dimension."""
    return np.round(vector * 127 / (np.abs(vector).max() or 1)).astype(np.int8).tobytes()


def unpacked(vector: bytes) -> Floats:
    return unit(np.frombuffer(vector, np.int8).astype(np.float32))


def _opening(title: str, text: str) -> str:
    title, text = title[:PAGE_CHARS], text[:PAGE_CHARS]
    return text if text.startswith(title) else f"{title}\n{text}"[:PAGE_CHARS]
