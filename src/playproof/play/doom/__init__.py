"""All that is about the Doom engine: running it, reading and making its levels, and walking through them."""
