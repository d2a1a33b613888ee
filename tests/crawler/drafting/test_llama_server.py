"""The protocol, against llama.cpp's own server. The model is made here, and knows only to end its answer soon."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import gguf
import numpy as np
import pytest
import requests

from catalog.models import ModelDraft
from crawler.models import DraftingTurn
from crawler.tasks import draft_finds
from knowledgebase.doctor.services import examine_services
from tests.conftest import unavailable
from tests.factories import make_resource
from tests.language_model import KEY, REPORT
from tests.web import closed_port_url

WIDTH = 32
FAVOURITES = b'"]},:{Mn'  # the first of these that the schema allows is always the next token


def write_model(path):
    tokens = ["<unk>", "<s>", "</s>", "▁", *(f"<0x{byte:02X}>" for byte in range(256))]
    kinds = [gguf.TokenType.UNKNOWN, *[gguf.TokenType.CONTROL] * 2, gguf.TokenType.NORMAL, *[gguf.TokenType.BYTE] * 256]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(8192)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    output = np.zeros((len(tokens), WIDTH))
    for rank, token in enumerate(["</s>", *(f"<0x{byte:02X}>" for byte in FAVOURITES)]):
        output[tokens.index(token)] = 1 - rank / 20
    layer = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")
    tensors = {
        "token_embd": np.ones_like(output),
        "output": output,
        **{name: np.ones(WIDTH) for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm")},
        **{f"blk.0.{name}": np.zeros((WIDTH, WIDTH)) for name in layer},
    }
    for name, tensor in tensors.items():
        writer.add_tensor(f"{name}.weight", tensor.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(model):
    if not (program := os.environ.get("KB_TEST_LLAMA_SERVER") or shutil.which("llama-server")):
        unavailable("llama-server on the PATH, or in KB_TEST_LLAMA_SERVER")
    url = closed_port_url()
    options = f"--host 127.0.0.1 --port {urlsplit(url).port} --api-key {KEY} --threads 1 --parallel 1 --offline"
    with subprocess.Popen([program, "--model", model, *options.split()]) as process:
        try:
            deadline = time.monotonic() + 60
            while not is_ready(url):
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.1)
            yield url
        finally:
            process.kill()


def is_ready(url):
    with suppress(requests.ConnectionError):
        return requests.get(f"{url}health", timeout=10, proxies={"no_proxy": "*"}).ok
    return False


@pytest.mark.slow
def test_a_real_server_takes_the_key_keeps_to_the_schema_and_refuses_too_long_a_question(settings, topic, tmp_path):
    write_model(model := tmp_path / "tiny.gguf")
    make_resource(topic, text=REPORT, score=0.9)
    make_resource(topic, text="x" * 10_000)  # this model has a token for each byte
    with llama_server(model) as settings.KB_LLM_URL:
        settings.KB_LLM_MODEL, settings.KB_LLM_KEY = "tiny", "a-wrong-key"
        assert "Check KB_LLM_KEY" in next(examine_services()).text
        settings.KB_LLM_KEY = KEY
        draft_finds()
    # Only the schema could have told it a category's name.
    assert ModelDraft.objects.exclude(answered_with=None).get().values["category"] == "Milling"
    assert "the model's context" in DraftingTurn.objects.get().trouble
