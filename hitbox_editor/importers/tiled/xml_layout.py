"""Converting Tiled's XML to the layout of its JSON, so that one reader serves both. Numbers stay text."""

from typing import Any
from xml.etree.ElementTree import Element

_Data = dict[str, Any]


def tileset_data(root: Element) -> _Data:
    return _with_image(root) | {"tiles": [_tile(tile) for tile in root.findall("tile")]}


def object_data(element: Element) -> _Data:
    data = _common(element)
    for child in element:
        if child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            data[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif child.tag in ("ellipse", "point", "capsule", "text"):
            data[child.tag] = True
    return data


def _common(element: Element) -> _Data:
    return {
        **element.attrib,
        "properties": [_property(item) for item in element.findall("properties/property")],
    }


def _property(element: Element) -> _Data:
    data: _Data = {"value": element.text or "", **element.attrib}
    if element.get("type") == "class":
        data["members"] = _common(element)["properties"]
    elif element.get("type") == "list":
        data["value"] = [_property(item) for item in element.findall("item")]
    return data


def _with_image(element: Element) -> _Data:
    data = _common(element)
    if (image := element.find("image")) is not None:
        data |= {
            "image": image.get("source", ""),
            "imagewidth": image.get("width"),
            "imageheight": image.get("height"),
            "transparentcolor": image.get("trans"),
            "embedded": image.find("data") is not None,
        }
    return data


def _tile(element: Element) -> _Data:
    return _with_image(element) | {
        "objectgroup": {"objects": [object_data(item) for item in element.findall("objectgroup/object")]},
        "animation": [dict(step.attrib) for step in element.findall("animation/frame")],
    }
