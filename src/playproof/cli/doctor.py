"""`playproof doctor`."""

from typing import Annotated

from typer import Exit, Option

from playproof.cli import options
from playproof.errors import HarnessError


def doctor(
    model: options.ModelName = None,
    base_url: options.BaseUrl = None,
    effort: options.Effort = None,
    fix: Annotated[
        bool, Option("--fix", help="First install the system packages, and the AppArmor profiles, that are missing.")
    ] = False,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Try each part on this machine, and say what would mend it."""
    from playproof.cli.output import print_json, say
    from playproof.config.settings import load_settings
    from playproof.machine.doctor import Health, diagnose
    from playproof.machine.namespaces import allow_sandboxes
    from playproof.machine.system import install_missing

    settings = load_settings(runs=runs, model=model, base_url=base_url, effort=effort)
    if fix:
        install_missing()
        allow_sandboxes(settings.chromium)
    parts = []
    for part in diagnose(settings):
        parts.append(part)
        say(f"{part.status:<8} {part.id:<10} {part.detail}", stderr=as_json)
    healthy = all(part.status is not Health.MISSING for part in parts)
    if as_json:
        print_json({"ok": healthy, "parts": parts})
    raise Exit(0 if healthy else HarnessError.exit_code)
