"""The agent's prompts."""

from playproof.config.templates import Prompts

PROMPTS = Prompts("playproof.agent")
