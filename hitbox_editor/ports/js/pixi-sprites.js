// Glue for PixiJS 8. The body leads, and its sprite follows.
import { Assets, ImageSource, Rectangle, Sprite, Texture } from "pixi.js";
import { imageUrl, uprightArt, zoneColour } from "./sprite-art.js";
import { HitboxError, load } from "./hitbox.js";

/** Each hitbox's textures, by frame. @type {WeakMap<import("./hitbox.js").Hitbox, Texture[]>} */
const textures = new WeakMap();

/** Fetches a hitbox file, with y down, and makes a texture of each frame. @param {string} url */
export async function loadHitbox(url) {
  const response = await fetch(url);
  if (!response.ok) throw new HitboxError(`${url}: ${response.status} ${response.statusText}`);
  const hitbox = load(await response.text(), { yAxis: "down", scale: 1 });
  const frames = hitbox.frames.map(async (frame) => {
    /** @type {Texture} */
    const { source } = await Assets.load(imageUrl(frame, response.url));
    const { picture, x, y, width, height } = uprightArt(frame, source.resource);
    // Pixi reads a name such as sheet@2x.png as a resolution, and measures a frame in those units.
    const isCut = picture !== source.resource;
    const unit = isCut ? 1 : source.resolution;
    return new Texture({
      source: isCut ? new ImageSource({ resource: picture, scaleMode: source.scaleMode }) : source,
      frame: new Rectangle(x / unit, y / unit, width / unit, height / unit),
      trim: new Rectangle(frame.trimOffset.x, frame.trimOffset.y, width, height),
      orig: new Rectangle(0, 0, frame.size.width, frame.size.height),
    });
  });
  textures.set(hitbox, await Promise.all(frames));
  return hitbox;
}

/** A sprite that shows a body's frame, pose, scale and flips whenever it is rendered. */
export class BodySprite extends Sprite {
  /** @param {import("./hitbox.js").Body} body Its hitbox is from `loadHitbox`. */
  constructor(body) {
    super();
    this.body = body;
    this.onRender = () => this.sync();
    this.sync();
  }

  sync() {
    const { hitbox, frame, x, y, angle, scale, flipX, flipY } = this.body;
    const { size, origin } = hitbox.frames[frame];
    const texture = textures.get(hitbox)?.[frame];
    if (!texture) throw new HitboxError("a BodySprite needs a hitbox from this module's loadHitbox");
    this.texture = texture;
    this.anchor.set(origin.x / size.width, origin.y / size.height);
    this.position.set(x, y);
    this.scale.set(flipX ? -scale : scale, flipY ? -scale : scale);
    this.angle = angle;
  }
}

/**
 * Clears a Graphics, and outlines the zones of some bodies on it.
 * @param {import("pixi.js").Graphics} graphics @param {Iterable<import("./hitbox.js").Body>} bodies
 */
export function drawHulls(graphics, bodies, lineWidth = 1) {
  graphics.clear();
  for (const body of bodies) {
    for (const [name, rings] of Object.entries(body.polygons())) {
      for (const ring of rings)
        graphics.poly(ring).stroke({ width: lineWidth, color: zoneColour(body.zone(name)), join: "round" });
    }
  }
}
