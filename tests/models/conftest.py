from contextlib import ExitStack

import pytest

from playproof.models.connect import open_model
from playproof.models.providers import PROVIDERS
from tests.model_server import ModelServer


@pytest.fixture(autouse=True)
def no_ambient_keys(monkeypatch):
    for provider in PROVIDERS.values():
        for variable in filter(None, (provider.key_variable, provider.url_variable)):
            monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def connect():
    """Starts a scripted server, and opens a model on it."""
    with ExitStack() as stack:

        def connect(script=(), spec="llamacpp/scripted", timeout=20, **options):
            server = stack.enter_context(ModelServer(script, **options))
            return stack.enter_context(open_model(spec, server.url, timeout)), server

        yield connect
