"""Running jobs on worker threads."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QEventLoop, QObject, Qt, QThreadPool, QTimer, Signal
from PySide6.QtWidgets import QProgressDialog, QPushButton, QWidget

from hitbox_editor.model.progress import Cancelled, Progress
from hitbox_editor.runtime.errors import HitboxError

_T = TypeVar("_T")
_SHOW_PROGRESS_AFTER_S = 0.3


class _Relay(QObject):
    """Carries calls to the GUI thread. It is never deleted, as signalling a dying object would crash."""

    posted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.calls: deque[tuple[QObject, Callable[[], object]]] = deque()
        self.posted.connect(self._call_next, Qt.ConnectionType.QueuedConnection)

    def _call_next(self) -> None:
        owner, call = self.calls.popleft()
        if shiboken6.isValid(owner):
            call()


_relay = _Relay()


def call_back(owner: QObject, call: Callable[[], object]) -> None:
    """Queues a call on the GUI thread, from any thread. It is skipped if its owner is deleted first."""
    _relay.calls.append((owner, call))
    _relay.posted.emit()


class Latest(QObject):
    """Runs one job at a time, and delivers only the result of the one last asked for."""

    done = Signal(object)
    failed = Signal(str)
    """The job raised `HitboxError`. Any other exception is raised again on the GUI thread."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._ticket = 0
        self._waiting: Callable[[], Any] | None = None
        self.busy = False

    def run(self, job: Callable[[], Any]) -> None:
        self._ticket += 1
        self._waiting = job
        if not self.busy:
            self._start()

    def drop(self) -> None:
        """Discards the results of all jobs requested so far."""
        self._ticket += 1
        self._waiting = None

    def _start(self) -> None:
        job, ticket, self._waiting = self._waiting, self._ticket, None
        self.busy = job is not None
        if job is not None:
            QThreadPool.globalInstance().start(lambda: self._work(job, ticket))

    def _work(self, job: Callable[[], Any], ticket: int) -> None:
        result, error = _outcome(job)
        call_back(self, lambda: self._deliver(ticket, result, error))

    def _deliver(self, ticket: int, result: object, error: Exception | None) -> None:
        self._start()
        if ticket != self._ticket:
            return
        if isinstance(error, HitboxError):
            self.failed.emit(str(error))
        elif error is not None:
            raise error
        else:
            self.done.emit(result)


def _outcome(job: Callable[[], Any]) -> tuple[Any, Exception | None]:
    try:
        return job(), None
    except Exception as error:
        return None, error


def with_progress(parent: QWidget, label: str, job: Callable[[Progress], _T]) -> _T:
    """Returns a job's result, showing progress if it is slow. Raises `Cancelled`, or the job's error."""
    steps = [0, 0]
    outcome: list[Any] = []
    cancelled, finished = threading.Event(), threading.Event()

    def progress(done: int, total: int) -> None:
        if cancelled.is_set():
            raise Cancelled
        steps[:] = done, total

    def work() -> None:
        outcome.extend(_outcome(lambda: job(progress)))
        finished.set()

    QThreadPool.globalInstance().start(work, 1)
    if not finished.wait(_SHOW_PROGRESS_AFTER_S):
        dialog = QProgressDialog(label, "Cancel", 0, 0, parent)
        dialog.setWindowTitle(label)
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.setAutoReset(False)
        for button in dialog.findChildren(QPushButton):  # Esc cancels, and a stray Space or Enter does not.
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setAutoDefault(False)
        loop, timer = QEventLoop(dialog), QTimer(dialog)

        def poll() -> None:
            if finished.is_set() or dialog.wasCanceled():
                loop.quit()
            else:
                dialog.setMaximum(steps[1])
                dialog.setValue(steps[0])

        timer.timeout.connect(poll)
        timer.start(40)
        dialog.show()
        loop.exec()
        timer.stop()
        if dialog.wasCanceled() or not finished.is_set():
            cancelled.set()
        dialog.hide()
        dialog.deleteLater()
        if cancelled.is_set():
            raise Cancelled
    result: _T = outcome[0]
    if outcome[1] is not None:
        raise outcome[1]
    return result
