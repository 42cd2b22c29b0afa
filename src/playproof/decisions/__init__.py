"""Typed control questions, kept apart from the model that writes code, and who answers them."""
