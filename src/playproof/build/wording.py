"""A build's prompts."""

from playproof.config.templates import Prompts

PROMPTS = Prompts("playproof.build")
