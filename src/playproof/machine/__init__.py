"""Finds out what works on this machine, and mends what does not."""
