"""Reading one file with the importer that its content calls for."""

import importlib

from hitbox_editor.art.images import IMAGE_SUFFIXES, is_image
from hitbox_editor.importers.base import Job
from hitbox_editor.importers.table import IMPORTERS, Importer, is_libgdx_atlas
from hitbox_editor.importers.unsupported import advice
from hitbox_editor.model import Document
from hitbox_editor.runtime.errors import HitboxError, prefix_errors
from hitbox_editor.runtime.reading.text import decode, parse_json, read_bytes

_SEE_THE_MANUAL = "of a kind that can be read; the manual's page on importing lists them"


def read_file(job: Job) -> tuple[Importer, Document]:
    """Return the importer of the job's file and what it read. Raises `HitboxError`, which names the file."""
    if any("\ud800" <= char <= "\udfff" for char in job.path.name):
        raise HitboxError(f"{job.path}: the name is not valid Unicode, so no hitbox file can refer to it")
    try:
        importer = recognise(job)
        document: Document = importlib.import_module(f"{__package__}.{importer.module}").read(job)
    except HitboxError:
        if (known := advice(job)) is None:
            raise
        raise HitboxError(f"{job.path}: {known}") from None
    if job.cut is not None and not job.is_picture():
        job.warn("grid-unused", "defines its own frames, so the grid is not used")
    job.json = job.xml = job.text = None
    return importer, document


def recognise(job: Job) -> Importer:
    """Parse the file into the job, and return its importer. Raises `HitboxError` if there is none."""
    _parse(job)
    for importer in IMPORTERS:
        if importer.accepts(job):
            return importer
    neither = "not an image, and not" if job.json is None and job.xml is None else "not a hitbox file, nor"
    raise HitboxError(f"{job.path}: {neither} a sheet {_SEE_THE_MANUAL}")


def _parse(job: Job) -> None:
    suffix = job.path.suffix.lower()
    # An atlas starts with the name of its image, which can look like a signature: "BMX.png".
    if job.is_binary_plist() or (is_image(job.head) and suffix != ".atlas"):
        return
    named_as_image = suffix in (*IMAGE_SUFFIXES, ".ase", ".aseprite")
    try:
        data = read_bytes(job.path)
        with prefix_errors(job.path):
            job.text = text = decode(data).lstrip("\ufeff")
    except HitboxError:
        if named_as_image or is_image(job.head):
            return
        raise
    start = text.lstrip()[:4]
    with prefix_errors(job.path):
        if start.startswith("<"):
            from hitbox_editor.importers.xml_text import parse_xml

            job.xml = parse_xml(text)
        elif start.startswith(("{", "[")) or suffix == ".json":
            if start != "[gd_" and not (suffix == ".atlas" and is_libgdx_atlas(job)):
                parsed = parse_json(text)
                job.json = parsed if isinstance(parsed, dict) else {}
        elif named_as_image and not any(importer.accepts(job) for importer in IMPORTERS):
            job.text = None
