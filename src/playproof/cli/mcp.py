"""`playproof mcp`."""

from playproof.cli import options
from playproof.errors import require_extra


def mcp(runs: options.Runs = None, as_json: options.Json = False) -> None:
    """Offer the play-tester and the shooter to any agent, as an MCP server on stdio."""
    require_extra("mcp")
    from playproof.processes.pool import start_early

    start_early("playproof.check.worker")
    from playproof.config.settings import load_settings
    from playproof.mcp.server import serve

    serve(load_settings(runs=runs))
