"""Works the real window as a user does, through the window system's mouse and key events."""

import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, Qt, QThreadPool, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMenu, QProgressDialog

from hitbox_editor.geometry.mesh import zone_area
from hitbox_editor.gui.commands.opening import open_paths
from hitbox_editor.gui.shell.window import MainWindow

LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
NONE, SHIFT, CTRL = (getattr(Qt.KeyboardModifier, f"{name}Modifier") for name in ("No", "Shift", "Control"))


def button(parent, text):
    (found,) = [
        each
        for each in parent.findChildren(QAbstractButton)
        if each.isVisible() and text in (each.text().replace("&", ""), each.accessibleName())
    ]
    return found


def press(text):
    """A reply to a dialog: click that button."""
    return lambda dialog: QTest.mouseClick(button(dialog, text), LEFT)


def choose_file(path):
    """A reply to a file dialog."""

    def reply(dialog):
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return reply


class _NoRepaint(QObject):
    def eventFilter(self, watched, event):
        return event.type() == QEvent.Type.UpdateRequest


class Driver:
    def __init__(self, size=(1366, 740)):
        # As at a real start: under the last window's style sheet, building takes half as long again.
        QApplication.instance().setStyleSheet("")
        self.window = MainWindow()
        self.canvas = self.window.canvas
        self.gestures = 0
        self.faults = []
        self.said = []
        """The text of each message box that came up."""
        self._replies, self._answering = [], set()
        self._watch = QTimer(self.window, interval=5)
        self._watch.timeout.connect(self._look_for_a_dialog)
        self._watch.start()
        self.window.resize(*size)
        self.window.show()
        self.activate()

    def activate(self):
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)
        QApplication.processEvents()

    def expect(self, *replies):
        """Say what to do with the next dialogs. Any other is a fault."""
        self._replies += replies

    def stop_watching(self):
        self._watch.stop()

    def forget_replies(self):
        self._replies = []

    def _look_for_a_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog in self._answering or not self.window.isVisible():
            return
        if isinstance(dialog, QProgressDialog) and not (
            self._replies and hasattr(self._replies[0], "progress")
        ):
            return
        self._answering.add(dialog)
        # From a timer of its own, so that this one can see a second dialog that the reply brings up.
        QTimer.singleShot(0, dialog, lambda: self._answer(dialog))

    def _answer(self, dialog):
        if hasattr(dialog, "text"):
            self.said.append(dialog.text())
        try:
            assert self._replies, f"unexpected dialog {dialog.windowTitle()!r}: {self.said[-1:]}"
            self._replies.pop(0)(dialog)
        except Exception as error:
            self.faults.append(error)
            dialog.reject()

    @contextmanager
    def between_repaints(self):
        """For events that come quicker than a screen refreshes. Their outcome is painted once."""
        self.window.installEventFilter(blocker := _NoRepaint())
        try:
            yield
        finally:
            self.window.removeEventFilter(blocker)
            QCoreApplication.postEvent(self.window, QEvent(QEvent.Type.UpdateRequest))

    def settle(self):
        QApplication.processEvents()
        if self.faults:
            raise self.faults.pop()
        if self.window.isVisible() and not (
            QApplication.activeModalWidget() or QApplication.activePopupWidget()
        ):
            focus = QApplication.activeWindow()
            if focus is None:
                self.activate()

    def wait(self, condition, seconds=30):
        end = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < end, "waited in vain"
            self.settle()
            time.sleep(0.005)

    def close(self):
        unanswered = list(self._replies)
        self._replies = [press("Discard")] * len(self.window.workspace.sessions)
        self.window.close()
        self._watch.stop()
        QThreadPool.globalInstance().waitForDone()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert not self.faults, self.faults
        assert not unanswered, "a dialog that was expected never came"

    @property
    def session(self):
        return self.window.session

    @property
    def frame(self):
        return self.session.frame

    @property
    def status(self):
        return self.window.status.hint.text()

    @property
    def steps(self):
        return self.session.history.done

    def panel(self, key):
        return self.window.docks.panels[key]

    def area(self, name):
        return zone_area(self.frame, self.frame.zone(name)).area

    def corners(self, name):
        return {self.frame.vertices[vertex] for vertex in self.frame.zone(name).vertex_ids()}

    def names(self):
        return [zone.name for zone in self.frame.zones]

    def open(self, *paths):
        open_paths(self.window.context, [Path(path) for path in paths])
        self.settle()

    def spot(self, at):
        """A hull position as a position in the window. A QPoint is one already."""
        if isinstance(at, QPoint):
            return at
        on_canvas = self.canvas.mapping.to_screen(at).toPoint()
        assert self.canvas.rect().contains(on_canvas), f"{at} is out of view"
        return self.canvas.mapTo(self.window, on_canvas)

    def within(self, widget, point=None):
        return widget.mapTo(self.window, widget.rect().center() if point is None else point)

    def mouse(self, action, at, which=LEFT, held=NONE):
        QTest.mouseEvent(
            getattr(QTest.MouseAction, action), self.window.windowHandle(), which, held, self.spot(at)
        )

    def move(self, at, held=NONE):
        self.mouse("MouseMove", at, Qt.MouseButton.NoButton, held)

    def click(self, *positions, held=NONE, which=LEFT):
        for at in positions:
            self.gestures += 1
            with self.between_repaints():
                self.move(at, held)
                self.mouse("MouseClick", at, which, held)
            self.settle()

    def double_click(self, at):
        self.gestures += 1
        with self.between_repaints():
            self.mouse("MouseDClick", at)
        self.settle()

    def hold(self, start, end, held=NONE, which=LEFT):
        """The first part of a drag."""
        start, end = self.spot(start), self.spot(end)
        with self.between_repaints():
            self.move(start, held)
            self.mouse("MousePress", start, which, held)
            for step in (1, 2, 3):
                self.move(start + (end - start) * (step / 3), held)
        QApplication.processEvents()
        return end

    def drag(self, start, end, held=NONE, which=LEFT):
        self.gestures += 1
        self.mouse("MouseRelease", self.hold(start, end, held, which), which, held)
        self.settle()

    def keys(self, *shortcuts):
        for shortcut in shortcuts:
            self.gestures += 1
            combination = QKeySequence(shortcut)[0]
            QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())
            self.settle()

    def type(self, text, *, enter=True):
        """Type into whatever has the focus, and press Enter."""
        special = {"\r": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}
        with self.between_repaints():
            for char in text:
                QTest.keyClick(self.window.windowHandle(), special.get(char, char))
                QApplication.processEvents()
        QApplication.processEvents()
        if enter:
            self.keys("Return")

    def fill(self, field, text):
        self.click(self.within(field, QPoint(8, field.height() // 2)))
        self.keys("Ctrl+A")
        self.type(text)

    def pick(self, box, text):
        """Opens a combo box by its arrow, and clicks an entry."""
        self.click(self.within(box, QPoint(box.width() - 6, box.height() // 2)))
        view = box.view()
        self.wait(view.isVisible)
        at = view.visualRect(view.model().index(box.findText(text), 0)).center()
        QTest.mouseMove(view.viewport(), at)
        QTest.mouseClick(view.viewport(), LEFT, pos=at)
        self.gestures += 1
        self.wait(lambda: not view.isVisible())
        self.settle()

    def push(self, text, parent=None):
        self.click(self.within(button(parent or self.window, text)))

    def command(self, words):
        """Run a command through the palette."""

        def reply(dialog):
            QTest.keyClicks(dialog.search, words)
            QTest.keyClick(dialog.search, Qt.Key.Key_Return)
            assert dialog.chosen is not None, f"no command matches {words!r}"

        self._replies.insert(0, reply)
        self.keys("Ctrl+K")

    def from_menu(self, text):
        """Choose from the context menu that is up."""
        menu = QApplication.activePopupWidget()
        assert isinstance(menu, QMenu)
        (action,) = [action for action in menu.actions() if action.text() == text]
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.settle()

    def outline(self, *corners):
        self.keys("O")
        self.click(*corners)
        self.keys("Return")

    def name(self, text):
        self.keys("F2")
        self.type(text)
