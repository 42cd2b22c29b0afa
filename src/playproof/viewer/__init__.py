"""The local site: leaderboard, runs, builds to play, and a marathon's review."""
