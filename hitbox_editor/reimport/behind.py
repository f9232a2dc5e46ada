"""The check that a hitbox file has what its source has."""

from dataclasses import replace

from hitbox_editor.importers.source import animation_digest, item_digests, source_of
from hitbox_editor.model import Document
from hitbox_editor.model.problem import Problem
from hitbox_editor.reimport.snapshot import refresh


def behind_source(document: Document) -> list[Problem]:
    """Returns a warning if importing again would change what a game reads. A repaint alone does not."""
    if (source := source_of(document)) is None or (fresh := refresh(document)[0]) is document:
        return []
    before, after = _content(document), _content(fresh)
    if not (changed := [what for what in before if before[what] != after[what]]):
        return []
    text = f"the file is behind its source, {source.paths[0].name}, where the {' and '.join(changed)} differ"
    return [
        Problem("warning", "behind-source", f"{text}; import it again, or open it in the editor and save")
    ]


def _content(document: Document) -> dict[str, object]:
    items = (item_digests(replace(frame, properties={})) for frame in document.frames)
    return {
        "frames": [(frame.name, frame.art_key(), frame.properties) for frame in document.frames],
        "animations": {each.name: animation_digest(document, each) for each in document.animations},
        "imported shapes": sorted(pair for each in items for pair in each.items()),
    }
