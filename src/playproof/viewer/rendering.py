"""Renders the pages of the site. The served site and the exported one are the same pages."""

from collections.abc import Callable
from pathlib import Path

from playproof.kinds import kind_of
from playproof.pages.page import Page, run_values, stylesheet
from playproof.pages.pictures import LinkedPictures
from playproof.runs.folder import Run

STATIC = Path(__file__).with_name("static")

PlayLink = Callable[[Path, str], str | None]
"""Gives the link that plays a game, from its folder and its entry page."""


def site_page(name: str, /, **values: object) -> Page:
    return Page(f"viewer/templates/{name}.html.jinja", values)


def run_page(run: Run, pictures: LinkedPictures, **more: object) -> Page:
    """A run's report, as a page of the site."""
    page = kind_of(run).page(run)
    return Page(page.template, {**run_values(run), **page.values, "pictures": pictures, **more})


def play_page(folder: Path, name: Path, *, url: str, worker: str | None, own_tab: bool) -> Page:
    """The page that plays the game which a check kept in `folder`. `name` is that folder's path within the runs."""
    run = Run.open(Run.open(folder.parent).outermost)
    depth = len(folder.relative_to(run.path).parts)
    return site_page("play", run=run, name=name.parents[depth - 1].as_posix(), url=url, worker=worker, own_tab=own_tab)


def render(page: Page, path: str, *, served: bool, play_link: PlayLink, **more: object) -> bytes:
    """The page at `path` within the site. Its links are relative, so an exported site works in any folder."""
    here = path.lstrip("/")
    root = "../" * here.count("/") or "./"
    return page.render(root=root, here=here, served=served, play_link=play_link, **more).encode(errors="replace")


def assets() -> dict[str, str]:
    """The files of the site's `static` folder, by name."""
    return {"style.css": stylesheet(), "site.js": script("site"), "player.js": script("player")}


def script(name: str) -> str:
    return (STATIC / f"{name}.js").read_text("utf-8")
