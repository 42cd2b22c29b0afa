"""A family of games: a folder with its rules, the drawing of its instances, and its prompt."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from playproof.config.datafiles import Strict, read_text, read_toml
from playproof.errors import UsageError

SHIPPED = Path(__file__).with_name("shipped")
KIT = Path(__file__).with_name("js")
SETTINGS, PROMPT = "family.toml", "prompt.md.jinja"
TIERS = (1, 2, 3)


class FamilyFile(Strict):
    title: str


@dataclass(frozen=True)
class Family:
    """The content of a family's folder."""

    name: str
    title: str
    prompt: str
    """A template."""
    scripts: tuple[tuple[str, str], ...]
    """Each JavaScript file's name and code, in the order in which they run."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.name, self.title, self.prompt, self.scripts)).encode()).hexdigest()[:16]


def read_family(folder: Path) -> Family:
    title = read_toml(folder / SETTINGS, FamilyFile).title
    scripts = tuple((file.name, read_text(file)) for file in sorted(folder.glob("[!.]*.js")))
    if not scripts:
        raise UsageError(f"The family {folder} has no .js file. Copy one of the shipped families, and change it.")
    return Family(folder.resolve().name, title, read_text(folder / PROMPT), scripts)


def shipped_families() -> dict[str, Path]:
    return {file.parent.name: file.parent for file in sorted(SHIPPED.glob(f"*/{SETTINGS}"))}
