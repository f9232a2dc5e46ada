"""Starting the editor."""

import signal
import socket
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QSocketNotifier, QThreadPool, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from hitbox_editor import __version__
from hitbox_editor.gui.commands.opening import open_paths
from hitbox_editor.gui.shell.window import MainWindow
from hitbox_editor.gui.widgets.messages import show_error


class _Application(QApplication):
    """macOS hands over the files of "Open with", or of a drop on the icon, as one event each."""

    handed = Signal(list)

    def __init__(self, arguments: list[str]) -> None:
        self._paths: list[Path] = []
        super().__init__(arguments)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if not self._paths:
            QTimer.singleShot(0, self, self._hand_over)
        self._paths.append(Path(event.file()))
        return True

    def _hand_over(self) -> None:
        """Passes the files on together, as they may be one sprite, and never while a dialog is open."""
        if self.activeModalWidget():
            QTimer.singleShot(200, self, self._hand_over)
        else:
            paths, self._paths = self._paths, []
            self.handed.emit(paths)


def run(files: Sequence[Path]) -> int:
    """Runs the editor on some files, and returns its exit status."""
    # Fusion is the one style that takes all its colours from the palette, on every system.
    application = _Application(["hitbox-editor", "-style", "fusion"])
    window = MainWindow()
    application.handed.connect(lambda paths: open_paths(window.context, paths))
    sys.excepthook = FaultReporter(window)
    window.recovery.offer(window)
    open_paths(window.context, files)
    window.show()
    window.docks.lift_floating()
    if window.workspace.sessions:
        window.canvas.setFocus()
    with _closing_on_interrupt(window):
        status = QApplication.exec()
        QThreadPool.globalInstance().waitForDone()
    return status


@contextmanager
def _closing_on_interrupt(window: MainWindow) -> Iterator[None]:
    """Makes Ctrl+C in the terminal act as Quit, which waits while a dialog is open."""

    def close() -> None:
        if dialog := QApplication.activeModalWidget():
            QApplication.alert(dialog)
        else:
            window.close()

    # Python runs a handler only between bytecodes, so the signal must also wake Qt's idle loop.
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(64))
        old_descriptor = signal.set_wakeup_fd(writer.fileno())
        old_handler = signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, close))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, old_handler)
            signal.set_wakeup_fd(old_descriptor)
            notifier.setEnabled(False)


class FaultReporter:
    """Shows an unexpected exception and carries on. Documents are immutable, so none is half edited."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._showing = False
        self._last = ""

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if issubclass(kind, KeyboardInterrupt):
            QTimer.singleShot(0, self._window, self._window.close)
            return
        details = f"hitbox-editor {__version__}, Python {sys.version.split()[0]}, {sys.platform}\n"
        details += "".join(traceback.format_exception(kind, error, trace))
        if sys.stderr is not None:
            sys.stderr.write(details)
        # A painting error recurs on each repaint, and a dialog each time would leave no way to save.
        if self._showing or details == self._last:
            self._window.workspace.refuse(f"The same error again: {error}")
            return
        self._showing, self._last = True, details
        QTimer.singleShot(0, self._window, lambda: self._show(error, details))

    def _show(self, error: BaseException, details: str) -> None:
        try:
            self._window.recovery.copy_now()
            self._window.canvas.abort()
        finally:
            text = f"Something went wrong. Your work is still open.\n\n{type(error).__name__}: {error}"
            show_error(self._window, "Unexpected error", text, details)
            self._showing = False
