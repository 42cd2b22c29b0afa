"""Who plays an episode: a model, a person or a script."""
