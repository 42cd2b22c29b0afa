"""All that is about the Doom engine: running it, reading its levels, and walking through them."""
