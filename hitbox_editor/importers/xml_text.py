"""Parsing XML within limits, and without the entities that let a small file use up memory."""

import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from xml.parsers.expat import errors

from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.limits import MAX_NESTING

MAX_ELEMENTS = 2_000_000
"""Elements and attributes in one file. Parsed, each costs about 200 bytes."""

_DECLARATION = re.compile(r"<\?xml\s[^<>]{0,200}\?>")
_CUT_OFF = (errors.codes[errors.XML_ERROR_NO_ELEMENTS], errors.codes[errors.XML_ERROR_UNCLOSED_TOKEN])


def parse_xml(text: str) -> Element:
    """Return the root element. Raises `HitboxError`, with the line, for bad syntax and for entities."""
    if text.count("<") - text.count("</") + text.count("=") > MAX_ELEMENTS:
        raise HitboxError(f"more than the limit of {MAX_ELEMENTS:,} elements and attributes")
    # Some packers put a comment before the declaration, which expat refuses.
    text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text, count=1)
    parser, builder = expat.ParserCreate(), TreeBuilder()
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_NESTING:
            refuse(f"elements are nested more than {MAX_NESTING} deep")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse(cause: str) -> None:
        raise HitboxError(f"line {parser.CurrentLineNumber}: {cause}")

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = lambda *_: refuse("XML entity declarations are not read")
    parser.AttlistDeclHandler = lambda *_: refuse("XML attribute declarations are not read")
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        cause = "the XML is cut off" if error.code in _CUT_OFF else f"not valid XML ({reason})"
        raise HitboxError(f"line {error.lineno}, column {error.offset + 1}: {cause}") from None
    return builder.close()
