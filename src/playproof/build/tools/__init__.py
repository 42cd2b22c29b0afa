"""The tools that the agent gets for building a game, beside those in `agent/tools` that any task has."""
