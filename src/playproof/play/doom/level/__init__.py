"""The level as the WAD describes it and as it stands now: geometry, machinery, areas, ways and routes."""
