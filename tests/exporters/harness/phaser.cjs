// Runs a headless Phaser game in jsdom and answers cases.json with real Matter sprites.
const fs = require("fs");
const { pathToFileURL } = require("url");
const window = require("./phaser_window.cjs");

const { Phaser } = window;
const { frames, cases, loader } = JSON.parse(fs.readFileSync("cases.json", "utf8"));
const shapes = window.JSON.parse(fs.readFileSync("shapes.json", "utf8"));
const prototypeKeys = () => window.eval("Object.getOwnPropertyNames(Object.prototype).length");

function answer(scene, helpers) {
  const keysBefore = prototypeKeys();
  const texture = scene.textures.createCanvas("sheet", 512, 64);
  frames.forEach(({ size, region, trim }, index) => {
    const frame = texture.add(`f${index}`, 0, ...(region ?? [0, 0, ...size]));
    if (trim) frame.setTrim(...size, ...trim, region[2], region[3]);
  });
  const add = (index) => scene.matter.add.sprite(5, 7, "sheet", `f${index}`, { shape: shapes[frames[index].name] });
  let sprite = add(0);
  return cases.map((each) => {
    if (loader) {
      // One sprite goes through all frames. It is posed first, so changing frame must leave it there.
      helpers.placeAt(sprite.setAngle(each.angle), each.x, each.y);
      helpers.setHitbox(sprite.setFrame(`f${each.frame}`), shapes[each.name]);
    } else {
      // The file alone: the sprite is posed by its art, and the body must come along.
      sprite.destroy();
      sprite = add(each.frame).setAngle(each.angle);
      const [u, v] = frames[each.frame].origin;
      const at = sprite.getWorldTransformMatrix().transformPoint(u - sprite.displayOriginX, v - sprite.displayOriginY);
      sprite.setPosition(sprite.x + each.x - at.x, sprite.y + each.y - at.y);
    }
    if (prototypeKeys() !== keysBefore) throw new Error("Object.prototype was altered");
    const { Vertices, Detector } = Phaser.Physics.Matter.Matter;
    const collides = Detector.canCollide(sprite.body.collisionFilter, { group: 0, category: 1, mask: -1 });
    const parts = collides ? sprite.body.parts.slice(1) : [];
    const point = (name) => helpers.getPoint(sprite, name);
    const matrix = sprite.getWorldTransformMatrix();
    return {
      hits: each.probes.map(([x, y]) => parts.filter((p) => Vertices.contains(p.vertices, { x, y })).map((p) => p.label)),
      zones: Object.fromEntries(parts.map((part) => [part.label, [part.kind, part.properties]])),
      sensors: parts.filter((part) => part.isSensor).map((part) => part.label),
      points: Object.fromEntries(Object.keys(sprite.body.points).map((name) => [name, Object.values(point(name))])),
      art: [[0, 0], [50, 3], [7, 40]].map(([u, v]) => {
        const { x, y } = matrix.transformPoint(u - sprite.displayOriginX, v - sprite.displayOriginY);
        return [u, v, x, y];
      }),
    };
  });
}

import(pathToFileURL("hitbox_phaser.js").href).then((helpers) => {
  new Phaser.Game({
    type: Phaser.HEADLESS,
    banner: false,
    audio: { noAudio: true },
    physics: { default: "matter" },
    scene: {
      create() {
        try {
          fs.writeFileSync("answers.json", JSON.stringify(answer(this, helpers)));
        } catch (error) {
          console.error(error);
          process.exit(1);
        }
        process.exit(0);
      },
    },
  });
});
