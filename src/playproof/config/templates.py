"""Fills in the prompts that a package keeps as data files."""

from jinja2 import Environment, PackageLoader, StrictUndefined


class Prompts:
    """The templates in a package's `prompts` folder. A value that one needs and is not given is an error."""

    def __init__(self, package: str) -> None:
        self._templates = Environment(
            loader=PackageLoader(package, "prompts"),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )

    def render(self, name: str, /, **values: object) -> str:
        return self._templates.get_template(f"{name}.jinja").render(values).strip()
