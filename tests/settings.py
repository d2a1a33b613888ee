"""The product's settings, on a scratch data folder. Set KB_TEST_DATABASE_URL to run the tests on MySQL."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("KB_") and not name.startswith("KB_TEST_")]:
    del os.environ[name]
scratch = tempfile.mkdtemp(prefix="kb-test-")
atexit.register(shutil.rmtree, scratch, ignore_errors=True)
os.environ.update(
    KB_DATA_DIR=scratch,
    KB_DATABASE_URL=os.environ.get("KB_TEST_DATABASE_URL", ""),
    KB_ALLOWED_NETWORKS="127.0.0.0/8",
    KB_CRAWL_DELAY="0",
    KB_API_RATE="0",
    OMP_NUM_THREADS="1",
    OPENBLAS_NUM_THREADS="1",
)

from knowledgebase.settings import *  # noqa: E402, F403
from knowledgebase.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, not memory, so that other threads and processes see the same database.
    DATABASES["default"]["TEST"] = {"NAME": f"{scratch}/test.sqlite3"}
DATABASES["default"]["IDLE_TRANSACTION_SECONDS"] = 3600  # a test is one transaction, whatever it waits for
