"""What a player is told before each decision: only what a player could have seen, or could remember."""
