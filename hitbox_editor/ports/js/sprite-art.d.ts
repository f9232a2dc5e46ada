/** The colour in which to draw a zone, as 0xrrggbb. @param {import("./hitbox.js").Zone} zone */
export function zoneColour({ kind, index }: import("./hitbox.js").Zone): number;
/** The URL of a frame's image. @param {Frame} frame @param {string} fileUrl The hitbox file's. */
export function imageUrl({ name, image, imageFrame }: Frame, fileUrl: string): string;
/**
 * Where a frame's trimmed art lies upright: in its image, or else, if it is stored rotated, mirrored or with a colour
 * key, on a canvas of its own.
 * @param {Frame} frame @param {Picture} image
 */
export function uprightArt({ region, rotated, flippedX, flippedY, transparent }: Frame, image: Picture): {
    picture: Picture;
    x: number;
    y: number;
    width: number;
    height: number;
};
export type Frame = import("./hitbox.js").Frame;
export type Picture = HTMLImageElement | HTMLCanvasElement | ImageBitmap;
