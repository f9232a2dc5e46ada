"""TexturePacker JSON: hash, array, Phaser's `textures`, and pages that name each other."""

import os
from pathlib import Path

from hitbox_editor.importers.atlas import distinct, find_sheet, json_frames
from hitbox_editor.importers.base import MAX_PAGES, MAX_STEPS, Job, check_count
from hitbox_editor.importers.naming import names_of, natural_key, numbered_animations, plain_animation
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Animation, Document, Frame
from hitbox_editor.model.names import Names
from hitbox_editor.runtime.errors import brief
from hitbox_editor.runtime.reading.text import read_json
from hitbox_editor.storage.paths import find_file


def read(job: Job) -> Document:
    files = _files(job)
    found: list[Frame] = []
    for file in files:
        pages = [(page, page) for page in file["textures"].items()] or [(file, file["meta"])]
        check_count(len(pages), file.file, "pages", MAX_PAGES)
        for page, meta in pages:
            size = (meta["size"]["w"].integer(0), meta["size"]["h"].integer(0))
            sheet = find_sheet(job, meta["image"], size, guess=len(pages) == 1)
            found += [frame for frame, _ in json_frames(job, page["frames"], sheet)]
            check_count(len(found), job.path)
    frames = distinct(job, found)
    stated = _animations(job, files, {frame.name: index for index, frame in enumerate(frames)})
    return Document(frames, stated or numbered_animations(names_of(frames), job.path.stem))


def _files(job: Job) -> list[Value]:
    """Return this file and its related pages, in an order that does not depend on which was opened."""
    files: dict[Path, Value] = {job.path: Value(job.json, job.path)}
    seen = {job.path.resolve()}
    waiting = list(files.values())
    while waiting:
        file = waiting.pop()
        for name in file["meta"]["related_multi_packs"].items():
            path = find_file(name.text(), file.file.parent)
            if not os.path.isfile(path):
                name.fail(f"the page {brief(name.text(), 200)} is not there")
            if path.resolve() not in seen:
                seen.add(path.resolve())
                check_count(len(seen), job.path, "pages", MAX_PAGES)
                files[path] = Value(read_json(path), path)
                waiting.append(files[path])
                job.also_read.append(path)
    return [files[path] for path in sorted(files, key=lambda path: natural_key(path.name))]


def _animations(job: Job, files: list[Value], indices: dict[str, int]) -> tuple[Animation, ...]:
    # Each page may repeat an animation.
    lists = {name: steps for file in files for name, steps in file["animations"].entries()}
    animations, names, total = [], Names(), 0
    for name, steps in lists.items():
        wanted = [step.text() for step in steps.items()]
        check_count(total := total + len(wanted), job.path, "animation steps", MAX_STEPS)
        if missing := [frame for frame in wanted if frame not in indices]:
            job.warn(
                "missing-frame",
                f"animation {brief(name)} names the frame {brief(missing[0])}, which is not in the sheet",
            )
        if known := [indices[frame] for frame in wanted if frame in indices]:
            animations.append(plain_animation(names.take(name or "animation"), known))
    return tuple(animations)
