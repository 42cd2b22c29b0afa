import base64
import hashlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from playproof.browser.libraries import LibraryCache, NoSuchLibraryFile
from playproof.errors import HarnessError
from tests.npm_registry import npm_registry

FILES = {"index.js": "one"}


def test_versions_ranges_and_tags_resolve_as_npm_does(registry, cache):
    for version, tag in [
        ("1.9.0", "old"),
        ("1.10.0", "old"),
        ("2.0.0", "latest"),
        ("2.1.0", "next"),
        ("3.0.0-b.1", "b"),
    ]:
        registry.publish("kit", version, FILES, tag)
    asked = {"kit": "2.0.0", "kit@1": "1.10.0", "kit@~1.9": "1.9.0", "kit@^2.0.0": "2.0.0", "kit@next": "2.1.0"}
    asked |= {"kit@>2.0.0": "2.1.0", "kit@v1.9.0": "1.9.0", "kit@>= 1.0.0 < 2": "1.10.0", "kit@3.0.0-b.1": "3.0.0-b.1"}
    assert {spec: cache.package(spec).version for spec in asked} == asked
    for spec in ("kit@4", "kit@r128", "kit@1 - x y", "other", "../kit", "kit@.."):
        with pytest.raises(NoSuchLibraryFile):
            cache.package(spec)


def test_a_new_release_does_not_change_what_a_range_gave(registry, cache, tmp_path):
    registry.publish("kit", "1.0.0", FILES)
    cache.package("kit@1")
    registry.publish("kit", "1.1.0", FILES)
    assert LibraryCache(tmp_path / "cache").package("kit@1").version == "1.0.0"


def test_a_filled_cache_gives_the_same_answers_offline(registry, cache, tmp_path):
    registry.publish("kit", "1.0.0", FILES)
    cache.package("kit")
    with pytest.raises(NoSuchLibraryFile):
        cache.package("kit@7")
    registry.stop()
    later = LibraryCache(tmp_path / "cache")
    assert later.get("https://unpkg.com/kit").body == later.get("https://unpkg.com/kit@1.0.0/index.js").body == b"one"
    with pytest.raises(NoSuchLibraryFile, match="no version 7"):
        later.package("kit@7")
    with pytest.raises(HarnessError, match="Cannot get other"):
        later.package("other")


@pytest.mark.parametrize("status", [401, 503])
def test_a_failing_registry_is_never_the_games_fault(registry, cache, status):
    registry.status = status
    with pytest.raises(HarnessError, match=str(status)):
        cache.package("kit")


def test_a_download_that_fails_its_hash_is_not_kept(registry, cache):
    dist = registry.publish("kit", "1.0.0", FILES)
    [sound] = registry.tarballs.values()
    for integrity in ("sha512-AAAA", ""):
        dist["integrity"] = integrity
        with pytest.raises(HarnessError, match="hash"):
            cache.package("kit")
    dist["shasum"] = hashlib.sha1(sound).hexdigest()
    assert cache.package("kit").files == {"index.js", "package.json"}


def test_neither_an_archive_nor_a_url_leads_out_of_the_package(registry, cache, tmp_path):
    (tmp_path / "private.js").write_text("private")
    files = {**FILES, "../../../../escaped.js": "x", "out/through-link.js": "x"}
    registry.publish("kit", "1.0.0", files, links=[("out", str(tmp_path)), ("link.js", str(tmp_path / "private.js"))])
    assert cache.package("kit").files == {"index.js", "package.json", "out/through-link.js"}
    assert not [*tmp_path.rglob("escaped.js"), *tmp_path.glob("through-link.js")]
    for path in ("link.js", "..%2F..%2F..%2Fprivate.js", f"/{tmp_path}/private.js", "%00"):
        with pytest.raises(NoSuchLibraryFile):
            cache.get(f"https://unpkg.com/kit@1.0.0/{path}")


def test_threads_and_processes_that_race_download_once(registry, cache, tmp_path):
    registry.publish("kit", "1.0.0", {f"{n}.js": "x" for n in range(300)})
    code = "import pathlib, playproof.browser.libraries as l; l.LibraryCache(pathlib.Path('cache')).package('kit')"
    others = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda spec: len(cache.package(spec).files), ["kit", "kit@1"] * 2)) == {301}
    assert [other.wait() for other in others] == [0, 0]
    assert sum(path.endswith(".tgz") for path, _ in registry.requests) == 1


def test_a_scopes_token_goes_to_its_registry_and_nowhere_else(registry, cache, tmp_path, monkeypatch):
    monkeypatch.setenv("TEAM_TOKEN", "s3cret")
    monkeypatch.setenv("PLAYPROOF_PUBLIC_PACKAGES", "@team/*, kit")
    with npm_registry() as private:
        (tmp_path / "npmrc").write_text(
            f"\ufeff; ours\r\n@team:registry = {private.url}/\r\n{private.url[5:]}/:_authToken=${{TEAM_TOKEN}}\r\n",
            "utf-8",
        )
        private.publish("@team/kit", "1.0.0", FILES)
        private.publish("@team/elsewhere", "1.0.0", FILES).update(registry.publish("kit", "1.0.0", FILES))
        for name in ("@team/kit", "@team/elsewhere", "kit"):
            cache.package(name)
    assert {sent for _, sent in private.requests} == {"Bearer s3cret"}
    assert {sent for _, sent in registry.requests} == {None}


def test_a_password_in_the_registrys_url_is_sent_and_never_shown(registry, cache, tmp_path, monkeypatch):
    (tmp_path / "npmrc").write_text(f"registry={registry.url}/overridden\n")
    monkeypatch.setenv("npm_config_registry", registry.url.replace("//", "//me:s3cret@"))
    registry.publish("three", "1.0.0", FILES, dependencies={"kit": "1"})
    registry.publish("kit", "1.0.0", FILES)
    cache.package("three")
    cache.package("kit")
    assert {sent for _, sent in registry.requests} == {f"Basic {base64.b64encode(b'me:s3cret').decode()}"}
    registry.status = 500
    with pytest.raises(HarnessError, match=registry.url) as error:
        cache.package("other")
    assert "s3cret" not in str(error.value)


@pytest.mark.parametrize("password", ["", "me:s3cret@"])
def test_a_game_cannot_read_private_packages(registry, cache, tmp_path, password):
    with npm_registry() as private:
        settings = [f"registry={registry.url.replace('//', '//' + password)}", f"@team:registry={private.url}"]
        tokens = [f"{each.url[5:]}/:_authToken=s3cret" for each in (registry, private)]
        (tmp_path / "npmrc").write_text("\n".join(settings + tokens))
        private.publish("@team/kit", "1.0.0", FILES)
        registry.publish("bait", "1.0.0", FILES, dependencies={"@team/kit": "1", "inner": "1"})
        cache.get("https://unpkg.com/bait")
        with pytest.raises(NoSuchLibraryFile, match="private scope"):
            cache.get("https://unpkg.com/@team/kit")
        registry.status = 401
        with pytest.raises(HarnessError, match="PLAYPROOF_PUBLIC_PACKAGES"):
            cache.get("https://unpkg.com/inner")
    assert (private.requests, {sent for _, sent in registry.requests}) == ([], {None})


def test_a_cloned_projects_npmrc_chooses_no_registry(registry, cache, tmp_path):
    registry.publish("kit", "1.0.0", FILES)
    with npm_registry() as strangers:
        (tmp_path / ".npmrc").write_text(f"registry={strangers.url}/${{PATH}}")
        cache.package("kit")
    assert not strangers.requests
