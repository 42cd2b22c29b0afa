"""The three wire formats: how each words a request, and how its stream is read."""
