"""Renders the pages of the site. The served site and the exported one are the same pages."""

from collections.abc import Callable
from pathlib import Path

from playproof.kinds import kind_of
from playproof.pages.page import PACKAGE, Page, run_values
from playproof.pages.pictures import LinkedPictures
from playproof.runs.folder import Run

PlayLink = Callable[[Path, str], str | None]
"""Gives the link that plays a game, from its folder and its entry page."""


def site_page(name: str, /, **values: object) -> Page:
    return Page(f"viewer/templates/{name}.html.jinja", values)


def run_page(run: Run, pictures: LinkedPictures, **more: object) -> Page:
    """A run's report, in the frame of the site."""
    page = kind_of(run).page(run)
    framing = {
        "frame": "viewer/templates/run.html.jinja",
        "stylesheet": Path(page.stylesheet).name if page.stylesheet else None,
        "pictures": pictures,
    }
    return Page(page.template, {**run_values(run), **page.values, **framing, **more})


def render(page: Page, path: str, *, served: bool, play_link: PlayLink) -> bytes:
    """The page at `path` within the site. Its links are relative, so an exported site works in any folder."""
    here = path.lstrip("/")
    root = "../" * here.count("/") or "./"
    return page.render(root=root, here=here, served=served, play_link=play_link).encode(errors="replace")


def assets() -> dict[str, Path]:
    """The site's style sheets and scripts by name: the reports', and its own."""
    patterns = ("*/templates/*.css", "viewer/static/*.css", "viewer/static/*.js")
    return {file.name: file for pattern in patterns for file in PACKAGE.glob(pattern)}
