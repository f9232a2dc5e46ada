"""How much a file may hold. Each limit is far above real use and keeps a bad file from using up memory."""

from ..numeric import MAX_COORDINATE as MAX_COORDINATE

MAX_FILE_BYTES = 256 * 1024 * 1024
"""Bytes in any one file that is read."""

MAX_JSON_VALUES = 16_000_000
"""Values in one JSON text. Parsed, each costs up to about 100 bytes."""

MAX_NESTING = 100
"""Levels of lists and objects in JSON, or of elements in XML. A hitbox file needs 7."""

MAX_FRAMES = 65_536
"""Frames in one file."""

MAX_VERTICES = 100_000
"""Vertices in one frame."""

MAX_PIXELS = 16_384 * 16_384
"""Pixels in one image: the largest texture that graphics cards commonly take."""

MAX_UNPACKED_BYTES = 1024 * 1024 * 1024
"""Bytes that the compressed data of one file may unpack to."""
