"""What the reports of all kinds of run share: the frame, the styles, charts, pictures and wording."""
