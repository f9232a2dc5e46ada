"""The Export dialog. Its fields come from the exporters' table, and its warnings from a dry run."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QListWidget, QPlainTextEdit, QWidget

from hitbox_editor.exporters import EXPORTERS, Export, Exporter, Option, plan_export, resolve_options
from hitbox_editor.exporters.own_output import objection
from hitbox_editor.exporters.saved import SavedExport, without_export
from hitbox_editor.gui.dialogs.base import FormDialog
from hitbox_editor.gui.documents.exporting import is_confirmed, remembered
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.tasks import Latest
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.messages import ask
from hitbox_editor.storage.paths import SUFFIX, absolute, state_path


def _suffix(exporter: Exporter) -> str:
    """Returns the format's suffix, changed if it would name the hitbox file itself."""
    return f".export{SUFFIX}" if exporter.suffix == SUFFIX else exporter.suffix


class ExportDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, stem: Path) -> None:
        """`stem` is the output's path without a suffix, for a document that has not been exported."""
        super().__init__(parent, "Export", "Export")
        self._session, self._folder = session, stem.parent
        self._exports: list[SavedExport] = []
        self._last: SavedExport | None = None
        """The remembered export that the form was filled from."""
        self.agreed = False
        """Whether the user has agreed to replace the file."""
        self._readers: dict[str, Callable[[], Any]] = {}
        self.fields: dict[str, QWidget] = {}
        self.target = widgets.choice("Format", {exporter.label: key for key, exporter in EXPORTERS.items()})
        self._suffix = _suffix(self._exporter)
        self.note = widgets.label(role="faint", wrap=True)
        self.path = widgets.text_field("Output file", f"{stem}{self._suffix}")
        self.remember = widgets.tick_box("Remember this export", True, "F5 and export --saved repeat it.")
        self.on_save = widgets.tick_box("Export again on every save")
        self.remember.toggled.connect(self.on_save.setEnabled)
        self.saved = widgets.named(QListWidget(), "Remembered exports")
        self.saved.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.saved.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.saved.setFixedHeight(self.fontMetrics().height() * 5)
        self.remove = widgets.button("Remove", self._remove)
        self.remove.setToolTip("Forget the selected export. What it has written stays.")
        self.remove.setAutoDefault(False)
        self._saved_row = widgets.row(self.saved, self.remove)
        self._saved_row.setMaximumHeight(self.saved.maximumHeight())
        if layout := self._saved_row.layout():
            layout.setAlignment(self.remove, Qt.AlignmentFlag.AlignTop)
        self.warnings = widgets.named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Warnings")
        browse = widgets.button("Browse…", self._browse)
        browse.setAutoDefault(False)
        self.form.addRow("Remembered", self._saved_row)
        self.form.addRow("Format", self.target)
        self.form.addRow("", self.note)
        self.form.addRow("File", widgets.row(self.path, browse))
        self._first_option = self.form.rowCount()
        self.form.addRow("", widgets.row(self.remember, self.on_save, None, spacing=16))
        self.form.addRow("Warnings", self.warnings)
        self.resize(620, 520)
        self.planning = Latest(self)
        self.planning.done.connect(self._show_plan)
        self.planning.failed.connect(self._show_refusal)
        self.target.currentIndexChanged.connect(self._show_format)
        self.path.textChanged.connect(self._plan)
        self.saved.currentRowChanged.connect(self._show_saved)
        self._list_saved()
        if self._exports:
            waiting = (row for row, each in enumerate(self._exports) if not is_confirmed(each, session))
            self.saved.setCurrentRow(next(waiting, len(self._exports) - 1))
        else:
            self._show_format()
        self.target.setFocus()

    @property
    def _exporter(self) -> Exporter:
        return EXPORTERS[self.target.currentData()]

    @property
    def choice(self) -> SavedExport:
        options = {name: read() for name, read in self._readers.items()}
        path = absolute(self._folder / os.path.expanduser(self.path.text().strip().strip('"')))
        loaders = next((each.loader_folder for each in self._exports if each.path == path), None)
        return SavedExport(self._exporter.key, path, options, self.on_save.isChecked(), loaders)

    def accept(self) -> None:
        choice = self.choice
        if choice.path.is_file() and not is_confirmed(choice, self._session):
            why = objection(choice.path, choice.target, self._session.committed) or "exists"
            self.agreed = ask(self, "Export", f"{choice.path} {why}. Replace it?", "Replace") == "Replace"
            if not self.agreed:
                return
        super().accept()

    def _list_saved(self) -> None:
        session = self._session
        self.saved.clear()
        self._exports = remembered(session.committed, session.path)
        for each in self._exports:
            notes = ["on every save"] * each.on_save + ["not confirmed"] * (not is_confirmed(each, session))
            label = ", ".join([EXPORTERS[each.target].label, *notes])
            self.saved.addItem(f"{state_path(each.path, self._folder)}  ·  {label}")
        self.form.setRowVisible(self._saved_row, bool(self._exports))

    def _show_saved(self, row: int) -> None:
        """Fills the form from a remembered export."""
        self.remove.setEnabled(row >= 0)
        if row >= 0:
            self._last = last = self._exports[row]
            self.target.setCurrentIndex(self.target.findData(last.target))
            self._show_format()
            self.path.setText(str(last.path))
            self.on_save.setChecked(last.on_save)

    def _remove(self) -> None:
        row, session = self.saved.currentRow(), self._session
        path = self._exports[row].path
        session.set_for_good(lambda document: without_export(document, path, session.path))
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Close")
        self._list_saved()
        self.saved.setCurrentRow(min(row, len(self._exports) - 1))
        self._plan()

    def _show_format(self) -> None:
        exporter, last = self._exporter, self._last
        for field in self.fields.values():
            self.form.removeRow(field)
        self.fields, self._readers = {}, {}
        values = resolve_options(
            exporter, last.options if last and last.target == exporter.key else None, self._session.committed
        )
        for row, option in enumerate(exporter.options, self._first_option):
            field, self._readers[option.name] = self._field(option, values[option.name])
            field.setToolTip(option.help)
            self.fields[option.name] = field
            self.form.insertRow(row, "" if option.type == "bool" else option.label, field)
        self.note.setText(exporter.note)
        self.form.setRowVisible(self.note, bool(exporter.note))
        if self.path.text().endswith(self._suffix):
            self.path.setText(self.path.text().removesuffix(self._suffix) + _suffix(exporter))
        self._suffix = _suffix(exporter)
        self._plan()

    def _field(self, option: Option, value: Any) -> tuple[QWidget, Callable[[], Any]]:
        def number(name: str, value: float) -> widgets.NumberBox:
            box = widgets.NumberBox(name, 1e-6, 1e6, decimals=6)
            box.setValue(value)
            box.valueChanged.connect(self._plan)
            return box

        if option.type == "bool":
            tick = widgets.tick_box(option.label, value)
            tick.toggled.connect(self._plan)
            return tick, tick.isChecked
        if option.type == "number":
            box = number(option.label, value)
            return box, box.value
        if option.type == "scale":
            x, y = number(f"{option.label} x", value[0]), number(f"{option.label} y", value[1])
            x.setPrefix("x ")
            y.setPrefix("y ")
            x.valueChanged.connect(lambda now: y.setValue(now) if y.value() == x.property("was") else None)
            x.valueChanged.connect(lambda now: x.setProperty("was", now))
            x.setProperty("was", x.value())
            return widgets.row(x, y), lambda: [x.value(), y.value()]
        if option.type == "choice":
            choices = widgets.choice(option.label, {each: each for each in option.choices})
            choices.setCurrentText(value)
            choices.currentIndexChanged.connect(self._plan)
            return choices, choices.currentData
        line = widgets.text_field(option.label, value)
        line.textChanged.connect(self._plan)
        return line, line.text

    def _browse(self) -> None:
        patterns = f"{self._exporter.label} (*{self._exporter.suffix});;All files (*)"
        asks_later = QFileDialog.Option.DontConfirmOverwrite
        if path := QFileDialog.getSaveFileName(
            self, "Export", self.path.text(), patterns, options=asks_later
        )[0]:
            self.path.setText(path)

    def _plan(self) -> None:
        choice, document = self.choice, self._session.committed
        self.warnings.clear()
        self.say("Checking…")
        self.planning.run(lambda: plan_export(document, choice.target, choice.path, choice.options))

    def _show_plan(self, plan: Export) -> None:
        self.warnings.setPlainText(
            "\n".join(f"• {line}" for line in plan.warnings) or "None: everything carries over."
        )
        first, *rest = (path.name for path in plan.files)
        rest = rest if len(rest) < 3 else [f"{len(rest):,} more files"]
        is_new = self._exports and all(each.path != self.choice.path for each in self._exports)
        joins = "; remembering it adds it to the list" if is_new else ""
        self.say("Writes " + " and ".join([first, *rest]) + joins)

    def _show_refusal(self, reason: str) -> None:
        self.warnings.clear()
        self.say(reason, error=True)
