"""Confined commands, and safe ways into the folders that they write."""
