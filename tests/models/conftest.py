from contextlib import ExitStack

import pytest

from playproof.models.connect import open_model
from tests.model_server import ModelServer


@pytest.fixture
def connect():
    """Starts a scripted server, and opens a model on it."""
    with ExitStack() as stack:

        def connect(script=(), spec="llamacpp/scripted", timeout=20, **options):
            server = stack.enter_context(ModelServer(script, **options))
            return stack.enter_context(open_model(spec, server.url, timeout)), server

        yield connect
