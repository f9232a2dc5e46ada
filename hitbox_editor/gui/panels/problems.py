"""The list of problems. A click goes to the problem, and a button applies the obvious fix."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.icons import icon
from hitbox_editor.model.names import counted, printable
from hitbox_editor.model.problem import Problem

_MAX_LISTED = 300


class ProblemsPanel(QWidget):
    def __init__(self, ctx: Context) -> None:
        super().__init__()
        self._canvas, self._checker = ctx.canvas, ctx.checker
        self._listed: list[Problem] = []
        self._fixed_row: int | None = None
        self.target = widgets.choice("Engine to check against", {"Any engine": None})
        self.list = widgets.named(QListWidget(), "Problems")
        self.list.setWordWrap(True)
        self.list.setSpacing(2)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.summary = widgets.label(role="faint")
        self.fix = widgets.button("Fix", self._fix, "primary")
        self.fix.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        for widget in (widgets.row(self.summary, None, self.target), self.list, self.fix):
            layout.addWidget(widget)
        self.target.activated.connect(self._retarget)
        self.list.currentRowChanged.connect(self._go)
        self.list.itemClicked.connect(self._go)
        self.list.itemActivated.connect(self._fix)
        ctx.checker.found.connect(self.refresh)

    def refresh(self) -> None:
        problems, document, colours = self._checker.problems, self._checker.document, theme.current()
        if document is not None and self.target.count() == 1:
            from hitbox_editor.exporters import EXPORTERS

            for exporter in EXPORTERS.values():
                if exporter.review is not None:
                    self.target.addItem(exporter.label, exporter.key)
            self.target.setMaximumWidth(150)
        notes = sum(problem.severity == "note" for problem in problems)
        count = len(problems) - notes
        summary = counted(count, "problem") if count else "No problems"
        self.summary.setText(f"{summary}, {counted(notes, 'note')}" if notes else summary)
        self.setWindowTitle(f"Problems ({count})" if count else "Problems")
        tints = {"error": colours.error, "warning": colours.warning, "note": colours.faint}
        chosen = self._listed[self.list.currentRow()] if self.list.currentRow() >= 0 else None
        scroll = self.list.verticalScrollBar().value()
        with QSignalBlocker(self.list):
            self.list.clear()
            self._listed = problems[:_MAX_LISTED]
            for problem in self._listed:
                text = problem.message
                if document is not None and problem.frame is not None and len(document.frames) > 1:
                    text = f"{document.frames[problem.frame].name}: {text}"
                picture = icon(problem.severity, tints[problem.severity])
                self.list.addItem(QListWidgetItem(picture, printable(text)))
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(scroll)
            if chosen in self._listed:
                self.list.setCurrentRow(self._listed.index(chosen))
        if chosen not in self._listed:
            self.fix.hide()
            self._canvas.set_marker(None)
            if self._fixed_row is not None and document is not None:
                self.list.setCurrentRow(min(self._fixed_row, self.list.count() - 1))
        self._fixed_row = None

    def _retarget(self) -> None:
        self._checker.target = self.target.currentData()
        self._checker.restart()

    def _go(self) -> None:
        if self.list.currentRow() < 0:
            return
        problem, session = self._listed[self.list.currentRow()], self._canvas.session
        if problem.frame is not None and problem.frame < len(session.document.frames):
            session.go_to(problem.frame)
        zones, points = ([name] if name is not None else [] for name in (problem.zone, problem.point))
        session.select(Selection(points=frozenset(points), zones=tuple(zones)))
        self._canvas.set_marker(problem.position)
        self.fix.setText(problem.fix or "")
        self.fix.setVisible(problem.fix is not None)

    def _fix(self) -> None:
        if self.list.currentRow() >= 0:
            self._fixed_row = self.list.currentRow()
            self.list.setFocus()
            self._checker.fix(self._listed[self.list.currentRow()])
