// Helpers for a Matter sprite whose shape was written by `hitbox-editor export --to phaser`.
// Matter puts a sprite's x and y at its centre of mass, which moves from frame to frame.
// These work with the hull's origin instead, which does not.

/** A position in pixels from the frame's top-left corner, as one in the world. */
function toWorld(sprite, { x, y }) {
  const { centerOffset, position, angle } = sprite.body;
  const dx = (x - centerOffset.x) * sprite.scaleX;
  const dy = (y - centerOffset.y) * sprite.scaleY;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { x: position.x + dx * cos - dy * sin, y: position.y + dx * sin + dy * cos };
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

/**
 * Gives the sprite another frame's shape, once it shows that frame. It keeps its origin, rotation, scale
 * and speed. The body is new, so pass its other settings, such as { isStatic: true }, each time.
 */
export function setHitbox(sprite, shape, settings) {
  const { x, y } = getOrigin(sprite);
  const { rotation, scaleX, scaleY } = sprite;
  const [velocity, spin] = [sprite.getVelocity(), sprite.getAngularVelocity()];
  sprite.setScale(1).setBody(shape, settings);
  const { centerOffset } = sprite.body;
  sprite.setOrigin(centerOffset.x / sprite.width, centerOffset.y / sprite.height);
  sprite.setScale(scaleX, scaleY).setRotation(rotation);
  return placeAt(sprite, x, y).setVelocity(velocity.x, velocity.y).setAngularVelocity(spin);
}

/** A named point in the world, as { x, y, angle } in degrees, or undefined if the frame has none. */
export function getPoint(sprite, name) {
  const { points = {} } = sprite.body;
  if (!Object.hasOwn(points, name)) return undefined;
  return { ...toWorld(sprite, points[name]), angle: sprite.angle + points[name].angle };
}
