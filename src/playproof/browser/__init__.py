"""A real browser under our control: display, input, clock, camera and network."""
