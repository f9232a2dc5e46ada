import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": ["error", { destructuring: "all" }] } },
  // The runtime may use only what browsers and Node share.
  { files: ["hitbox_editor/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["examples/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser, Phaser: "readonly" } } },
];
