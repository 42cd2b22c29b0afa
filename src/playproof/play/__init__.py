"""The shooter: engine, level, walker, observation, missions and players."""
