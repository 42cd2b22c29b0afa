"""The string that marks our prompts and missions, so that they can be kept out of training data."""

CANARY = "playproof-benchmark-f169874f-aa52-4b47-ac81-088b8e48e97d"
