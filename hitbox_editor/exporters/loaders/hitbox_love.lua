-- Builds love.physics fixtures from a file written by `hitbox-editor export --to love`.
-- The body's position is the sprite's origin. Units are pixels and radians.
local hitbox = {}

-- LÖVE 12 has no fixtures: a shape is attached to its body, and has a fixture's methods.
local hasFixtures = love.getVersion() < 12

local LEAST_UPNESS = 0.5 -- the cosine of the steepest slope on which a one-way zone blocks
local DEEPEST = 0.1 -- metres: a body that is further into a one-way zone passes on through

local function weak() return setmetatable({}, { __mode = "k" }) end
local quads, flips = weak(), weak() -- by frame
local pieces = weak() -- by zone
local keys = weak() -- by fixture: its piece's key
local states = weak() -- by body: its fixtures, and what the game has set on each zone's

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

--- The events of the steps that an animation enters from `from` milliseconds up to, but not at, `to`.
--- Each has a name, a step and properties.
function hitbox.events(file, name, from, to)
  local animation = find(file.animations, name) or error("no animation " .. tostring(name), 2)
  local starts, total, found = {}, 0, {}
  for step, duration in ipairs(animation.durations_ms) do starts[step], total = total, total + duration end
  local loops = animation.loop and total > 0
  for lap = loops and math.floor(from / total) or 0, loops and math.floor(to / total) or 0 do
    for _, event in ipairs(animation.events or {}) do
      local ms = lap * total + starts[event.step]
      if from <= ms and ms < to then table.insert(found, event) end
    end
  end
  return found
end

local function copy(original, changes)
  for key, value in pairs(original) do
    if changes[key] == nil then changes[key] = value end
  end
  return changes
end

local function map(list, change)
  local result = {}
  for index, item in ipairs(list) do result[index] = change(item, index) end
  return result
end

--- The frame mirrored about its origin, for `attach`, `point` and `draw`. It is made once, so ask on every tick.
function hitbox.flip(frame, flipX, flipY)
  if not (flipX or flipY) then return frame end
  local sx, sy = flipX and -1 or 1, flipY and -1 or 1
  local way = 2 * sx + sy
  flips[frame] = flips[frame] or {}
  if flips[frame][way] then return flips[frame][way] end
  local function polygon(corners) return map(corners, function(n, i) return n * (i % 2 == 1 and sx or sy) end) end
  local function circle(each) return { each[1] * sx, each[2] * sy, each[3] } end
  local scale = frame.scale or { 1, 1 }
  flips[frame][way] = copy(frame, {
    scale = { scale[1] * sx, scale[2] * sy },
    zones = map(frame.zones, function(zone)
      local top = zone.top and polygon(zone.top)
      return copy(zone, { polygons = map(zone.polygons, polygon), circles = map(zone.circles, circle), top = top })
    end),
    points = map(frame.points, function(point)
      local angle = math.atan2(sy * math.sin(point.angle), sx * math.cos(point.angle))
      return copy(point, { x = point.x * sx, y = point.y * sy, angle = angle })
    end),
  })
  return flips[frame][way]
end

-- A zone's polygons and circles. Pieces with equal keys, on any frames, can share a fixture.
local function piecesOf(zone)
  if pieces[zone] then return pieces[zone] end
  local list = {}
  local traits = { zone.name, zone.kind, tostring(zone.sensor), zone.friction or "", zone.restitution or "" }
  local prefix = table.concat(traits, "\n")
  for maker, shapes in pairs({ newPolygonShape = zone.polygons, newCircleShape = zone.circles }) do
    for index, numbers in ipairs(shapes) do
      local corners = {}
      -- Adding 0 makes 0 of the -0 that a flip leaves.
      for i = 1, #numbers, 2 do table.insert(corners, (numbers[i] + 0) .. "," .. ((numbers[i + 1] or 0) + 0)) end
      if maker == "newPolygonShape" then table.sort(corners) else index = index + #zone.polygons end
      list[index] = { maker = maker, numbers = numbers, key = prefix .. "\n" .. table.concat(corners, " ") }
    end
  end
  pieces[zone] = list
  return list
end

-- Records what the game has set on the fixtures, by zone and by kind, and for any zone if all have one filter.
local function recordSettings(state, fixtures)
  for index, fixture in ipairs(fixtures) do
    local zone, filter = fixture:getUserData(), { fixture:getFilterData() }
    if pieces[zone] then
      local friction, restitution = fixture:getFriction(), fixture:getRestitution()
      state.names[zone.name] = {
        filter = filter,
        friction = not zone.friction and friction,
        restitution = not zone.restitution and restitution,
      }
      state.kinds[zone.kind] = { filter = filter }
    end
    if index == 1 then state.any = { filter = filter } end
    if state.any and table.concat(state.any.filter, " ") ~= table.concat(filter, " ") then state.any = nil end
  end
end

local function newFixture(body, zone, piece, state)
  local make, fixture = love.physics[piece.maker]
  if hasFixtures then
    fixture = love.physics.newFixture(body, make(unpack(piece.numbers)), 0)
  else
    fixture = make(body, unpack(piece.numbers))
    fixture:setDensity(0)
  end
  local settings = state.names[zone.name] or state.kinds[zone.kind] or state.any or {}
  if settings.filter then fixture:setFilterData(unpack(settings.filter)) end
  fixture:setFriction(zone.friction or settings.friction or fixture:getFriction())
  fixture:setRestitution(zone.restitution or settings.restitution or fixture:getRestitution())
  fixture:setSensor(zone.sensor)
  keys[fixture] = piece.key
  return fixture
end

--- Gives the body the frame's fixtures, in place of those from an earlier call. Not in a world's callback.
--- A fixture's user data is its zone: name, kind, properties. `density` is for zones that state none.
--- An unchanged fixture stays, with its contacts. A new one takes the filter that its zone had.
function hitbox.attach(body, frame, density)
  local state = states[body] or { names = {}, kinds = {} }
  local old, spare, anySolid = {}, {}, false
  for _, fixture in ipairs(hasFixtures and body:getFixtures() or body:getShapes()) do
    if keys[fixture] or pieces[fixture:getUserData()] then
      table.insert(old, fixture)
      spare[keys[fixture] or fixture] = fixture
    end
  end
  recordSettings(state, old)
  -- The mass is found once, at the end: one small piece alone could round the inertia to nothing.
  -- LÖVE 12 finds it after every change, unless the body has been given one.
  if not hasFixtures then body:setMassData(0, 0, 1, 0) end
  for _, fixture in ipairs(old) do fixture:setDensity(0) end
  local fixtures, isKept = {}, {}
  for _, zone in ipairs(frame.zones) do
    for _, piece in ipairs(piecesOf(zone)) do
      local fixture = spare[piece.key] or newFixture(body, zone, piece, state)
      spare[piece.key], isKept[fixture] = nil, true
      fixture:setUserData(zone)
      table.insert(fixtures, fixture)
      anySolid = anySolid or not zone.sensor
    end
  end
  for _, fixture in ipairs(old) do
    if not isKept[fixture] then fixture:destroy() end
  end
  for _, fixture in ipairs(fixtures) do
    local zone = fixture:getUserData()
    fixture:setDensity(zone.density or (anySolid and zone.sensor and 0) or density or 1)
  end
  body:resetMassData()
  -- Holding the fixtures keeps their keys from being collected.
  states[body], state.fixtures = state, copy(fixtures, {})
  return fixtures
end

-- Whether `other` passes through `fixture`. The normal points from `fixture` to it.
local function passes(fixture, other, contact, nx, ny)
  local zone = fixture:getUserData()
  if not (pieces[zone] and zone.top) then return false end
  local upX, upY = fixture:getBody():getWorldVector(unpack(zone.top))
  if nx * upX + ny * upY < LEAST_UPNESS then return true end
  -- LÖVE gives no depth, but the points of contact lie halfway through the overlap.
  local x1, y1, x2, y2 = contact:getPositions()
  local half = DEEPEST / 2 * love.physics.getMeter()
  return other:testPoint((x1 + (x2 or x1)) / 2 - nx * half, (y1 + (y2 or y1)) / 2 - ny * half)
end

--- Makes one-way zones block only from above. It is the third of `world:setCallbacks`, or called by yours.
function hitbox.preSolve(a, b, contact)
  local nx, ny = contact:getNormal()
  if passes(a, b, contact, nx, ny) or passes(b, a, contact, -nx, -ny) then contact:setEnabled(false) end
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
  if frame.scale then transform:scale(unpack(frame.scale)) end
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
