// Plays the walker in Phaser, whose canvas renderer says where the art is.
const fs = require("fs");
const { pathToFileURL } = require("url");
const window = require("../phaser_window.cjs");

const { Phaser } = window;
const shapes = window.JSON.parse(fs.readFileSync("walker.json", "utf8"));
const say = (name, value) => console.log(name, "=", JSON.stringify(value));

/** Where the renderer draws a pixel of the sprite's frame. */
function drawn(sprite, u, v) {
  const { renderer } = sprite.scene.game;
  let matrix, at;
  const calls = {
    setTransform: (...numbers) => {
      const { a, b, c, d, e, f } = numbers[0];
      matrix = new Phaser.GameObjects.Components.TransformMatrix(...(numbers.length > 1 ? numbers : [a, b, c, d, e, f]));
    },
    drawImage: (...numbers) => (at = matrix.transformPoint(numbers[5] + u, numbers[6] + v)),
  };
  renderer.currentContext = new Proxy(calls, { get: (own, key) => own[key] ?? (() => {}) });
  sprite.scene.cameras.main.preRender();
  renderer.batchSprite(sprite, sprite.frame, sprite.scene.cameras.main);
  return Object.values(at);
}

function walk(scene, hitbox) {
  const ground = scene.matter.add.rectangle(0, 250, 4000, 100, { isStatic: true });
  const sprite = scene.matter.add.sprite(0, 0, "sheet", "walk0", { shape: shapes.walk0 });
  sprite.setFixedRotation().setCollisionCategory(4).setFrictionAir(0.02);
  hitbox.followAnimations(sprite, shapes);
  hitbox.placeAt(sprite, 100, 200.2);
  const { body } = sprite;
  const events = [];
  const shown = [];
  let departures = 0;
  scene.matter.world.on("collisionend", ({ pairs }) => {
    departures += pairs.filter((pair) => !pair.isSensor && [pair.bodyA, pair.bodyB].includes(ground)).length;
  });
  sprite.on("hitboxevent", (event) => events.push(event)).play("walk");
  for (let ms = 0; ms < 690; ms += 10) {
    if (ms % 50 === 20) shown.push(`${sprite.frame.name} ${sprite.body.label}`);
    sprite.setVelocityX(1).preUpdate(ms, 10);
    scene.matter.step(10);
  }
  say("departures", departures);
  say("shown", shown);
  say("events", events.map((event) => event.name));
  say("volume", events[1].properties.volume);
  say("material", [body.friction, body.restitution]);
  say("mass", sprite.body.mass);
  say("height", 200 - hitbox.getOrigin(sprite).y);
  for (const name of ["empty", "walk1"]) hitbox.setHitbox(sprite, shapes[name]);
  const kept = sprite.body;
  say("kept", [kept === body, kept.collisionFilter.category, kept.inertia === Infinity, kept.frictionAir]);
  hitbox.setHitbox(sprite, shapes.walk0, { isStatic: true, isSensor: true });
  say("settings", [sprite.isStatic(), sprite.isSensor()]);
  sprite.destroy();
}

function mirror(scene, hitbox, name, flip, hasPivot = false) {
  const sprite = scene.matter.add.sprite(0, 0, "sheet", "walk1", { shape: shapes.walk1 });
  Object.assign(sprite.frame, { customPivot: hasPivot, pivotX: 0.25, pivotY: 0.75 });
  hitbox.placeAt(hitbox.setHitbox(sprite, shapes.walk1), 100, 200);
  flip(sprite);
  const { x, y, angle } = hitbox.getPoint(sprite, "gun");
  const xs = (part) => part.vertices.map((vertex) => vertex.x);
  const spans = sprite.body.parts.slice(1).flatMap((part) => [Math.min(...xs(part)), Math.max(...xs(part))]);
  say(name, { gun: [x, y, angle], art: drawn(sprite, 32, 24), spans });
}

function play(scene, hitbox) {
  scene.textures.createCanvas("sheet", 144, 48);
  hitbox.createAnimations(scene, shapes, "sheet");
  walk(scene, hitbox);
  const again = (sprite) => hitbox.setHitbox(sprite, shapes.walk1);
  mirror(scene, hitbox, "setFlip", (sprite) => hitbox.setFlip(sprite, true));
  mirror(scene, hitbox, "setFlip twice", (sprite) => hitbox.setFlip(hitbox.setFlip(sprite, true), false));
  mirror(scene, hitbox, "setFlipX", (sprite) => sprite.setFlipX(true));
  mirror(scene, hitbox, "setFlipX, setHitbox", (sprite) => again(sprite.setFlipX(true)));
  mirror(scene, hitbox, "setScale", (sprite) => hitbox.placeAt(again(sprite.setScale(-1, 1)), 100, 200));
  mirror(scene, hitbox, "setFlip, with a pivot", (sprite) => hitbox.setFlip(sprite, true), true);
}

import(pathToFileURL("hitbox_phaser.js").href).then((hitbox) => {
  new Phaser.Game({
    type: Phaser.CANVAS,
    banner: false,
    audio: { noAudio: true },
    physics: { default: "matter" },
    scene: {
      create() {
        try {
          play(this, hitbox);
        } catch (error) {
          console.error(error);
          process.exit(1);
        }
        process.exit(0);
      },
    },
  });
});
