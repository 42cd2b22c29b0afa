"""Visual grade, rubric, AI play-tester and panel."""
