"""Reports, the leaderboard, exports and verification, all made from run folders alone."""
