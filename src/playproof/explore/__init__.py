"""The explorer: a search that plays any game with no hook and no model, and proves what it finds by real input."""
