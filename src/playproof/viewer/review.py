"""The page where a person reviews a marathon."""

from pathlib import Path

from starlette.routing import Route


def routes(runs: Path) -> list[Route]:
    return []
