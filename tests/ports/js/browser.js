// Serves a folder on 127.0.0.1 and opens pages from it in Chromium. Prints, for each, what it logged.
//   node browser.js CHROMIUM FOLDER < [[step, ...], ...]
// A step is ["open", path], ["log", count] to wait for that many lines, ["text", selector, regex] to wait for and log
// an element's text, ["down" | "up" | "press", key], ["wait", ms] or ["screenshot", file].
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join } from "node:path";

const { chromium } = createRequire(new URL("../../../.ci/js/", import.meta.url))("playwright-core");
const [executablePath, folder] = process.argv.slice(2);
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".png": "image/png",
};

const server = createServer(async (request, response) => {
  const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
  const body = path.includes("..") ? null : await readFile(join(folder, path)).catch(() => null);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(body);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const args = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const browser = await chromium.launch({
  executablePath,
  args: [...args, "--disable-gpu", "--enable-unsafe-swiftshader"],
});

async function visit(steps) {
  const page = await browser.newPage({ viewport: { width: 992, height: 668 } });
  const [lines, errors] = [[], []];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
    if (message.type() === "log" && !message.text().startsWith("%c")) lines.push(message.text()); // not Phaser's banner
  });
  const actions = {
    open: (path) => page.goto(`http://127.0.0.1:${port}/${path}`),
    async log(count) {
      for (let tries = 0; tries < 2400 && lines.length < count && !errors.length; tries++)
        await page.waitForTimeout(25);
    },
    text: async (selector, pattern) =>
      lines.push(await page.locator(selector, { hasText: new RegExp(pattern) }).textContent()),
    down: (key) => page.keyboard.down(key),
    up: (key) => page.keyboard.up(key),
    press: (key) => page.keyboard.press(key),
    wait: (ms) => page.waitForTimeout(ms),
    screenshot: (path) => page.screenshot({ path }),
  };
  for (const [action, ...rest] of steps) await actions[action](...rest);
  await page.close();
  return { lines, errors };
}

try {
  const visits = [];
  for (const steps of JSON.parse(readFileSync(0, "utf8"))) visits.push(await visit(steps));
  console.log(JSON.stringify(visits));
} finally {
  await browser.close();
  server.close();
}
