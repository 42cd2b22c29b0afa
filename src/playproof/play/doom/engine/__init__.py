"""ViZDoom as a process that we steer tic by tic."""
