"""Builds a game from a task, in one shot or with the agent, and scores it by play."""
