// Glue for Phaser 3 and 4, with Arcade physics or none. The sprite leads, and its body follows.
import { imageUrl, uprightArt, zoneColour } from "./sprite-art.js";
import { Body, Hitbox, HitboxError, load } from "./hitbox.js";

/** @param {Phaser.Scene} scene */
const hitboxes = (scene) => scene.cache.addCustom("hitbox");

/**
 * Loads a hitbox file and its images; call it in `preload`. By `create`, the texture `key` has its frames by name, and
 * its animations are `key/name`.
 * @param {Phaser.Scene} scene @param {string} key @param {string} url
 */
export function loadHitbox(scene, key, url) {
  if (hitboxes(scene).exists(key)) return;
  /** @type {Hitbox | undefined} */
  let hitbox;
  scene.load.json(`${key}/hitbox`, url).once(`filecomplete-json-${key}/hitbox`, () => {
    hitbox = load(scene.cache.json.get(`${key}/hitbox`), { yAxis: "down", scale: 1 });
    // Each image's URL is its key, so that hitboxes can share a sheet.
    for (const image of new Set(hitbox.frames.map((frame) => imageUrl(frame, url)))) scene.load.image(image, image);
  });
  // The scene starts to listen after `preload`, so this comes before its `create`.
  scene.load.once("complete", () => {
    scene.cache.json.remove(`${key}/hitbox`);
    if (hitbox && !hitboxes(scene).exists(key)) register(scene, key, hitbox, url);
  });
}

/** @param {Phaser.Scene} scene @param {string} key @param {Hitbox} hitbox @param {string} url */
function register(scene, key, hitbox, url) {
  const arts = hitbox.frames.map((frame) => {
    const image = imageUrl(frame, url);
    if (!scene.textures.exists(image)) throw new HitboxError(`${url}: cannot load the image ${image}`);
    return uprightArt(frame, /** @type {HTMLImageElement} */ (scene.textures.get(image).getSourceImage()));
  });
  const pictures = [...new Set(arts.map((art) => art.picture))];
  const texture = scene.textures.create(key, /** @type {HTMLImageElement[]} */ (pictures));
  if (!texture) throw new HitboxError(`the texture key "${key}" is taken`);
  // Phaser keeps frames in a plain object, where one named __proto__ would become the prototype.
  Object.setPrototypeOf(texture.frames, Object.create(null, { hasOwnProperty: { value: {}.hasOwnProperty } }));
  texture.add("__BASE", 0, 0, 0, pictures[0].width, pictures[0].height);
  hitbox.frames.forEach(({ name, size, origin, trimOffset }, i) => {
    const { picture, x, y, width, height } = arts[i];
    const frame = /** @type {Phaser.Textures.Frame} */ (
      texture.add(name, pictures.indexOf(picture), x, y, width, height)
    );
    frame.setTrim(size.width, size.height, trimOffset.x, trimOffset.y, width, height);
    // With a pivot, Phaser moves the origin from frame to frame, and flips about it.
    Object.assign(frame, { customPivot: true, pivotX: origin.x / size.width, pivotY: origin.y / size.height });
  });
  for (const { name, frames, durationsMs, loop } of Object.values(hitbox.animations)) {
    scene.anims.create({
      key: `${key}/${name}`,
      // Phaser takes a duration of 0 to mean its default.
      frames: frames.map((index, step) => ({
        key,
        frame: hitbox.frames[index].name,
        duration: durationsMs[step] || 1e-3,
      })),
      repeat: loop ? -1 : 0,
    });
  }
  hitboxes(scene).add(key, hitbox);
}

/** The hitbox that `loadHitbox` loaded. @param {Phaser.Scene} scene @param {string} key @returns {Hitbox} */
export function getHitbox(scene, key) {
  const hitbox = hitboxes(scene).get(key);
  if (hitbox instanceof Hitbox) return hitbox;
  throw new HitboxError(`no hitbox has the key "${key}": call loadHitbox in preload, and check its URL and key`);
}

/** A body that follows a sprite, before and after each `update`, and leaves its world when the sprite is destroyed. */
export class SpriteBody extends Body {
  #arcade;
  #shown = this.frame;
  #hasWarned = false;

  /**
   * @param {Phaser.GameObjects.Sprite | Phaser.GameObjects.Image} sprite Its texture is from `loadHitbox`.
   * @param {import("./hitbox.js").World} world
   * @param {import("./hitbox.js").BodyOptions & { arcade?: import("./hitbox.js").Kinds }} options
   *   With `arcade`, the sprite's Arcade body is kept fitted to the zones of those kinds.
   */
  constructor(sprite, world, { arcade, ...options } = {}) {
    super(getHitbox(sprite.scene, sprite.texture.key), options);
    this.sprite = sprite;
    this.#arcade = arcade == null ? null : { kinds: arcade, unposed: new Body(this.hitbox) };
    this.sync();
    world.add(this);
    const { events } = sprite.scene;
    const sync = () => this.sync();
    events.on("update", sync).on("postupdate", sync);
    sprite.once("destroy", () => {
      events.off("update", sync).off("postupdate", sync);
      world.discard(this);
    });
  }

  /**
   * Copies the sprite's pose, flips and frame. If the body's frame was set, as by an `Animator`, the sprite takes that.
   */
  sync() {
    const { sprite } = this;
    if (this.frame !== this.#shown) sprite.setFrame(this.hitbox.frames[this.frame].name);
    this.hitbox = getHitbox(sprite.scene, sprite.texture.key);
    this.frame = this.#shown = this.hitbox.frameIndex(sprite.frame.name);

    // The frame's origin, from the sprite's own coordinates out through its containers.
    const { origin } = this.hitbox.frames[this.frame];
    let [scaleX, scaleY, angle] = [sprite.flipX ? -1 : 1, sprite.flipY ? -1 : 1, 0];
    let [x, y] = [(origin.x - sprite.displayOriginX) * scaleX, (origin.y - sprite.displayOriginY) * scaleY];
    this.#fitArcade(x, y);
    for (
      let node = /** @type {typeof sprite | Phaser.GameObjects.Container} */ (sprite);
      node;
      node = node.parentContainer
    ) {
      const [u, v, cos, sin] = [x * node.scaleX, y * node.scaleY, Math.cos(node.rotation), Math.sin(node.rotation)];
      [x, y] = [node.x + cos * u - sin * v, node.y + sin * u + cos * v];
      angle = node.angle + (node.scaleX * node.scaleY < 0 ? -angle : angle);
      scaleX *= node.scaleX;
      scaleY *= node.scaleY;
    }
    if (!this.#hasWarned && Math.abs(Math.abs(scaleX / scaleY) - 1) > 0.01) {
      console.warn(`A "${sprite.texture.key}" sprite is scaled unevenly. Its body has one scale, and takes the mean.`);
      this.#hasWarned = true;
    }
    const scale = Math.max((Math.abs(scaleX) + Math.abs(scaleY)) / 2, 1e-9);
    Object.assign(this, { x, y, angle, scale, flipX: scaleX < 0, flipY: scaleY < 0 });
  }

  /** @param {number} x @param {number} y The frame's origin, in the sprite's own coordinates. */
  #fitArcade(x, y) {
    if (!this.#arcade) return;
    const { kinds, unposed } = this.#arcade;
    const { body, flipX, flipY, displayOriginX, displayOriginY } = this.sprite;
    if (!body || !("setOffset" in body)) throw new HitboxError("the option arcade needs a sprite with an Arcade body");
    Object.assign(unposed, { hitbox: this.hitbox, frame: this.frame, x, y, flipX, flipY });
    const { x0, y0, x1, y1 } = unposed.bounds({ kinds });
    if (x1 === x0) return; // this frame has no such zone
    body.setSize(x1 - x0, y1 - y0, false);
    body.setOffset(x0 + displayOriginX, y0 + displayOriginY);
  }
}

/**
 * Clears a Graphics, and outlines the zones of some bodies on it.
 * @param {Phaser.GameObjects.Graphics} graphics @param {Iterable<Body>} bodies
 */
export function drawHulls(graphics, bodies, lineWidth = 1) {
  graphics.clear();
  for (const body of bodies) {
    for (const [name, rings] of Object.entries(body.polygons())) {
      graphics.lineStyle(lineWidth, zoneColour(body.zone(name)));
      for (const ring of rings) graphics.strokePoints(/** @type {Phaser.Math.Vector2[]} */ (ring), true, true);
    }
  }
}
