// In a page: draws each frame of sheet.hitbox.json in several poses, and logs whether the art lies on its zones.
// The page's query names the engine. Each zone's art is the colour that its properties give.
import { World, Body, Animator } from "../../../hitbox_editor/ports/js/hitbox.js";

const SIZE = 160;
const FILE = "art/sheet.hitbox.json";
const POSES = [
  { angle: 0, scale: 2, flipX: false, flipY: false },
  { angle: 30, scale: 2, flipX: true, flipY: false },
  { angle: -100, scale: 1.5, flipX: false, flipY: true },
  { angle: 180, scale: 2, flipX: true, flipY: true },
];

/** Returns a function from a position to the colour there, as "r,g,b". */
function coloursOf(picture) {
  const context = new OffscreenCanvas(SIZE, SIZE).getContext("2d");
  context.drawImage(picture, 0, 0);
  const { data } = context.getImageData(0, 0, SIZE, SIZE);
  return (x, y) => data.slice(4 * (y * SIZE + x), 4 * (y * SIZE + x) + 3).join();
}

/** Counts the pixels, clear of any edge, that are in a zone and that have the wrong colour. */
function compare(picture, body) {
  const colourAt = coloursOf(picture);
  const expectedAt = (x, y) => body.zonesAt(x + 0.5, y + 0.5)[0]?.properties.colour ?? "0,0,0";
  let [inside, wrong] = [0, 0];
  for (let y = 0; y < SIZE; y += 3) {
    for (let x = 0; x < SIZE; x += 3) {
      const expected = expectedAt(x, y);
      if (expected === "0,0,0" && colourAt(x, y) === expected) continue;
      if ([-1.5, 1.5].some((dx) => [-1.5, 1.5].some((dy) => expectedAt(x + dx, y + dy) !== expected))) continue;
      inside += Number(expected !== "0,0,0");
      wrong += Number(colourAt(x, y) !== expected);
    }
  }
  return { frame: body.hitbox.frames[body.frame].name, inside, wrong };
}

/** Whether something is drawn in the middle of every edge of a body's outlines. */
function isOutlined(picture, body) {
  const colourAt = coloursOf(picture);
  const isDrawn = (a, b) => colourAt(Math.floor((a.x + b.x) / 2), Math.floor((a.y + b.y) / 2)) !== "0,0,0";
  return Object.values(body.polygons())
    .flat()
    .every((ring) => ring.every((point, i) => isDrawn(point, ring.at(i - 1))));
}

async function phaser(type) {
  const { SpriteBody, drawHulls, loadHitbox } = await import("../../../hitbox_editor/ports/js/phaser-sprites.js");
  const scene = new Phaser.Scene();
  await new Promise((create) => {
    Object.assign(scene, { preload: () => loadHitbox(scene, "sheet", FILE), create });
    new Phaser.Game({ type, width: SIZE, height: SIZE, pixelArt: true, physics: { default: "arcade" }, scene });
  });
  scene.game.loop.stop();
  let time = 0;
  const step = (ms = 10) => (scene.game.step((time += ms), ms), scene.game.canvas);
  const world = new World();
  /** @type {any} Phaser's type for it is no GameObject without strict null checks. */
  const sprite = scene.physics.add.sprite(80, 80, "sheet");
  const body = new SpriteBody(sprite, world, { arcade: "solid" });
  const pictures = [];
  for (const { name } of body.hitbox.frames) {
    for (const { angle, scale, flipX, flipY } of POSES) {
      sprite.setFrame(name).setAngle(angle).setScale(scale).setFlip(flipX, flipY);
      pictures.push(compare(step(), body));
    }
  }
  const facts = { staysAtOrigin: Math.hypot(body.x - 80, body.y - 80) < 1e-9 };
  facts.listsFrames = `${sprite.texture.getFrameNames()}` === `${body.hitbox.frames.map(({ name }) => name)}`;

  sprite.setAngle(0).setFlip(true, false);
  (step(20), step(20));
  const { left, top, right, bottom } = sprite.body;
  facts.fitsArcade = Object.values(body.bounds()).every(
    (side, i) => Math.abs(side - [left, top, right, bottom][i]) < 1e-6,
  );

  sprite.disableBody().setPosition(5, -4).setOrigin(0.5).setAngle(20).setScale(1);
  const container = scene.add.container(80, 80, [sprite]).setScale(-2, 2).setAngle(50);
  pictures.push(compare(step(), body));

  sprite.play("sheet/all");
  const shown = Array.from({ length: 16 }, () => (step(10), body.frame));
  facts.playsInTime = shown.every((frame, i) =>
    [5, 15].some((ms) => frame === body.hitbox.frameAt("all", 10 * i + ms)),
  );
  sprite.stop();
  const animator = new Animator(body);
  animator.play("all");
  step();
  animator.advance(60);
  step();
  facts.followsAnimator = sprite.frame.name === body.hitbox.frames[1].name && body.frame === 1;

  container.setVisible(false);
  drawHulls(scene.add.graphics(), world.bodies, 4);
  facts.drawsHulls = isOutlined(step(), body);
  sprite.destroy();
  step();
  facts.leavesWorld = !world.has(body);
  return { pictures, facts };
}

async function pixi() {
  const { Application, Graphics, TextureStyle } = await import("pixi.js");
  const { BodySprite, drawHulls, loadHitbox } = await import("../../../hitbox_editor/ports/js/pixi-sprites.js");
  TextureStyle.defaultOptions.scaleMode = "nearest";
  const app = new Application();
  await app.init({ width: SIZE, height: SIZE, autoStart: false });
  const body = new Body(await loadHitbox(FILE), { x: 80, y: 80 });
  const sprite = app.stage.addChild(new BodySprite(body));
  const step = () => (app.render(), app.canvas);
  const pictures = body.hitbox.frames.flatMap((_, frame) =>
    POSES.map((pose) => (Object.assign(body, pose, { frame }), compare(step(), body))),
  );
  sprite.destroy();
  drawHulls(app.stage.addChild(new Graphics()), [body], 4);
  return { pictures, facts: { drawsHulls: isOutlined(step(), body) } };
}

const engines = { "?canvas": () => phaser(Phaser.CANVAS), "?webgl": () => phaser(Phaser.WEBGL), "?pixi": pixi };
console.log(JSON.stringify(await engines[location.search]()));
