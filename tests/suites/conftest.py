import pytest

from tests.suites.trials import one_browser


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    with one_browser(tmp_path_factory.mktemp("trials")) as opened:
        yield opened
