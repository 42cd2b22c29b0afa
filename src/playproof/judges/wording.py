"""The judges' prompts."""

from playproof.config.templates import Prompts

PROMPTS = Prompts("playproof.judges")
