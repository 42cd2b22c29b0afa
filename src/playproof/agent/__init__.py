"""The agent: a loop that knows no task, and is handed its tools, its rules and its gate."""
