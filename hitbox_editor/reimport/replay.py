"""Recording each change of the art, so that undo can replay it on older documents."""

from collections.abc import Hashable, Iterable

from hitbox_editor.model import Document
from hitbox_editor.reimport.merge import Merged
from hitbox_editor.reimport.snapshot import Snapshot, refresh, snapshot_key


class ArtLog:
    """The changes are replayed one by one: art that was moved and then repainted cannot be found in one."""

    def __init__(self) -> None:
        self.changes: list[dict[Hashable, Snapshot]] = []
        self._examples: list[Document] = []
        """An up-to-date document for each source or grid that undo can go back to."""

    def record(self, current: Document, others: Iterable[Document]) -> Merged:
        """Reads the art, and returns `refresh(current)`. `others` are the versions since the last change."""
        examples = {snapshot_key(document): document for document in (*self._examples, *others)}
        examples[own := snapshot_key(current)] = current
        snapshots = {key: Snapshot(document) for key, document in examples.items()}
        merged = {key: snapshots[key].merge_into(document) for key, document in examples.items()}
        self.changes.append(snapshots)
        self._examples = [document for document, _ in merged.values()]
        return merged[own]

    def replay(self, document: Document, since: int) -> Document:
        """Returns a document that has been through `since` changes as it is after all of them."""
        for snapshots in self.changes[since:]:
            snapshot = snapshots.get(snapshot_key(document))
            document, _ = snapshot.merge_into(document) if snapshot else refresh(document)
        return document
