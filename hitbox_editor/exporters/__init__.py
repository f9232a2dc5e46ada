"""Exporting a document for an engine: a module or package per format, listed in `table.py`."""

from hitbox_editor.exporters.base import Export, Exporter, Option, Options
from hitbox_editor.exporters.options import resolve_options
from hitbox_editor.exporters.run import export_document, plan_export
from hitbox_editor.exporters.table import EXPORTERS

__all__ = [
    "EXPORTERS",
    "Export",
    "Exporter",
    "Option",
    "Options",
    "export_document",
    "plan_export",
    "resolve_options",
]
