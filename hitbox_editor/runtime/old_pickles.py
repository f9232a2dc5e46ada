"""Stand-ins for the cached geometry in the first release's pickles. A Frame drops it on loading."""

import sys


class _Dropped:
    """Takes any attributes."""


Shape = Part = Piece = BoxTree = _Dropped

for _name in ("shapes", "boxtree"):
    sys.modules[f"{__package__}.{_name}"] = sys.modules[__name__]
