/**
 * Loads a hitbox file and its images; call it in `preload`. By `create`, the texture `key` has its frames by name, and
 * its animations are `key/name`.
 * @param {Phaser.Scene} scene @param {string} key @param {string} url
 */
export function loadHitbox(scene: Phaser.Scene, key: string, url: string): void;
/** The hitbox that `loadHitbox` loaded. @param {Phaser.Scene} scene @param {string} key @returns {Hitbox} */
export function getHitbox(scene: Phaser.Scene, key: string): Hitbox;
/**
 * Clears a Graphics, and outlines the zones of some bodies on it.
 * @param {Phaser.GameObjects.Graphics} graphics @param {Iterable<Body>} bodies
 */
export function drawHulls(graphics: Phaser.GameObjects.Graphics, bodies: Iterable<Body>, lineWidth?: number): void;
/** A body that follows a sprite, before and after each `update`, and leaves its world when the sprite is destroyed. */
export class SpriteBody extends Body {
    /**
     * @param {Phaser.GameObjects.Sprite | Phaser.GameObjects.Image} sprite Its texture is from `loadHitbox`.
     * @param {import("./hitbox.js").World} world
     * @param {import("./hitbox.js").BodyOptions & { arcade?: import("./hitbox.js").Kinds }} options
     *   With `arcade`, the sprite's Arcade body is kept fitted to the zones of those kinds.
     */
    constructor(sprite: Phaser.GameObjects.Sprite | Phaser.GameObjects.Image, world: import("./hitbox.js").World, { arcade, ...options }?: import("./hitbox.js").BodyOptions & {
        arcade?: import("./hitbox.js").Kinds;
    });
    sprite: Phaser.GameObjects.Sprite | Phaser.GameObjects.Image;
    /**
     * Copies the sprite's pose, flips and frame. If the body's frame was set, as by an `Animator`, the sprite takes that.
     */
    sync(): void;
    #private;
}
import { Hitbox } from "./hitbox.js";
import { Body } from "./hitbox.js";
