import os
from contextlib import closing

import pytest

from playproof.config.providers import load_providers

# The tests already use every core. Each idle thread of NumPy, SciPy and OpenCV would spin when its process starts.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def no_settings_from_this_machine(monkeypatch):
    names = [name for name in os.environ if name.startswith("PLAYPROOF_") and name != "PLAYPROOF_CHROMIUM"]
    names += [name for each in load_providers().values() for name in (each.key_variable, each.url_variable) if name]
    for name in names:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def own_config(tmp_path_factory, monkeypatch):
    """The folder of the user's own settings, and of what they have trusted. It starts empty."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home := tmp_path_factory.mktemp("config")))
    (home / "playproof").mkdir()
    return home / "playproof"


@pytest.fixture(scope="module")
def warm_browser():
    """One Chromium for the tabs of a whole file. Meanwhile no other Playwright can start in this process."""
    from playproof.browser.session import WarmBrowser  # It loads NumPy, which must see the variable above.

    with closing(WarmBrowser()) as browser:
        yield browser
