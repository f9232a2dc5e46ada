-- Builds love.physics fixtures from a file written by `hitbox-editor export --to love`.
-- The body's position is the sprite's origin. Units are pixels and radians.
local hitbox = {}

local zones = setmetatable({}, { __mode = "k" })
local quads = setmetatable({}, { __mode = "k" })

local function find(list, name)
  for _, item in ipairs(list) do
    if item.name == name then return item end
  end
end

function hitbox.load(path)
  return assert(love.filesystem.load(path))()
end

--- A frame by its name, or by its index from 1.
function hitbox.frame(file, key)
  return file.frames[key or 1] or find(file.frames, key) or error("no frame " .. tostring(key), 2)
end

--- The frame that an animation shows after `ms` milliseconds.
function hitbox.frameAt(file, name, ms)
  local animation = find(file.animations, name) or error("no animation " .. tostring(name), 2)
  local total = 0
  for _, duration in ipairs(animation.durations_ms) do total = total + duration end
  if animation.loop and total > 0 then ms = ms % total end
  for step, duration in ipairs(animation.durations_ms) do
    ms = ms - duration
    if ms < 0 or step == #animation.frames then return file.frames[animation.frames[step]] end
  end
end

--- Gives the body the frame's fixtures, in place of those from an earlier call. Not in a world's callback.
--- A fixture's user data is its zone: name, kind, properties.
function hitbox.attach(body, frame, density)
  -- The mass is found once, at the end: one small piece alone could round the inertia to nothing.
  local old, fixtures, anySolid = {}, {}, false
  for _, fixture in ipairs(body:getFixtures()) do
    if zones[fixture:getUserData()] then
      fixture:setDensity(0)
      table.insert(old, fixture)
    end
  end
  for _, fixture in ipairs(old) do fixture:destroy() end
  for _, zone in ipairs(frame.zones) do
    zones[zone] = true
    local function add(shape)
      local fixture = love.physics.newFixture(body, shape, 0)
      fixture:setSensor(zone.sensor)
      fixture:setUserData(zone)
      table.insert(fixtures, fixture)
      anySolid = anySolid or not zone.sensor
    end
    for _, corners in ipairs(zone.polygons) do add(love.physics.newPolygonShape(corners)) end
    for _, circle in ipairs(zone.circles) do add(love.physics.newCircleShape(unpack(circle))) end
  end
  for _, fixture in ipairs(fixtures) do
    if not (anySolid and fixture:isSensor()) then fixture:setDensity(density or 1) end
  end
  body:resetMassData()
  return fixtures
end

--- A named point in the world, as x, y, angle, or nil if the frame has none.
function hitbox.point(body, frame, name)
  local point = find(frame.points, name)
  if not point then return nil end
  local x, y = body:getWorldPoint(point.x, point.y)
  return x, y, body:getAngle() + point.angle
end

--- Where the frame's region of its image goes, with any trimming, rotation and flips undone.
function hitbox.transform(body, frame)
  local trim = frame.trim_offset or { 0, 0 }
  local transform = love.math.newTransform(body:getX(), body:getY(), body:getAngle())
  transform:translate(trim[1] - frame.origin[1], trim[2] - frame.origin[2])
  local width, height = frame.size[1], frame.size[2]
  if frame.region then
    width, height = frame.region[frame.rotated and 4 or 3], frame.region[frame.rotated and 3 or 4]
  end
  if frame.flipped_x then transform:translate(width, 0):scale(-1, 1) end
  if frame.flipped_y then transform:translate(0, height):scale(1, -1) end
  if frame.rotated then transform:translate(0, height):rotate(-math.pi / 2) end
  return transform
end

--- Draws the frame on the body. `image` is the frame's image or sheet.
function hitbox.draw(body, frame, image)
  if not frame.region then return love.graphics.draw(image, hitbox.transform(body, frame)) end
  if not quads[frame] then
    local x, y, width, height = unpack(frame.region)
    quads[frame] = love.graphics.newQuad(x, y, width, height, image:getDimensions())
  end
  love.graphics.draw(image, quads[frame], hitbox.transform(body, frame))
end

return hitbox
