// Runs the scene in level.js, with its files put in the caches, and a shot on the sample ship's nose.
const fs = require("fs");
const { pathToFileURL } = require("url");
const window = require("./phaser_window.cjs");

globalThis.Phaser = window.Phaser;
import(pathToFileURL("level.js").href).then(({ Level }) => {
  class Probe extends Level {
    preload() {
      const image = (key) => this.textures.createCanvas(key, 48, 48);
      const json = (key, path) => this.cache.json.add(key, window.JSON.parse(fs.readFileSync(path, "utf8")));
      super.preload.call({ load: { image, json } });
    }

    create() {
      super.create();
      this.matter.add.circle(200, 82, 1, { label: "shot" });
      this.matter.step();
      process.exit(0);
    }
  }
  const settings = { banner: false, audio: { noAudio: true }, physics: { default: "matter" } };
  new Phaser.Game({ type: Phaser.HEADLESS, scene: Probe, ...settings });
});
setTimeout(() => process.exit(1), 60000);
