"""The hitbox file itself, for callers that open any kind of file."""

from hitbox_editor.importers.base import Job
from hitbox_editor.model import Document
from hitbox_editor.runtime.errors import prefix_errors
from hitbox_editor.storage.decode import from_data


def read(job: Job) -> Document:
    with prefix_errors(job.path):
        return from_data(job.json, job.path.parent)
