// Helpers for a Matter sprite whose shape was written by `hitbox-editor export --to phaser`.
// Matter puts a sprite's x and y at its centre of mass, which moves from frame to frame.
// These work with the hull's origin instead, which does not.

const SAME_PLACE = 1e-4; // pixels: above the rounding errors of a part that has been moved about
const MATTER_DENSITY = 0.001;
const MATTER_FILTER = { group: 0, category: 1, mask: 0xffffffff };
const states = new WeakMap(); // by body: the shape, its own density, and the filter of the last frame with zones
const clips = new WeakMap(); // by Phaser animation: the file's animation

/** A position in pixels from the top-left corner of the frame as it is drawn, as one in the world. */
function toWorld(sprite, { x, y }) {
  const { centerOffset, position, angle } = sprite.body;
  const dx = (x - centerOffset.x) * sprite.scaleX;
  const dy = (y - centerOffset.y) * sprite.scaleY;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { x: position.x + dx * cos - dy * sin, y: position.y + dx * sin + dy * cos };
}

/** A position in the sprite's frame, mirrored inside that frame. */
function mirror(sprite, point, flipX, flipY) {
  return { ...point, x: flipX ? sprite.width - point.x : point.x, y: flipY ? sprite.height - point.y : point.y };
}

/** Whether the art is mirrored along x and along y, by a flip or by a negative scale. */
function mirroring(sprite) {
  return [!sprite.flipX === sprite.scaleX < 0, !sprite.flipY === sprite.scaleY < 0];
}

/** Where the hull's origin is in the world. */
export function getOrigin(sprite) {
  return sprite.body.origin ? toWorld(sprite, sprite.body.origin) : { x: sprite.x, y: sprite.y };
}

/** Moves the sprite so that the hull's origin is at x, y. */
export function placeAt(sprite, x, y) {
  const now = getOrigin(sprite);
  return sprite.setPosition(sprite.x + x - now.x, sprite.y + y - now.y);
}

/** A named point of the art in the world, as { x, y, angle } in degrees, or undefined if the frame has none. */
export function getPoint(sprite, name) {
  const { points = {} } = sprite.body;
  if (!Object.hasOwn(points, name)) return undefined;
  const [mirrorX, mirrorY] = mirroring(sprite);
  let { angle } = points[name];
  if (mirrorX) angle = (angle < 0 ? -180 : 180) - angle;
  if (mirrorY) angle = -angle;
  const position = toWorld(sprite, mirror(sprite, points[name], sprite.flipX, sprite.flipY));
  return { ...position, angle: sprite.angle + angle };
}

/** A body that is in no world, mirrored, scaled and rotated as the sprite is, with the hull's origin at `at`. */
function build(sprite, shape, at) {
  const { add, body: Body } = sprite.scene.matter;
  const { flipX, flipY, scaleX, scaleY } = sprite;
  const mirrored = (point) => mirror(sprite, point, ...mirroring(sprite));
  const fixtures = shape.fixtures.map((fixture) =>
    fixture.circle
      ? { ...fixture, circle: mirrored(fixture.circle) }
      : { ...fixture, vertices: fixture.vertices.map((ring) => ring.map(mirrored)) },
  );
  const body = add.fromPhysicsEditor(0, 0, { fixtures }, {}, false);
  Body.scale(body, Math.abs(scaleX), Math.abs(scaleY));
  Body.setAngle(body, sprite.body.angle);
  body.centerOffset = mirror(sprite, body.centerOffset, scaleX < 0, scaleY < 0);
  body.origin = shape.origin && mirror(sprite, shape.origin, flipX, flipY);
  const now = toWorld({ body, scaleX, scaleY }, body.origin ?? body.centerOffset);
  Body.setPosition(body, { x: at.x - now.x, y: at.y - now.y });
  return body;
}

function isSamePart(a, b) {
  const isNear = ({ x, y }, index) => Math.hypot(x - b.vertices[index].x, y - b.vertices[index].y) < SAME_PLACE;
  const isAlike = a.label === b.label && a.kind === b.kind && a.vertices.length === b.vertices.length;
  return isAlike && a.vertices.every(isNear);
}

/** Moves the built body's geometry into the sprite's. A part that is unchanged stays, and so do its contacts. */
function adopt(sprite, built) {
  const { body } = sprite;
  const old = body.parts.slice(1);
  const parts = built.parts.slice(1).map((part) => {
    const index = old.findIndex((each) => isSamePart(each, part));
    const kept = index < 0 ? part : old.splice(index, 1)[0];
    return Object.assign(kept, { parent: body, gameObject: sprite, properties: part.properties });
  });
  if (old.length || parts.length !== body.parts.length - 1) sprite.scene.matter.body.set(body, "isSleeping", false);
  for (const axis of ["x", "y"]) {
    body.positionPrev[axis] += built.position[axis] - body.position[axis];
    body.position[axis] = built.position[axis];
  }
  for (const vertex of built.vertices) vertex.body = body;
  for (const key of ["vertices", "axes", "bounds", "area", "circleRadius", "centerOfMass", "centerOffset", "origin"]) {
    body[key] = built[key];
  }
  body.parts = [body, ...parts];
}

/** The filter that the game has set. On a frame with no zones, the body's own is all zeros. */
function filterOf(body) {
  if (body.parts[1]?.label !== "") return body.collisionFilter;
  const changes = Object.entries(body.collisionFilter).filter(([, value]) => value);
  return { ...(states.get(body)?.filter ?? MATTER_FILTER), ...Object.fromEntries(changes) };
}

/**
 * Gives the sprite another frame's shape, once it shows that frame, mirrored if the sprite is. The body stays, with
 * its origin, speed, filter, fixed rotation and other settings. `settings`, such as { isStatic: true }, change those.
 */
export function setHitbox(sprite, shape, settings = {}) {
  const { body } = sprite;
  const Body = sprite.scene.matter.body;
  const { isStatic = body.isStatic, collisionFilter, render, ...rest } = settings ?? {};
  const filter = { ...filterOf(body), ...collisionFilter };
  const surface = body.isStatic === isStatic ? { friction: body.friction, restitution: body.restitution } : {};
  if (body.isStatic) Body.setStatic(body, false);
  const isFixed = body.inertia === Infinity;
  const hasDensities = body.parts.some((part) => part.properties?.density !== undefined);
  const heavier = body.density / (states.get(body)?.density ?? (hasDensities ? body.density : MATTER_DENSITY));

  const built = build(sprite, shape, getOrigin(sprite));
  adopt(sprite, built);
  Body.setMass(body, built.mass * heavier);
  Body.setInertia(body, isFixed ? Infinity : built.inertia * heavier);
  if (isStatic) Body.setStatic(body, true);
  const { label, points, properties, hitboxFrame } = shape;
  Body.set(body, { ...surface, label, points, properties, hitboxFrame, ...rest });
  for (const key of ["friction", "restitution"]) body[key] = shape[key] ?? body[key];
  Object.assign(body.render, render);
  body.collisionFilter = { ...filter, ...shape.collisionFilter };
  states.set(body, { shape, filter, density: built.density });

  // Phaser flips a frame about its pivot if it has one, and else about its middle.
  const { customPivot } = sprite.frame;
  const { x, y } = mirror(sprite, body.centerOffset, customPivot && sprite.flipX, customPivot && sprite.flipY);
  return sprite.setOrigin(x / sprite.width, y / sprite.height);
}

/** Mirrors the art, the body and the points about the hull's origin. `setHitbox` must have given the shape. */
export function setFlip(sprite, flipX, flipY = false) {
  const state = states.get(sprite.body);
  if (!state) throw new Error("call setHitbox or followAnimations before setFlip");
  if (sprite.flipX === flipX && sprite.flipY === flipY) return sprite;
  return setHitbox(sprite.setFlip(flipX, flipY), state.shape);
}

/** The texture frame of a shape: the atlas's frame of that name, which is added if there is none. */
function textureFrame(scene, key, name, { size, region, trim_offset: trim }) {
  if (!scene.textures.exists(key)) throw new Error(`no texture ${JSON.stringify(key)}`);
  const texture = scene.textures.get(key);
  if (!texture.has(name)) {
    const [x, y, width, height] = region ?? [0, 0, ...size];
    const frame = texture.add(name, 0, x, y, width, height);
    if (trim) frame.setTrim(...size, ...trim, width, height);
  }
  return { key, frame: name };
}

/**
 * Adds the file's animations to Phaser's, each as `prefix` + its name, unless that exists. `texture` is the key of
 * the sheet or atlas, or a function that gives it from a frame's image path and name.
 */
export function createAnimations(scene, shapes, texture, prefix = "") {
  for (const clip of Object.values(shapes).find((shape) => shape.animations)?.animations ?? []) {
    if (scene.anims.exists(prefix + clip.name)) continue;
    const frames = clip.frames.map((name, step) => {
      const art = shapes[name].hitboxFrame;
      const key = typeof texture === "function" ? texture(art.image, name) : texture;
      // Phaser would take a duration of 0 for its default.
      return { ...textureFrame(scene, key, name, art), duration: clip.durations_ms[step] || 0.001 };
    });
    const animation = scene.anims.create({ key: prefix + clip.name, frames, repeat: clip.loop ? -1 : 0 });
    clips.set(animation, clip);
  }
}

/**
 * Keeps the sprite's shape that of the frame which its animation shows, and makes the sprite emit "hitboxevent"
 * with { name, step, properties } for each event. Call it once.
 */
export function followAnimations(sprite, shapes) {
  const show = (name) => Object.hasOwn(shapes, name) && setHitbox(sprite, shapes[name]);
  const enter = (animation, frame) => {
    show(frame.textureFrame);
    for (const event of clips.get(animation)?.events ?? []) {
      if (event.step === frame.index - 1) sprite.emit("hitboxevent", event);
    }
  };
  show(sprite.frame.name) || show(sprite.body.label);
  return sprite.on("animationstart", enter).on("animationupdate", enter);
}
