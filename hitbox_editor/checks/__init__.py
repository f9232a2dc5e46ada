"""The problems that the editor and `check` both list."""

from hitbox_editor.checks.document import check_document
from hitbox_editor.checks.notes import check_notes
from hitbox_editor.model.problem import Problem

__all__ = ["Problem", "check_document", "check_notes"]
