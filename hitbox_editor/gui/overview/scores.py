"""How well each frame's hull fits its art, measured in the background."""

import time

from PySide6.QtCore import QObject, Signal

from hitbox_editor.art.frames import frame_image
from hitbox_editor.gui.tasks import Latest
from hitbox_editor.model import Frame
from hitbox_editor.runtime.errors import HitboxError

_BATCH_S = 0.15
"""Results come in this often, and an edit waits no longer to be measured."""

_Score = tuple[Frame, float | None]


class Scores(QObject):
    """Scores are kept by the identity of their frames, so an edit costs only the frames that it replaces."""

    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._known: dict[int, _Score] = {}
        self.waiting: list[Frame] = []
        self._jobs = Latest(self)
        self._jobs.done.connect(self._take)

    def fit(self, frame: Frame) -> float | None:
        """Returns the IoU of the shown zones with the art, or None if it is unmeasured or has no meaning."""
        return self._known.get(id(frame), (frame, None))[1]

    def measure(self, frames: tuple[Frame, ...]) -> None:
        """Measures those of these frames that are new, and forgets all others."""
        self._known = {id(frame): self._known[id(frame)] for frame in frames if id(frame) in self._known}
        self.waiting = [frame for frame in frames if frame.zones and id(frame) not in self._known]
        self._start()

    def stop(self) -> None:
        self._jobs.drop()

    def forget(self) -> None:
        self._known = {}

    def _start(self) -> None:
        frames = self.waiting
        self._jobs.run(lambda: _batch(frames)) if frames else self.stop()

    def _take(self, scores: list[_Score]) -> None:
        self._known.update({id(score[0]): score for score in scores})
        self.waiting = self.waiting[len(scores) :]
        self._start()
        self.progressed.emit()


def _batch(frames: list[Frame]) -> list[_Score]:
    from hitbox_editor.autofit.frame import FitOptions, frame_iou

    scores: list[_Score] = []
    end = time.monotonic() + _BATCH_S
    for frame in frames:
        shown = [zone.name for zone in frame.zones if not zone.hidden]
        try:
            scores.append((frame, frame_iou(frame, frame_image(frame), FitOptions(), shown)))
        except HitboxError:
            scores.append((frame, None))
        if time.monotonic() > end:
            break
    return scores
