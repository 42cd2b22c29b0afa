"""Tells the runs that this user made or trusted from those that came from elsewhere, wherever they are moved."""

import hashlib
import hmac
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path

from playproof.runs.folder import HEADER

SEAL = "seal"


def seal(run: Path) -> None:
    """Signs the run's header with a secret that only this user has."""
    if not (secret := _secret_file()).exists():
        secret.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=secret.parent) as new, suppress(FileExistsError):
            new.write(secrets.token_bytes(32))
            new.flush()
            os.link(new.name, secret)  # Of several processes that begin at once, the first one's stays.
    unseal(run)
    (run / SEAL).write_bytes(_signature(run))


def unseal(run: Path) -> None:
    (run / SEAL).unlink(missing_ok=True)


def is_sealed(run: Path) -> bool:
    try:
        return (run / SEAL).is_file() and hmac.compare_digest((run / SEAL).read_bytes(), _signature(run))
    except OSError:
        return False


def _signature(run: Path) -> bytes:
    return hmac.new(_secret_file().read_bytes(), (run / HEADER).read_bytes(), hashlib.sha256).hexdigest().encode()


def _secret_file() -> Path:
    return user_config_path("playproof") / "seal.key"
