"""A round face, whose zones are circles."""

import numpy as np
from marking import with_circle, with_outline
from paint import GLASS, GOLD, RED, STEEL, Canvas, grown, lit, shifted

from hitbox_editor.model import blank_frame


def face():
    art = Canvas(48, 48)
    head = art.ellipse(24, 24, 21.2)
    light = lit((art.x - 24) / 21.5, (art.y - 24) / 21.5)
    art.paint(head, GOLD, np.select([light > 0.9, light > 0.28, light > -0.2], [4, 3, 2], 1))
    art.paint(head & ~art.ellipse(23, 23, 21.2) & (light < -0.3), GOLD, 2)
    art.paint(art.ellipse(16, 15, 9) & ~art.ellipse(18, 17, 10.2) & art.ellipse(24, 24, 19.5), GOLD, 5)
    for x, look in ((16, 1), (32, -1)):
        eye = art.ellipse(x, 20, 4.3)
        art.paint(grown(eye), GOLD, 0)
        art.paint(eye, STEEL, np.where(shifted(eye, 0, 1), 5, 3))
        art.paint(art.ellipse(x + look, 21, 3) & eye, GLASS, np.where(art.y > 22, 2, 1))
        art.ink(art.box(x + look - 1, 19, x + look + 1, 22))
        art.paint(art.box(x + look - 2, 19, x + look, 20), STEEL, 5)
        art.paint(art.ellipse(x - 6 * look, 28, 3, 1.6), RED, 4)
    mouth = art.ellipse(24, 30, 8.2) & (art.y > 30)
    art.shade(shifted(grown(mouth), 0, 1) & (art.y > 37), 1)
    art.paint(grown(mouth), GOLD, 0)
    art.paint(mouth, RED, 0)
    art.paint(mouth & art.ellipse(24, 38, 5, 4), RED, np.where(art.y < 35, 3, 2))
    art.paint(mouth & art.box(17, 30, 31, 32), STEEL, np.where(art.y < 31, 5, 4))
    art.outline()

    # The small zones come first, as the earlier zone wins where two are hit at once.
    frame = blank_frame("face", (48, 48))
    frame = with_circle(frame, "left_eye", 16, 20, 5, properties={"damage": 3})
    frame = with_circle(frame, "right_eye", 32, 20, 5, properties={"damage": 3})
    corners = [(15, 29), (33, 29), (32, 35), (27, 39), (21, 39), (16, 35)]
    frame = with_outline(frame, "mouth", corners, properties={"damage": 2})
    return art.image(), with_circle(frame, "head", 24, 24, 22, properties={"damage": 1})
