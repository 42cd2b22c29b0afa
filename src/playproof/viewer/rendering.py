"""Fills in the site's templates. The served site and the exported one are the same pages."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader

from playproof.results.report.page import templates


def render(template: str, path: str, *, served: bool, **values: object) -> bytes:
    """The page at `path` within the site. Its links are relative, so an exported site works in any folder."""
    root = "../" * path.lstrip("/").count("/") or "./"
    page = _environment().get_template(template).render(values, root=root, here=path.lstrip("/"), served=served)
    return page.encode(errors="replace")


@cache
def _environment() -> Environment:
    """The reports' own, in which the viewer's `base.html.jinja` comes first."""
    reports = templates()
    assert reports.loader
    return reports.overlay(loader=ChoiceLoader([PackageLoader(__package__), reports.loader]), cache_size=400)
