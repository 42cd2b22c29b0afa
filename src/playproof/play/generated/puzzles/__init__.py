"""The kinds of inference that decide which person, which panel and which order."""
