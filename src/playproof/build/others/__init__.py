"""Other agent programs as entrants: their command lines, and the proxy through which they reach the model."""
