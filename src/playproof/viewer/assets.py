"""The site's style sheets and scripts: the reports', and its own."""

from importlib.resources import files
from importlib.resources.abc import Traversable


def assets() -> dict[str, Traversable]:
    folders = (files("playproof.results.report") / "templates", files(__package__) / "static")
    return {file.name: file for folder in folders for file in folder.iterdir() if file.name.endswith((".css", ".js"))}


def asset(name: str) -> Traversable | None:
    return assets().get(name)
