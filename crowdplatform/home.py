"""The data folder, which holds the SQLite file and the secret key."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def data_folder() -> Path:
    return Path(os.environ.get("CROWDPLATFORM_HOME") or "~/.crowdplatform").expanduser().resolve()


def stored_secret_key(home: Path) -> str:
    """Read the folder's key, making one on first use."""
    path = home / "secret_key"
    if not path.exists():
        # Linking a finished file means that two first starts at once agree on one whole key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
