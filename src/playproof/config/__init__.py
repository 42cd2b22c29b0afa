"""Settings, and the data files that users write."""
