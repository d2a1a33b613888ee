import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command
from rest_framework.authtoken.models import Token

from tests.catalog.places import add_camera
from tests.catalog.publishing import described
from tests.conftest import unavailable
from tests.factories import make_resource

pytestmark = pytest.mark.slow

EXAMPLES = os.environ.get("KB_TEST_API_EXAMPLES", "5")  # for each operation
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_the_schema_is_valid_and_complete(db):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=(schema := io.StringIO()))
    assert "/api/v1/topics/{slug}/resources/:" in schema.getvalue()


@pytest.mark.parametrize("with_token", [False, True])
def test_schemathesis_finds_no_server_error_or_departure_from_the_schema(
    live_server, topic, admin_user, tmp_path, with_token
):
    program = shutil.which("schemathesis", path=Path(sys.executable).parent)
    if not program:
        unavailable("schemathesis")
    topic.kind = "webcams"
    topic.save()
    resource = described(topic)
    add_camera(resource)
    described(topic)
    make_resource(topic)
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.slug" = "wood"\n"path.id" = {resource.pk}\n')
    options = ["--checks", CHECKS, "--max-examples", EXAMPLES, "--seed", "1", "--phases", "fuzzing", "--no-color"]
    options += ["--suppress-health-check", "too_slow"]  # which is about the machine, and not the API
    if with_token:
        options += ["--header", f"Authorization: Token {Token.objects.create(user=admin_user).key}"]
    command = [program, "run", f"{live_server.url}/api/v1/schema/", *options]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    assert resource.decisions.exists() == with_token
