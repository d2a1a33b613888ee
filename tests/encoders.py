"""A stand-in for the sentence model, which needs no download."""

import re
from zlib import crc32

import numpy as np

from canon.encoder import Encoder, packed, unit
from catalog.search.semantic import model

DIMENSIONS = 256


class WordEncoder(Encoder):
    """Texts are alike if they share words. The words of one group, such as "oak ash elm", count as one word."""

    def __init__(self, *groups):
        super().__init__("stand-in")
        self._same = {word: group for group in groups for word in group.split()}
        self.encoded = []

    def encode(self, texts, max_tokens):
        self.encoded += texts
        rows = np.zeros((len(texts), DIMENSIONS))
        for row, text in zip(rows, texts, strict=True):
            for word in re.findall(r"\w+", text.lower())[:max_tokens]:
                row += np.random.default_rng(crc32(self._same.get(word, word).encode())).normal(size=DIMENSIONS)
        return unit(rows)

    def vector(self, text):
        return np.frombuffer(packed(self.encode([text], model.MAX_READ_TOKENS)[0]), np.int8)


def turn_on(encoder, settings, monkeypatch):
    settings.KB_SEMANTIC_MODEL = encoder.name
    monkeypatch.setitem(model._models, encoder.name, encoder)
    return encoder
