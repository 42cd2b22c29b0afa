"""The prompts of the panel and of the visual grade."""

from playproof.config.templates import Prompts

PROMPTS = Prompts("playproof.judge")
