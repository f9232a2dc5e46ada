"""The Export dialog. Its fields come from the exporters' table, and its warnings from a dry run."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QWidget

from hitbox_editor.exporters import EXPORTERS, Export, Exporter, Option, plan_export, resolve_options
from hitbox_editor.exporters.own_output import objection
from hitbox_editor.gui.dialogs.base import FormDialog
from hitbox_editor.gui.documents.exporting import ExportChoice, is_confirmed, remembered
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.tasks import Latest
from hitbox_editor.gui.widgets import controls as widgets
from hitbox_editor.gui.widgets.messages import ask
from hitbox_editor.storage.paths import SUFFIX, absolute


def _suffix(exporter: Exporter) -> str:
    """Returns the format's suffix, changed if it would name the hitbox file itself."""
    return f".export{SUFFIX}" if exporter.suffix == SUFFIX else exporter.suffix


class ExportDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, stem: Path) -> None:
        """`stem` is the output's path without a suffix, for a document that has not been exported."""
        super().__init__(parent, "Export", "Export")
        last = remembered(session.committed, session.path)
        self._session, self._last, self._folder = session, last, stem.parent
        self.agreed = False
        """Whether the user has agreed to replace the file."""
        self._readers: dict[str, Callable[[], Any]] = {}
        self.fields: dict[str, QWidget] = {}
        self.target = widgets.choice("Format", {exporter.label: key for key, exporter in EXPORTERS.items()})
        self.target.setCurrentIndex(max(0, self.target.findData(last.target if last else None)))
        self._suffix = _suffix(self._exporter)
        self.note = widgets.label(role="faint", wrap=True)
        self.path = widgets.text_field("Output file", str(last.path) if last else f"{stem}{self._suffix}")
        self.on_save = widgets.tick_box("Export again on every save", bool(last and last.on_save))
        self.warnings = widgets.named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Warnings")
        browse = widgets.button("Browse…", self._browse)
        browse.setAutoDefault(False)
        self.form.addRow("Format", self.target)
        self.form.addRow("", self.note)
        self.form.addRow("File", widgets.row(self.path, browse))
        self._first_option = self.form.rowCount()
        self.form.addRow("", self.on_save)
        self.form.addRow("Warnings", self.warnings)
        self.resize(620, 460)
        self.planning = Latest(self)
        self.planning.done.connect(self._show_plan)
        self.planning.failed.connect(self._show_refusal)
        self.target.currentIndexChanged.connect(self._show_format)
        self.path.textChanged.connect(self._plan)
        self._show_format()

    @property
    def _exporter(self) -> Exporter:
        return EXPORTERS[self.target.currentData()]

    @property
    def choice(self) -> ExportChoice:
        options = {name: read() for name, read in self._readers.items()}
        path = absolute(self._folder / os.path.expanduser(self.path.text().strip().strip('"')))
        return ExportChoice(self._exporter.key, path, options, self.on_save.isChecked())

    def accept(self) -> None:
        choice = self.choice
        if choice.path.is_file() and not is_confirmed(choice, self._session):
            why = objection(choice.path, choice.target, self._session.committed) or "exists"
            self.agreed = ask(self, "Export", f"{choice.path} {why}. Replace it?", "Replace") == "Replace"
            if not self.agreed:
                return
        super().accept()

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
        self.say("Writes " + " and ".join([first, *rest]))

    def _show_refusal(self, reason: str) -> None:
        self.warnings.clear()
        self.say(reason, error=True)
