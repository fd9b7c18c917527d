"""The site's settings, in a scratch home and with a test database that no other run shares."""

import atexit
import os
import secrets
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("CROWDPLATFORM_")]:
    del os.environ[name]
os.environ["CROWDPLATFORM_HOME"] = tempfile.mkdtemp(prefix="crowdplatform-test-")
atexit.register(shutil.rmtree, os.environ["CROWDPLATFORM_HOME"], ignore_errors=True)

# DATABASE_URL only names the server. It moves to another variable, which pytest-xdist's workers inherit,
# so that a command that a test starts cannot reach the database in it.
os.environ["DATABASE_URL"] = os.environ.get("DATABASE_URL") or os.environ.get("TEST_DATABASE_URL", "")
from crowdplatform.settings import *  # noqa: E402, F403
from crowdplatform.settings import DATABASES, HOME  # noqa: E402

os.environ["TEST_DATABASE_URL"] = os.environ.pop("DATABASE_URL")

on_postgres = DATABASES["default"]["ENGINE"].endswith("postgresql")
DATABASES["default"]["TEST"] = {
    "NAME": f"test_crowd_{secrets.token_hex(4)}" if on_postgres else str(HOME / "test.sqlite3"),
}
# The threads of live_server would keep their connections, and so the test database, open.
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", "django.contrib.auth.hashers.PBKDF2PasswordHasher"]
