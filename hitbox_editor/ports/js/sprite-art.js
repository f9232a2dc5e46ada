// What the glue for every engine needs: each frame's art the right way up, and each zone's colour.

/** @typedef {import("./hitbox.js").Frame} Frame */
/** @typedef {HTMLImageElement | HTMLCanvasElement | ImageBitmap} Picture */

const ZONE_COLOURS = [0x2fb8ff, 0xffb020, 0x3ddc84, 0xff6bd6, 0xa88bff, 0xff7a45, 0x22d3c5, 0xd4e04a];

/** The colour in which to draw a zone, as 0xrrggbb. @param {import("./hitbox.js").Zone} zone */
export function zoneColour({ kind, index }) {
  return kind === "hit" ? 0xff4040 : kind === "push" ? 0xf5e050 : ZONE_COLOURS[index % ZONE_COLOURS.length];
}

/** The URL of a frame's image. @param {Frame} frame @param {string} fileUrl The hitbox file's. */
export function imageUrl({ name, image, imageFrame }, fileUrl) {
  if (!image) throw new Error(`${fileUrl}: the frame "${name}" has no image`);
  if (imageFrame || /\.(ase|aseprite)$/i.test(image)) {
    throw new Error(`${fileUrl}: a browser cannot cut "${name}" from ${image}; import the art from a PNG sheet`);
  }
  const path = image.split("/").map(encodeURIComponent).join("/");
  return fileUrl.replace(/[?#].*/, "").replace(/[^/]*$/, "") + path;
}

/**
 * Where a frame's trimmed art lies upright: in its image, or else, if it is stored rotated, mirrored or with a colour
 * key, on a canvas of its own.
 * @param {Frame} frame @param {Picture} image
 */
export function uprightArt({ region, rotated, flippedX, flippedY, transparent }, image) {
  const { x, y, width, height } = region ?? { x: 0, y: 0, width: image.width, height: image.height };
  if (!(rotated || flippedX || flippedY || transparent)) return { picture: image, x, y, width, height };

  const canvas = globalThis.document.createElement("canvas");
  [canvas.width, canvas.height] = rotated ? [height, width] : [width, height];
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingEnabled = false;
  context.translate(canvas.width / 2, canvas.height / 2);
  context.scale(flippedX ? -1 : 1, flippedY ? -1 : 1);
  if (rotated) context.transform(0, -1, 1, 0, 0, 0);
  context.drawImage(image, x, y, width, height, -width / 2, -height / 2, width, height);
  if (transparent) {
    const key = parseInt(transparent.slice(1), 16);
    const pixels = context.getImageData(0, 0, canvas.width, canvas.height);
    const { data } = pixels;
    for (let i = 0; i < data.length; i += 4)
      if (((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) === key) data[i + 3] = 0;
    context.putImageData(pixels, 0, 0);
  }
  return { picture: canvas, x: 0, y: 0, width: canvas.width, height: canvas.height };
}
