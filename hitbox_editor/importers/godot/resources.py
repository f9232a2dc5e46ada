"""Following the references between Godot's resources, within a file and across files."""

import os
from dataclasses import dataclass
from pathlib import Path

from hitbox_editor.importers.base import MAX_PAGES, Job, check_count
from hitbox_editor.importers.godot.text import Section, parse_sections
from hitbox_editor.importers.values import Value
from hitbox_editor.runtime.errors import HitboxError, brief, prefix_errors
from hitbox_editor.runtime.reading.text import decode, read_bytes
from hitbox_editor.storage.paths import absolute, any_case, find_file

_GODOT_4 = 3
"""The first `format` that Godot 4 writes."""


@dataclass(frozen=True, slots=True)
class _File:
    sections: list[Section]
    by_id: dict[tuple[str, str], Section]


class Resources:
    """The job's file and those that it refers to, each parsed once."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._files = {job.path: _parse(job.text or "", job.path)}
        self._paths: dict[tuple[Path, str], Path] = {}
        self.sections = self._files[job.path].sections

    def declaration(self, reference: Value) -> Section:
        """Return the section that a `SubResource(id)` or an `ExtResource(id)` names."""
        for call, tag in (("SubResource", "sub_resource"), ("ExtResource", "ext_resource")):
            for name in reference[call].items():
                if (section := self._files[reference.file].by_id.get((tag, name.text()))) is None:
                    reference.fail(f"there is no resource {brief(name.text())}")
                return section
        reference.fail("expected a resource")

    def resolve(self, reference: Value) -> Section | Path:
        """Return the resource that a value refers to, or the path of a file that is no text resource."""
        section = self.declaration(reference)
        if section.tag == "sub_resource":
            return section
        stated = section.attributes.get("path", "")
        if (section.file, stated) not in self._paths:
            self._paths[section.file, stated] = _locate(stated, section.file.parent)
        path = self._paths[section.file, stated]
        if not os.path.isfile(path):
            reference.fail(f"the file {brief(stated, 200)} is not there")
        if path.suffix.lower() == ".res":
            reference.fail(f"{path.name} is a binary Godot resource; save it as .tres")
        if path.suffix.lower() != ".tres":
            return path
        if path not in self._files:
            check_count(len(self._files), self._job.path, "resource files", 64 * MAX_PAGES)
            data = read_bytes(path)
            with prefix_errors(path):
                text = decode(data)
            self._files[path] = _parse(text, path)
            self._job.also_read.append(path)
        if (main := self._files[path].by_id.get(("resource", ""))) is None:
            reference.fail(f"{path.name} holds no resource")
        return main


def _parse(text: str, path: Path) -> _File:
    sections = parse_sections(text, path)
    if not sections or not sections[0].tag.startswith("gd_"):
        raise HitboxError(f"{path}: not a Godot resource")
    header = sections[0].attributes
    if Value(header, path)["format"].integer(_GODOT_4) < _GODOT_4:
        raise HitboxError(f"{path}: a Godot 3 resource; save it with Godot 4, or open its images")
    for section in sections:
        if section.tag == "resource":
            section.attributes["type"] = header.get("type", "")
    return _File(sections, {(each.tag, each.attributes.get("id", "")): each for each in sections})


def _locate(stated: str, folder: Path) -> Path:
    """Resolve a path. `res://` is the folder of `project.godot` or, without one, any folder above."""
    relative = stated.removeprefix("res://").replace("\0", "")
    if stated.startswith("res://"):
        folders = [folder, *folder.parents]
        projects = [each for each in folders if os.path.isfile(each / "project.godot")]
        for root in projects[:1] or folders:
            if (found := any_case(absolute(root / relative))) is not None:
                return found
    return find_file(relative, folder)
