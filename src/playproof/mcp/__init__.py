"""The play-tester and the shooter, as tools for any agent."""
