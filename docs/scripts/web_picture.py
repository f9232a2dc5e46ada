"""Remakes docs/images/web.png, in Chromium: `python -m docs.scripts.web_picture`."""

from PIL import Image

from tests.inputs import ROOT
from tests.ports.javascript import browse

if __name__ == "__main__":
    picture = ROOT / "docs" / "images" / "web.png"
    start = [["open", "examples/web/index.html"], ["text", "output", "Shoot"], ["press", "KeyH"]]
    browse(ROOT, [*start, ["wait", 1500], ["down", "Space"], ["wait", 700], ["screenshot", str(picture)]])
    Image.open(picture).convert("RGB").save(picture, optimize=True)
