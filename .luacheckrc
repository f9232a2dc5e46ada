std = "min" -- what LuaJIT and Lua 5.1 to 5.4 share
exclude_files = { ".venv", "**/node_modules" }

for _, runs_in_love in ipairs({
  "hitbox_editor/exporters/loaders",
  "hitbox_editor/ports/lua/hitbox_draw.lua",
  "tests/benchmarks",
  "tests/exporters/harness",
  "tests/ports/lua/love",
}) do
  files[runs_in_love] = { std = "luajit+love" }
end
