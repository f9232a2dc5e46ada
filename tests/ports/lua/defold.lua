-- Stands in for Defold: runs a script on three game objects, two of them nose to nose, and prints their messages.
--   lua5.1 defold.lua SAMPLES < script
-- luacheck: globals sys go msg, read globals init update final
local objects = {
  { id = "/left", x = 100, y = 100, ["euler.z"] = -90 },
  { id = "/right", x = 140, y = 100, ["euler.z"] = 90 },
  { id = "/far", x = 0, y = 0, ["euler.z"] = 0 },
}
local current

sys = { load_resource = function(path) return io.open(arg[1] .. path:match("/[^/]*$"), "rb"):read("*a"), nil end }
msg = { post = function(receiver, name, message) print(("%s %s %s"):format(receiver, name, message.zone)) end }
go = {
  get_id = function() return current.id end,
  get_position = function() return { x = current.x, y = current.y, z = 0 } end,
  get = function(_, property) return current[property] end,
}

dofile()
for _, callback in ipairs({ init, update, final }) do
  for _, object in ipairs(objects) do
    current = object
    callback(object)
  end
end
