/** Fetches a hitbox file, with y down, and makes a texture of each frame. @param {string} url */
export function loadHitbox(url: string): Promise<import("./hitbox.js").Hitbox>;
/**
 * Clears a Graphics, and outlines the zones of some bodies on it.
 * @param {import("pixi.js").Graphics} graphics @param {Iterable<import("./hitbox.js").Body>} bodies
 */
export function drawHulls(graphics: import("pixi.js").Graphics, bodies: Iterable<import("./hitbox.js").Body>, lineWidth?: number): void;
/** A sprite that shows a body's frame, pose, scale and flips whenever it is rendered. */
export class BodySprite extends Sprite {
    /** @param {import("./hitbox.js").Body} body Its hitbox is from `loadHitbox`. */
    constructor(body: import("./hitbox.js").Body);
    body: import("./hitbox.js").Body;
    onRender: () => void;
    sync(): void;
}
import { Sprite } from "pixi.js";
