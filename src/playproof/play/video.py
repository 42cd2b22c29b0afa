"""Films an episode as it is played, with each decision written under the view."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from playproof.errors import UsageError
from playproof.play.doom.engine.doom import Picture
from playproof.play.doom.level.scene import TICS_PER_SECOND
from playproof.play.episode import Episode

# Browsers play the first. OpenCV's wheel has no H.264.
CODECS = {".webm": "VP80", ".mp4": "mp4v"}
SIZE = WIDTH, HEIGHT = 640, 480
BAR = 32
TICS_PER_FRAME = 2
FRAMES_PER_SECOND = TICS_PER_SECOND / TICS_PER_FRAME
# The game is paused for a decision. Without a beat, one that costs no game time would not be seen.
DECISION_SECONDS = 0.25
CLOSING_SECONDS = 2.0
LONGEST_CAPTION = 50


class VideoRecorder:
    def __init__(self, video: cv2.VideoWriter) -> None:
        self._video = video
        self._caption = ""
        self._tics = 0

    def announce(self, episode: Episode, caption: str, seconds: float = DECISION_SECONDS) -> None:
        self._caption = caption[:LONGEST_CAPTION]
        self._tics = episode.game.tic
        frame = self._frame(episode.view())
        for _ in range(round(seconds * FRAMES_PER_SECOND)):
            self._video.write(frame)

    def follow(self, view: Picture) -> None:
        """Called after every tic."""
        self._tics += 1
        if self._tics % TICS_PER_FRAME == 0:
            self._video.write(self._frame(view))

    def _frame(self, view: Picture) -> cv2.typing.MatLike:
        frame = np.zeros((HEIGHT + BAR, WIDTH, 3), np.uint8)
        frame[:HEIGHT] = cv2.cvtColor(view, cv2.COLOR_RGB2BGR)
        for text, left in ((self._caption, 10), (f"{self._tics / TICS_PER_SECOND:.0f} s", WIDTH - 70)):
            cv2.putText(frame, text, (left, HEIGHT + 22), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (235,) * 3, 1, cv2.LINE_AA)
        return frame


@contextmanager
def film(path: Path) -> Iterator[VideoRecorder]:
    """The file appears only when it is whole."""
    if (codec := CODECS.get(path.suffix.lower())) is None:
        raise UsageError(f"Cannot write a video as {path.name}. End its name with {' or '.join(CODECS)}.")
    partial = path.with_suffix(f".partial{path.suffix}")
    video = cv2.VideoWriter(str(partial), cv2.VideoWriter.fourcc(*codec), FRAMES_PER_SECOND, (WIDTH, HEIGHT + BAR))
    try:
        if not video.isOpened():
            raise UsageError(f"Cannot write {path}. See that its folder exists, and can be written to.")
        yield VideoRecorder(video)
        video.release()
        partial.replace(path)
    finally:
        video.release()
        partial.unlink(missing_ok=True)
