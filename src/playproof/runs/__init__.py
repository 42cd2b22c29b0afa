"""The run folder: settings, a numbered event log, scores and artifacts."""
