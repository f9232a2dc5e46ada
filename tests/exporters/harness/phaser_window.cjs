// Loads Phaser in jsdom, with just enough of a canvas to start. The arguments are the paths of the two.
const fs = require("fs");
const [library, jsdom] = process.argv.slice(2);
const { JSDOM } = require(jsdom);

const { window } = new JSDOM("<body></body>", { runScripts: "outside-only", pretendToBeVisual: true });
const pixels = () => ({ data: new Uint8ClampedArray(4) });
const context = new Proxy({ getImageData: pixels, createImageData: pixels }, { get: (own, key) => own[key] ?? (() => {}) });
window.HTMLCanvasElement.prototype.getContext = (kind) => (kind === "2d" ? context : null);
window.focus = () => {};
window.CanvasRenderingContext2D = class {};
window.Image = class {
  width = 32;
  height = 32;
  onload = () => {};
  set src(_) {
    setTimeout(() => this.onload());
  }
};
window.eval(fs.readFileSync(library, "utf8"));
module.exports = window;
