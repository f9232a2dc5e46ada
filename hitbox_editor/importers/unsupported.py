"""Formats that are known but not read, and what to export instead."""

import re

from hitbox_editor.importers.base import Job

_PNG = "export it as PNG first"
_FRAMES = "export its frames as PNG files or as a sprite sheet"
_PHASER = 'publish it from PhysicsEditor with the exporter "Phaser (MatterJS)"'

_SPINE = "a Spine skeleton; export the animation as a PNG sequence, or open its .atlas for the parts"
_LDTK = "an LDtk project or level; open the tileset's image with a grid"
_PISKEL = f"a Piskel project; {_FRAMES}"
_PIXELORAMA = f"a Pixelorama project; {_FRAMES}"
_SPRITER = f"a Spriter project; {_FRAMES}"
_TEXTURE = "a compressed GPU texture; export the sheet as PNG"
_TILED_TEMPLATE = "a Tiled template; open the tileset that uses it instead"

_BY_HEAD = (
    (rb"gimp xcf", f"a GIMP image; {_PNG}"),
    (rb"8BPS", f"a Photoshop document whose flattened picture cannot be read; {_PNG}"),
    (rb"RS[RC]C", "a binary Godot resource; save it as .tres or .tscn"),
    (rb"%YAML[^%]*%TAG !u!", "a Unity asset; open the .meta file beside the sprite's image"),
    (rb"\xabKTX|PVR\x03|CCZ[!p]", _TEXTURE),
    (rb"%PDF", f"a PDF or Illustrator document; {_PNG}"),
    (rb"....ftyp(?:avi|hei)", f"an AVIF or HEIC image; {_PNG}"),
    (rb"\[remap\]", "Godot's import settings; open the image itself"),
    (rb"(?:images|animations) \{|image: \"", "a Defold atlas or tile source; open its images"),
    (rb"info face=", "a bitmap font; open its image"),
)
_BY_ROOT = {
    "template": _TILED_TEMPLATE,
    "svg": f"a vector drawing; {_PNG}",
    "spriter_data": _SPRITER,
    "bodydef": f"PhysicsEditor's XML; {_PHASER}",
}
_BY_KEYS = (
    ({"skeleton", "bones"}, _SPINE),
    ({"armature"}, f"a DragonBones skeleton; {_FRAMES}"),
    ({"SubTexture", "imagePath"}, "a DragonBones atlas in JSON; export its texture data as XML"),
    ({"defs", "levels"}, _LDTK),
    ({"layerInstances"}, _LDTK),
    ({"piskel"}, _PISKEL),
    ({"pixelorama_version"}, _PIXELORAMA),
    ({"scon_version"}, _SPRITER),
    ({"ATLAS"}, "an Adobe Animate texture atlas; use Generate Sprite Sheet, with Starling or JSON data"),
    ({"ogmoVersion"}, "an Ogmo project or level; open the tileset's image with a grid"),
    ({"fr", "ip", "op", "layers"}, f"a Lottie animation; {_FRAMES}"),
)
_BY_SUFFIX = {
    ".spine .skel": _SPINE,
    ".ldtk .ldtkl": _LDTK,
    ".kra .krz": f"a Krita document; {_FRAMES}",
    ".ora": f"an OpenRaster image; {_PNG}",
    ".piskel": _PISKEL,
    ".pxo": _PIXELORAMA,
    ".pyxel": f"a Pyxel Edit document; {_FRAMES}",
    ".clip": f"a Clip Studio Paint document; {_FRAMES}",
    ".procreate": f"a Procreate document; {_FRAMES}",
    ".afphoto .afdesign": f"an Affinity document; {_PNG}",
    ".pdn": f"a Paint.NET image; {_PNG}",
    ".gal": f"a GraphicsGale animation; {_FRAMES}",
    ".blend": "a Blender file; render its frames as PNG files",
    ".fla .swf": "an Adobe Animate file; use Generate Sprite Sheet, with Starling or JSON data",
    ".yy": "a GameMaker resource; open the PNG files in the sprite's folder",
    ".tps .ftpp": "a TexturePacker project; publish the sheet as JSON (hash or array), and open that",
    ".tpsheet": "TexturePacker's data for Unity or Godot; publish the sheet as JSON (hash or array)",
    ".pes": f"a PhysicsEditor project; {_PHASER}",
    ".tx .tj": _TILED_TEMPLATE,
    ".tiled-project .world": "a Tiled project or world; open one of its tilesets",
    ".basis .astc .pkm .pvr .ctex .stex": _TEXTURE,
    ".zip .7z .rar .unitypackage": "an archive; unpack it first",
}


def advice(job: Job) -> str | None:
    """Return what a file that could not be read is and what to open instead, or None if it is unknown."""
    data = job.json or {}
    if data.get("format") in ("hitbox-box2d", "hitbox-unity"):
        return "an export for a game; open the hitbox file that it was made from"
    if data.get("type") == "template":
        return _TILED_TEMPLATE
    matches = (
        *(text for pattern, text in _BY_HEAD if re.match(pattern, job.head, re.DOTALL)),
        *(text for keys, text in _BY_KEYS if keys <= data.keys()),
        None if job.xml is None else _BY_ROOT.get(job.xml.tag),
        *(text for suffixes, text in _BY_SUFFIX.items() if job.path.suffix.lower() in suffixes.split()),
    )
    return next(filter(None, matches), None)
