-- hitbox.lua loads a file saved by hitbox-editor and tells a game exactly which zone was hit.
-- It needs LuaJIT or Lua 5.1 to 5.4, and nothing else. The manual is docs/lua.md. MIT licence.
--
-- A body is flipped, then scaled, then rotated, then moved. Angles are degrees, and a positive one rotates +x toward
-- +y. Touching is a hit. Frames, steps and zones count from 1.
--
-- Each section uses only those above it: basics, arguments, JSON, meshes, hitboxes, shapes, convex pairs, overlaps,
-- sweeps, contact, bodies, the broad phase, move and slide, the world, the animator.

local hitbox = {}

---@alias hitbox.Vector { x: number, y: number }
---@alias hitbox.Kinds string|string[]
---@alias hitbox.Zone { name: string, kind: string, index: integer, properties: table }
---@alias hitbox.Event { name: string, step: integer, properties: table }
---@alias hitbox.Hit { a: hitbox.Body, b: hitbox.Body, zone_a: hitbox.Zone, zone_b: hitbox.Zone }
---@alias hitbox.Found { body: hitbox.Body, zone: hitbox.Zone }
---@alias hitbox.Filter { kinds: hitbox.Kinds?, other_kinds: hitbox.Kinds? }
---@alias hitbox.BodyFilter { kinds: hitbox.Kinds?, other_kinds: hitbox.Kinds?, ignore: hitbox.Body|hitbox.Body[]? }
---@alias hitbox.AreaFilter { kinds: hitbox.Kinds?, mask: integer?, ignore: hitbox.Body|hitbox.Body[]? }

---@class hitbox.Surface
---@field body hitbox.Body the body that was hit
---@field point hitbox.Vector
---@field normal hitbox.Vector points out of `body`
---@field t number the fraction of the ray or the move, from 0 to 1

---@class hitbox.RayHit: hitbox.Surface
---@field zone hitbox.Zone

---@class hitbox.SweepHit: hitbox.Surface
---@field zone_a hitbox.Zone
---@field zone_b hitbox.Zone

-- Basics --------------------------------------------------------------------------------------------------------------

local abs, floor, max, min, sqrt, huge = math.abs, math.floor, math.max, math.min, math.sqrt, math.huge
local insert, remove = table.insert, table.remove
local atan2 = math.atan2 or math.atan -- luacheck: ignore 143 (Lua 5.3 merged the two)

-- Tolerances, in world units. They hold for positions up to about ten million.
local EPSILON = 1e-7 -- shapes this close touch
local SKIN = 2 * EPSILON -- just more than touching: the gap that `contact` leaves, and how near two hits tie
local FLUSH = 10 * EPSILON -- points this close along a normal lie on one flat face
local STOP_GAP = EPSILON / 2 -- where a sweep stops a body: touching, with room for error on either side
local SLOP = EPSILON / 4 -- how far a search may miss the gap that it aims for
local ROUNDING = EPSILON / 50 -- the spacing of floats at ten million

local PI, RADIANS = math.pi, math.pi / 180
local ALL_LAYERS = 4294967295
local NONE, DOT = {}, { { x = 0, y = 0 } } -- never written to

hitbox.EPSILON, hitbox.ALL_LAYERS = EPSILON, ALL_LAYERS

local function hypot(x, y) return sqrt(x * x + y * y) end
local function clamp(value, low, high) return min(max(value, low), high) end
local function vector(x, y) return { x = x + 0.0, y = y + 0.0 } end -- adding zero makes -0 into 0
local function rotate(x, y, cos, sin) return cos * x - sin * y, sin * x + cos * y end

-- Returns the cosine and sine of an angle, exact at multiples of 90.
local function cos_sin(degrees)
  degrees = degrees % 360
  local cos, sin = math.cos(degrees * RADIANS), math.sin(degrees * RADIANS)
  if degrees % 90 == 0 then return floor(cos + 0.5), floor(sin + 0.5) end
  return cos, sin
end

-- Returns the equivalent angle above -180 and up to 180.
local function wrap(degrees)
  if degrees > -180 and degrees <= 180 then return degrees + 0.0 end
  return 180 - (180 - degrees) % 360
end

-- Returns what `convert` gives for each item, leaving out nil and false.
local function map(list, convert)
  local result = {}
  for i = 1, #list do result[#result + 1] = convert(list[i], i) or nil end
  return result
end

local function filter(list, keep)
  local result = {}
  for i = 1, #list do
    if keep(list[i]) then result[#result + 1] = list[i] end
  end
  return result
end

local function append(list, items)
  for i = 1, #items do list[#list + 1] = items[i] end
end

-- Returns the first item with the least score, and that score.
local function least(list, score)
  local best, best_score = nil, huge
  for i = 1, #list do
    local value = score(list[i])
    if not best or value < best_score then best, best_score = list[i], value end
  end
  return best, best_score
end

-- Returns the items by rising score. Ties keep their order, so every interpreter gives the same result.
local function sorted(list, score)
  if #list < 2 then return list end
  local scores, order = map(list, score), map(list, function(_, i) return i end)
  table.sort(order, function(i, j) return scores[i] < scores[j] or (scores[i] == scores[j] and i < j) end)
  return map(order, function(i) return list[i] end)
end

-- Returns the table under a key, made on first use.
local function slot(owner, key)
  owner[key] = owner[key] or {}
  return owner[key]
end

local function class()
  local methods = {}
  methods.__index = methods
  return methods
end

-- Arguments -----------------------------------------------------------------------------------------------------------

-- Returns a value as text that is the same for equal lists and objects.
local function show(value, depth)
  if type(value) == "string" then return '"' .. value:gsub("%c", "?") .. '"' end
  if type(value) == "number" then return ("%.14g"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  if getmetatable(value) or depth == 3 then return "a table" end
  local items = {}
  for key, item in pairs(value) do
    insert(items, (type(key) == "string" and key .. " = " or "") .. show(item, (depth or 0) + 1))
  end
  if not value[1] then table.sort(items) end
  return "{" .. table.concat(items, ", ") .. "}"
end

-- Raises an error at the game's own line: the nearest one outside this file.
local function fail(message, ...)
  local here, level = debug.getinfo(1, "S").source, 1
  repeat
    level = level + 1
    local caller = debug.getinfo(level, "S")
  until not caller or (caller.source ~= here and caller.what ~= "tail")
  error("hitbox: " .. message:format(...), level)
end

-- Returns `value` if `ok`, and raises an error that names it otherwise.
local function expect(ok, value, name, wanted)
  if not ok then fail("%s: expected %s, found %s", name, wanted, show(value):sub(1, 80)) end
  return value
end

local function ranged(low, high, wanted)
  return function(value, name)
    return expect(type(value) == "number" and value >= low and value <= high, value, name, wanted) + 0.0
  end
end

local function typed(kind, wanted)
  return function(value, name) return expect(type(value) == kind, value, name, wanted) end
end

local function is_list(value) return type(value) == "table" and (value[1] ~= nil or next(value) == nil) end

-- Each check takes a value and its name, and returns the value to use or raises an error.
local check = {
  number = ranged(-1e100, 1e100, "a finite number"), -- its square stays finite
  amount = ranged(0, 1e100, "a finite number that is not negative"),
  coordinate = ranged(-1e9, 1e9, "a number within a billion of zero"),
  size = ranged(1e-9, 1e9, "a number above zero"),
  turn = ranged(-360000, 360000, "at most 360,000 degrees"),
  slope = ranged(0, 90 - 1e-9, "degrees from 0 to below 90"),
  text = typed("string", "text"),
  boolean = typed("boolean", "true or false"),
}

local function optional(read, value, name, default)
  if value == nil then return default end
  return read(value, name)
end

function check.object(value, name)
  return expect(type(value) == "table" and value[1] == nil, value, name, "a table of named fields")
end

function check.integer(value, name, low, high)
  if type(value) == "number" and value % 1 == 0 and value >= low and value <= high then return floor(value) end
  return expect(false, value, name, ("an integer from %.0f to %.0f"):format(low, high))
end

function check.bits(value, name) return check.integer(value, name, -ALL_LAYERS - 1, ALL_LAYERS) % (ALL_LAYERS + 1) end
function check.axis(value, name) return expect(value == "up" or value == "down", value, name, '"up" or "down"') end

-- Returns the two numbers of { x, y } or { x =, y = }.
function check.pair(value, name, read)
  expect(type(value) == "table", value, name, "a pair of numbers")
  return read(value.x or value[1], name), read(value.y or value[2], name)
end

-- Returns a check for a table of options, which refuses a misspelt one.
local function options_of(names)
  local known = {}
  for name in names:gmatch("[%w_]+") do known[name] = true end
  return function(options)
    if options == nil then return NONE end
    for name in pairs(check.object(options, "options")) do
      if not known[name] then fail("no option %s; there are %s", show(name), names) end
    end
    return options
  end
end

-- Returns the item of a list that has this name.
local function find_named(list, name, what)
  for _, item in ipairs(list) do
    if item.name == name then return item end
  end
  local names = show(map(list, function(item) return item.name end))
  fail("no %s %s; there are %s", what, show(name), names:sub(1, 200))
end

local known_kinds = { solid = true, hurt = true, hit = true, push = true, sensor = true, muzzle = true }
local kind_sets = {}

--- Is told once of each kind in a query that no hitbox has, which is usually a typo. Set it to `error` to be strict.
---@type fun(message: string)
hitbox.warn = print

-- Returns kinds as a set, the same table for the same kinds. Nil stands for every kind.
local function kind_set(kinds)
  if kinds == nil then return nil end
  if kind_sets[kinds] then return kind_sets[kinds] end
  local names = type(kinds) == "string" and { kinds } or expect(is_list(kinds), kinds, "kinds", "a kind or a list")
  names = map(names, function(kind) return check.text(kind, "kinds") end)
  table.sort(names)
  local key = #names == 0 and "\0" or table.concat(names, "\0")
  if not kind_sets[key] then
    local set = {}
    for _, kind in ipairs(names) do
      if not known_kinds[kind] then hitbox.warn("hitbox: no hitbox has the kind " .. show(kind)) end
      set[kind] = true
    end
    kind_sets[key] = set
  end
  return kind_sets[key]
end

local function has_kind(item, kinds) return not kinds or kinds[item.kind] end

-- JSON ----------------------------------------------------------------------------------------------------------------

local decode_json
do
  local ESCAPES = { ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

  local function to_utf8(code)
    if code < 0x80 then return string.char(code) end
    local tail, room = "", 0x40
    while code >= room do
      tail, code, room = string.char(0x80 + code % 0x40) .. tail, floor(code / 0x40), floor(room / 2)
    end
    return string.char(0x100 - 2 * room + code) .. tail
  end

  -- Returns the value of a JSON text. A null is left out of an object, and is false in a list.
  function decode_json(text)
    local at = text:sub(1, 3) == "\239\187\191" and 4 or 1

    local function refuse(cause)
      local _, breaks = text:sub(1, at - 1):gsub("\n", "")
      if text:find("^<<<<<<<", at) then cause = "a merge-conflict marker; resolve the conflict first" end
      fail("line %d: %s", breaks + 1, at > #text and "the JSON is cut off" or cause or "not valid JSON")
    end

    -- Consumes a pattern, and returns its capture.
    local function take(pattern)
      local _, last, capture = text:find(pattern, at)
      at = last and last + 1 or at
      return capture
    end

    local function token(pattern) return take("^(%s*)") and take(pattern) end

    local function escape()
      local digits = take("^\\u(%x%x%x%x)")
      if not digits then return ESCAPES[take("^\\(.?)") or ""] or refuse() end
      local code = tonumber(digits, 16)
      if code < 0xD800 or code > 0xDFFF then return to_utf8(code) end
      local low = code < 0xDC00 and take("^\\u([dD][c-fC-F]%x%x)") or refuse("an escape is half of a character")
      return to_utf8(0x10000 + (code - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00)
    end

    local function rest_of_string()
      local parts = { take('^([^"\\\n]*)') }
      while not take('^(")') do
        insert(parts, escape())
        insert(parts, (take('^([^"\\\n]*)')))
      end
      return table.concat(parts)
    end

    local function value(depth)
      local opener = token('^([%[{"])')
      if opener == '"' then return rest_of_string() end
      if not opener then
        local word = take("^([%w.+-]+)") or refuse()
        if word == "null" then return nil end
        if word == "true" or word == "false" then return word == "true" end
        return word:find("^-?%d[%d.eE+-]*$") and tonumber(word) or refuse()
      end
      if depth > 100 then refuse("lists and objects are nested more than 100 deep") end
      local result, closer = {}, opener == "[" and "^(%])" or "^(})"
      if token(closer) then return result end
      repeat
        if opener == "[" then
          result[#result + 1] = value(depth + 1) or false
        else
          local key = token('^(")') and rest_of_string()
          if not (key and token("^(:)")) then refuse() end
          result[key] = value(depth + 1)
        end
      until not token("^(,)")
      return take(closer) and result or refuse()
    end

    if text:find("\0", 1, true) then fail("not UTF-8 text; save the file as UTF-8") end
    if not text:find("%S") then fail("the file is empty") end
    local result = value(1)
    take("^%s*")
    if at <= #text then refuse() end
    return result
  end
end

-- Meshes --------------------------------------------------------------------------------------------------------------
-- A ring is a list of points, wound from +x toward +y; a hole winds the other way. Equal points of a mesh are one
-- table, so they can be compared and used as keys.

local mesh = {}
do
  local STRAIGHT = 1e-12 -- radians: a smaller bend is rounding noise on a straight line
  local MAX_CORNERS = 8 -- of a convex piece, which is tested edge by edge
  local CIRCLE_CORNERS = 64 -- such a polygon lies at most 0.13% of the radius inside its circle

  local function cross(a, b, c) return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x) end
  local function around(ring, i) return ring[(i - 1) % #ring + 1] end

  -- Returns 1 for a convex corner at b, 0 for a straight line, and -1 for a reflex corner or a reversal.
  local function bend(a, b, c)
    local sine = cross(b, c, a)
    if abs(sine) <= STRAIGHT * ((b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y)) then return 0 end
    return sine > 0 and 1 or -1
  end

  local function corners(ring)
    return map(ring, function(point, i) return bend(around(ring, i - 1), point, around(ring, i + 1)) ~= 0 and point end)
  end

  function mesh.area(ring)
    local sum = 0
    for i = 3, #ring do sum = sum + cross(ring[1], ring[i - 1], ring[i]) end
    return sum / 2
  end

  function mesh.reversed(ring) return map(ring, function(_, i) return ring[#ring + 1 - i] end) end

  -- Returns the one table that a pool has for a position.
  function mesh.point(pool, x, y)
    local column = slot(pool, x + 0.0)
    column[y + 0.0] = column[y + 0.0] or vector(x, y)
    return column[y + 0.0]
  end

  function mesh.ellipse(x, y, rx, ry)
    local ring = {}
    for i = 1, CIRCLE_CORNERS do
      local angle = (i - 1) * 2 * PI / CIRCLE_CORNERS
      ring[i] = vector(x + rx * math.cos(angle), y + ry * math.sin(angle))
    end
    return ring
  end

  -- Adds a triangle of either winding to a list, unless it has no area.
  function mesh.add_triangle(triangles, a, b, c)
    local twice_area = cross(a, b, c)
    if abs(twice_area) > STRAIGHT * abs((b.x - a.x) * (c.y - a.y)) then
      insert(triangles, twice_area > 0 and { a, b, c } or { a, c, b })
    end
  end

  local function check_simple(ring)
    for i = 1, #ring do
      for j = i + 2, i == 1 and #ring - 1 or #ring do
        local a, b, c, d = around(ring, i - 1), ring[i], ring[j - 1], ring[j]
        if cross(a, b, c) * cross(a, b, d) <= 0 and cross(c, d, a) * cross(c, d, b) <= 0
          and max(a.x, b.x) >= min(c.x, d.x) and max(c.x, d.x) >= min(a.x, b.x)
          and max(a.y, b.y) >= min(c.y, d.y) and max(c.y, d.y) >= min(a.y, b.y) then
          fail("the polygon's outline crosses or touches itself between %s and %s", show(a), show(b))
        end
      end
    end
  end

  local function is_ear(ring, a, b, c)
    for _, p in ipairs(ring) do
      local inside = cross(a, b, p) >= 0 and cross(b, c, p) >= 0 and cross(c, a, p) >= 0
      if inside and p ~= a and p ~= b and p ~= c then return false end
    end
    return true
  end

  -- Returns the triangles of an outline of either winding, by ear clipping.
  function mesh.triangulate(points)
    local ring = corners(map(points, function(point, i) return point ~= around(points, i - 1) and point end))
    if #ring < 3 then fail("a polygon needs at least three points that are not on one line") end
    check_simple(ring)
    if mesh.area(ring) < 0 then ring = mesh.reversed(ring) end
    local triangles, at, misses = {}, 0, 0
    while #ring > 3 do
      at, misses = at % #ring + 1, misses + 1
      local a, b, c = around(ring, at - 2), around(ring, at - 1), ring[at]
      if bend(a, b, c) == 0 or (bend(a, b, c) > 0 and is_ear(ring, a, b, c)) then
        mesh.add_triangle(triangles, a, b, c)
        remove(ring, (at - 2) % #ring + 1)
        misses = 0
      end
      if misses > #ring then fail("the polygon's outline touches itself") end
    end
    mesh.add_triangle(triangles, ring[1], ring[2], ring[3])
    return triangles
  end

  -- Returns a ring's points from `first` round to `last`, if those are the ends of one of its edges.
  local function opened(ring, first, last)
    for i = 1, #ring do
      if ring[i] == first and around(ring, i - 1) == last then
        return map(ring, function(_, j) return around(ring, i + j - 1) end)
      end
    end
  end

  -- Returns the union of two convex rings that share the edge a-b, if that is a convex piece too.
  local function join(one, other, a, b)
    one, other = opened(one, b, a), opened(other, a, b)
    if not (one and other) then return nil end -- triangles that overlap
    if bend(one[#one - 1], other[1], other[2]) < 0 or bend(other[#other - 1], one[1], one[2]) < 0 then return nil end
    for i = 2, #other - 1 do insert(one, other[i]) end
    return #corners(one) <= MAX_CORNERS and one
  end

  -- Returns convex rings, largest first, by merging triangles across their shared edges, longest first.
  function mesh.convex_pieces(triangles)
    local groups, owners, edges = {}, {}, {}
    for i, triangle in ipairs(triangles) do
      groups[i] = { ring = triangle }
      for j, a in ipairs(triangle) do
        local b = around(triangle, j + 1)
        slot(owners, a)[b] = groups[i]
        if a.x < b.x or (a.x == b.x and a.y < b.y) then insert(edges, { a = a, b = b }) end
      end
    end
    local function owner(a, b)
      local group = owners[a][b]
      while group and group.merged do group = group.merged end
      return group
    end
    for _, edge in ipairs(sorted(edges, function(edge) return -hypot(edge.a.x - edge.b.x, edge.a.y - edge.b.y) end)) do
      local one, other = owner(edge.a, edge.b), owner(edge.b, edge.a)
      local ring = other and one ~= other and join(one.ring, other.ring, edge.a, edge.b)
      if ring then one.ring, other.merged = ring, one end
    end
    local rings = map(groups, function(group)
      return not group.merged and (#group.ring == 3 and group.ring or corners(group.ring))
    end)
    return sorted(rings, function(ring) return -mesh.area(ring) end)
  end

  -- Returns the edges of paths that no edge in the opposite direction cancels.
  local function unpaired_edges(paths)
    local edges, open = {}, {}
    for _, path in ipairs(paths) do
      for i = 2, #path do
        local a, b = path[i - 1], path[i]
        local opposite = slot(open, b)[a]
        if opposite then
          opposite.paired, open[b][a] = true, nil
        else
          insert(edges, { a, b })
          slot(open, a)[b] = edges[#edges]
        end
      end
    end
    return filter(edges, function(edge) return not edge.paired end)
  end

  -- Returns the boundary of triangles as rings.
  function mesh.outlines(triangles)
    local edges = unpaired_edges(map(triangles, function(t) return { t[1], t[2], t[3], t[1] } end))
    local split = map(edges, function(edge) -- at T-junctions, so that opposite edges pair up
      local a, b, path, seen = edge[1], edge[2], { edge[1], edge[2] }, {}
      for _, other in ipairs(edges) do
        local p = other[1]
        if p ~= a and p ~= b and not seen[p] and bend(a, p, b) == 0 then path[#path + 1], seen[p] = p, true end
      end
      return sorted(path, function(p) return hypot(p.x - a.x, p.y - a.y) end)
    end)
    local rings, onward = {}, {}
    edges = unpaired_edges(split)
    for _, edge in ipairs(edges) do insert(slot(onward, edge[1]), edge[2]) end
    for _, edge in ipairs(edges) do
      local path, index, point = {}, {}, edge[1]
      while point do
        if index[point] then -- the path has come back to a point: cut that loop off as a ring
          local ring = {}
          for i = index[point], #path do ring[#ring + 1], index[path[i]], path[i] = path[i], nil, nil end
          insert(rings, corners(ring))
        end
        insert(path, point)
        index[point] = #path
        local a, b = path[#path - 1] or point, point -- where islands meet, the sharpest turn stays on the same one
        onward[b] = sorted(slot(onward, b), function(c)
          return atan2(cross(a, b, c), (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y))
        end)
        point = remove(onward[b])
      end
    end
    return filter(rings, function(ring) return #ring > 2 end)
  end
end

-- Hitboxes ------------------------------------------------------------------------------------------------------------

---@class hitbox.Frame The fields are those of the file. Sizes and offsets are image pixels, y down.
---@field name string
---@field index integer
---@field zones hitbox.Zone[]
---@field points { name: string, kind: string, x: number, y: number, angle: number, properties: table }[]
---@field properties table
---@field size integer[]
---@field origin number[]
---@field trim_offset number[]
---@field region integer[]?
---@field image string?
---@field image_frame integer
---@field rotated boolean
---@field flipped_x boolean
---@field flipped_y boolean
---@field transparent string? the colour key, as #rrggbb

---@class hitbox.Hitbox The frames and animations of one sprite, shared by all its bodies.
---@field frames hitbox.Frame[]
---@field animations table<string, { frames: integer[], durations_ms: number[], duration_ms: number, loop: boolean }>
---@field y_axis "up"|"down"|nil nil for a plain shape, which works with either
---@field scale number[] world units per pixel, in x and y
---@field properties table
local Hitbox = class()

local function new_hitbox(frames, animations, y_axis, scale, properties)
  local self = { frames = frames, animations = {}, y_axis = y_axis, scale = scale, properties = properties }
  self._animations = animations -- in order
  for _, animation in ipairs(animations) do self.animations[animation.name] = animation end
  for _, frame in ipairs(frames) do
    frame._shapes = {}
    for _, zone in ipairs(frame.zones) do known_kinds[zone.kind] = true end
    for _, point in ipairs(frame.points) do known_kinds[point.kind] = true end
  end
  return setmetatable(self, Hitbox)
end

function check.hitbox(value, name) return expect(getmetatable(value) == Hitbox, value, name, "a hitbox") end

local function animation_of(self, name) return find_named(self._animations, name, "animation") end

--- Returns the index of the frame of this name.
---@type fun(self: hitbox.Hitbox, name: string): integer
function Hitbox:frame_index(name) return find_named(self.frames, name, "frame").index end

--- Returns the index of the frame that shows `ms` into an animation. One that does not loop holds its last frame.
---@param name string
---@param ms number
---@return integer
function Hitbox:frame_at(name, ms)
  local animation, ends = animation_of(self, name), 0
  ms = check.number(ms, "ms")
  ms = animation.loop and animation.duration_ms > 0 and ms % animation.duration_ms or max(ms, 0)
  for step, duration in ipairs(animation.durations_ms) do
    ends = ends + duration
    if ms < ends then return animation.frames[step] end
  end
  return animation.frames[#animation.frames]
end

do -- Reading a file. An error names the field by its path in the JSON, where lists count from 0.
  local function each(list, path, read)
    if list == nil then return {} end
    expect(is_list(list), list, path, "a list")
    return map(list, function(item, i) return read(item, ("%s[%d]"):format(path, i - 1), i) end)
  end

  local function numbers(count, read)
    local wanted = ("a list of %d numbers"):format(count)
    return function(list, path)
      expect(is_list(list) and #list == count, list, path, wanted)
      return map(list, function(item) return read(item, path) end)
    end
  end

  local function integer_from(low) return function(value, path) return check.integer(value, path, low, 1e9) end end
  local function some(list, path) return expect(is_list(list) and #list > 0, list, path, "a list that is not empty") end
  local read_pair, read_circle = numbers(2, check.coordinate), numbers(3, check.coordinate)
  local read_size, read_region = numbers(2, integer_from(1)), numbers(4, integer_from(0))

  local function read_index(value, path, count, things)
    local index = check.integer(value, path, 0, 1e9)
    if index >= count then fail("%s: index %d is out of range for %d %s", path, index, count, things) end
    return index + 1
  end

  local function read_properties(value, path)
    local copy = {}
    for key, item in pairs(optional(check.object, value, path, NONE)) do copy[key] = item end
    return copy
  end

  -- Reads a list of objects that each have a unique name, and properties.
  local function each_named(list, path, read)
    local seen = {}
    return each(list, path, function(data, here, index)
      local name = check.object(data, here).name
      expect(type(name) == "string" and name ~= "", name, here .. ".name", "a name")
      if seen[name] then fail("%s.name: %s is already the name of %s", here, show(name), seen[name]) end
      seen[name] = here
      local item = read(data, here)
      item.name, item.index, item.properties = name, index, read_properties(data.properties, here .. ".properties")
      return item
    end)
  end

  -- In these, `units` has the factors x and y from the file's units to the game's, and whether they are `uniform`.
  local function read_zone(data, path, vertices, units)
    local triangles, circles = {}, {}
    local function read_corner(index, here) return vertices[read_index(index, here, #vertices, "vertices")] end
    each(data.convex, path .. ".convex", function(ring, here) -- checked but unused: the triangles define the shape
      each(expect(is_list(ring) and #ring >= 3 and #ring <= 8, ring, here, "3 to 8 vertex indices"), here, read_corner)
    end)
    for _, t in ipairs(each(data.triangles, path .. ".triangles", numbers(3, read_corner))) do
      mesh.add_triangle(triangles, t[1], t[2], t[3])
    end
    each(data.circles, path .. ".circles", function(circle, here)
      circle = read_circle(circle, here)
      local x, y = circle[1] * units.x, circle[2] * units.y
      local radius = expect(circle[3] > 0, circle[3], here, "a radius above zero")
      if units.uniform then return insert(circles, { x = x, y = y, radius = radius * units.x }) end
      local ring = mesh.ellipse(x, y, radius * units.x, radius * abs(units.y))
      for i = 3, #ring do mesh.add_triangle(triangles, ring[1], ring[i - 1], ring[i]) end
    end)
    local kind = optional(check.text, data.kind, path .. ".kind", "solid")
    return { kind = kind, triangles = triangles, circles = circles }
  end

  local function read_point(data, path, units)
    local position = read_pair(data.position, path .. ".position")
    local point = vector(position[1] * units.x, position[2] * units.y)
    local angle = optional(check.coordinate, data.angle, path .. ".angle", 0)
    if units.uniform then
      point.angle = wrap(units.y < 0 and -angle or angle)
    else
      local cos, sin = cos_sin(angle)
      point.angle = wrap(atan2(sin * units.y, cos * units.x) / RADIANS)
    end
    point.kind = optional(check.text, data.kind, path .. ".kind", "muzzle")
    return point
  end

  local function read_frame(data, path, units)
    local function field(key, read, default) return optional(read, data[key], path .. "." .. key, default) end
    local size, image, pool = read_size(data.size, path .. ".size"), field("image", check.text, ""), {}
    local vertices = each(data.vertices, path .. ".vertices", function(pair, here)
      pair = read_pair(pair, here)
      return mesh.point(pool, pair[1] * units.x, pair[2] * units.y)
    end)
    local function zone(item, here) return read_zone(item, here, vertices, units) end
    local function point(item, here) return read_point(item, here, units) end
    local key = type(data.editor) == "table" and data.editor.transparent
    return {
      zones = each_named(data.zones, path .. ".zones", zone),
      points = each_named(data.points, path .. ".points", point),
      size = size,
      origin = field("origin", read_pair, { size[1] / 2, size[2] / 2 }),
      trim_offset = field("trim_offset", read_pair, { 0, 0 }),
      region = field("region", read_region),
      image = image ~= "" and image:gsub("\\", "/") or nil,
      image_frame = field("image_frame", integer_from(0), 0) + 1,
      rotated = field("rotated", check.boolean, false),
      flipped_x = field("flipped_x", check.boolean, false),
      flipped_y = field("flipped_y", check.boolean, false),
      transparent = type(key) == "string" and key:lower():match("^#%x%x%x%x%x%x$") or nil,
    }
  end

  -- Anything but a well-formed event is no error: a file may use the name `events` for a field of its own.
  local function read_event(data, steps)
    local is_event = type(data) == "table" and type(data.name) == "string" and data.name ~= ""
      and type(data.step) == "number" and steps[data.step + 1]
      and (data.properties == nil or (type(data.properties) == "table" and data.properties[1] == nil))
    return is_event and { name = data.name, step = floor(data.step) + 1, properties = read_properties(data.properties) }
  end

  local function read_animation(data, path, frame_count)
    local frames = each(some(data.frames, path .. ".frames"), path .. ".frames", function(index, here)
      return read_index(index, here, frame_count, "frames")
    end)
    local durations, total = each(data.durations_ms, path .. ".durations_ms", check.amount), 0
    expect(#durations == #frames, data.durations_ms, path .. ".durations_ms", "one duration for each frame")
    for _, duration in ipairs(durations) do total = total + duration end
    return {
      frames = frames,
      durations_ms = durations,
      duration_ms = total,
      loop = optional(check.boolean, data.loop, path .. ".loop", true),
      events = map(is_list(data.events) and data.events or NONE, function(event) return read_event(event, frames) end),
    }
  end

  local function read_scale(scale, name)
    return { check.pair(type(scale) == "table" and scale or { scale, scale }, name, check.size) }
  end

  local load_options, shape_options = options_of("y_axis, scale"), options_of("kind, properties")

  --- Returns the hitbox in a file's text, or in its decoded JSON. An option that is left out stays as in the file.
  ---@param source string|table
  ---@param options? { y_axis: "up"|"down"?, scale: number|number[]? } `scale` is world units per pixel
  ---@return hitbox.Hitbox
  function hitbox.load(source, options)
    if source == nil and type(options) == "string" then fail("%s", options) end -- why a file could not be read
    local data = expect(type(source) == "string" or type(source) == "table", source, "load", "a file's text")
    if type(source) == "string" then
      expect(source:sub(-5) ~= ".json", source, "load", "a file's text, not its path")
      data = decode_json(source)
      if options == #source then options = nil end -- love.filesystem.read returns the size too
    end
    options = load_options(options)
    if type(data) ~= "table" or data.format ~= "hitbox" then fail('not a hitbox file: it lacks "format": "hitbox"') end
    if check.integer(data.version, "version", 1, 1e9) > 1 then
      fail("version: %d is newer than this program reads (1); update it", data.version)
    end
    local stored_axis = optional(check.axis, data.y_axis, "y_axis", "up")
    local stored_scale = optional(numbers(2, check.size), data.scale, "scale", { 1, 1 })
    local y_axis = optional(check.axis, options.y_axis, "y_axis", stored_axis)
    local scale = optional(read_scale, options.scale, "scale", stored_scale)
    local x, y = scale[1] / stored_scale[1], scale[2] / stored_scale[2]
    local units = { x = x, y = y_axis == stored_axis and y or -y, uniform = abs(x - y) <= 1e-12 * x }
    local frames = each_named(some(data.frames, "frames"), "frames", function(frame, here)
      return read_frame(frame, here, units)
    end)
    local animations = each_named(data.animations, "animations", function(animation, here)
      return read_animation(animation, here, #frames)
    end)
    return new_hitbox(frames, animations, y_axis, scale, read_properties(data.properties, "properties"))
  end

  -- Returns a hitbox of one frame with one zone, both named "hull".
  local function plain_shape(zone, options)
    options = shape_options(options)
    local frame = read_frame({ size = { 1, 1 } }, "", NONE)
    frame.name, frame.index, frame.properties, frame.zones = "hull", 1, {}, { zone }
    zone.name, zone.index, zone.kind = "hull", 1, optional(check.text, options.kind, "kind", "solid")
    zone.properties = read_properties(options.properties, "properties")
    zone.triangles, zone.circles = zone.triangles or {}, zone.circles or {}
    return new_hitbox({ frame }, {}, nil, { 1, 1 }, {})
  end

  ---@alias hitbox.ShapeOptions { kind: string?, properties: table? }

  --- Returns a centred circle.
  ---@type fun(radius: number, options: hitbox.ShapeOptions?): hitbox.Hitbox
  function hitbox.circle(radius, options)
    return plain_shape({ circles = { { x = 0, y = 0, radius = check.size(radius, "radius") } } }, options)
  end

  --- Returns a centred box.
  ---@type fun(width: number, height: number, options: hitbox.ShapeOptions?): hitbox.Hitbox
  function hitbox.box(width, height, options)
    local x, y = check.size(width, "width") / 2, check.size(height, "height") / 2
    local a, b, c, d = vector(-x, -y), vector(x, -y), vector(x, y), vector(-x, y)
    return plain_shape({ triangles = { { a, b, c }, { a, c, d } }, _rings = { { a, b, c, d } } }, options)
  end

  --- Returns a line with no thickness. With both ends the same it is a point.
  ---@type fun(x0: number, y0: number, x1: number, y1: number, options: hitbox.ShapeOptions?): hitbox.Hitbox
  function hitbox.segment(x0, y0, x1, y1, options)
    local a = vector(check.coordinate(x0, "x0"), check.coordinate(y0, "y0"))
    local b = vector(check.coordinate(x1, "x1"), check.coordinate(y1, "y1"))
    if x0 == x1 and y0 == y1 then return plain_shape({ circles = { { x = a.x, y = a.y, radius = 0 } } }, options) end
    return plain_shape({ _rings = { { a, b } }, _outlines = { { a, b } } }, options)
  end

  --- Returns an outline { x1, y1, x2, y2, ... }, convex or not, of either winding.
  ---@type fun(points: number[], options: hitbox.ShapeOptions?): hitbox.Hitbox
  function hitbox.polygon(points, options)
    expect(is_list(points) and #points % 2 == 0, points, "points", "a list { x1, y1, x2, y2, ... }")
    local pool, ring = {}, {}
    for i = 2, #points, 2 do
      insert(ring, mesh.point(pool, check.coordinate(points[i - 1], "points"), check.coordinate(points[i], "points")))
    end
    return plain_shape({ triangles = mesh.triangulate(ring) }, options)
  end
end

-- Shapes --------------------------------------------------------------------------------------------------------------
-- A shape is a frame's geometry for one flip, shared by all bodies. It is a BVH whose children are its parts, one for
-- each zone, and whose leaves are convex pieces. A piece is a polygon, a segment (two points) or a circle (one point
-- and a radius). Its planes { x, y, d } each have a unit normal that points out, at distance d from the origin.

local function plane(x, y, d) return { x = x, y = y, d = d } end

-- Returns the AABB x0, y0, x1, y1 of pieces.
local function aabb_of(pieces)
  if not pieces[1] then return 0, 0, 0, 0 end
  local x0, y0, x1, y1 = huge, huge, -huge, -huge
  for _, piece in ipairs(pieces) do
    for _, point in ipairs(piece.points) do
      x0, x1 = min(x0, point.x - piece.radius), max(x1, point.x + piece.radius)
      y0, y1 = min(y0, point.y - piece.radius), max(y1, point.y + piece.radius)
    end
  end
  return x0, y0, x1, y1
end

-- Gives a node the bounds of its pieces: an AABB with centre cx, cy and half extents hx, hy, and the radii of bounding
-- circles about that centre (`reach`) and about the origin (`arm`).
local function bounded(node, pieces)
  local x0, y0, x1, y1 = aabb_of(pieces)
  node.cx, node.cy, node.hx, node.hy = (x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2, (y1 - y0) / 2
  node.pieces, node.reach, node.arm = pieces, 0, 0
  for _, piece in ipairs(pieces) do
    for _, point in ipairs(piece.points) do
      node.reach = max(node.reach, hypot(point.x - node.cx, point.y - node.cy) + piece.radius)
      node.arm = max(node.arm, hypot(point.x, point.y) + piece.radius)
    end
  end
  return node
end

local function new_piece(points, radius, zone, index)
  local planes = {}
  for i = 1, #points > 1 and #points or 0 do
    local a, b = points[i], points[i % #points + 1]
    local length = hypot(b.x - a.x, b.y - a.y)
    local nx, ny = (b.y - a.y) / length, (a.x - b.x) / length
    insert(planes, plane(nx, ny, nx * a.x + ny * a.y))
    if #points == 2 then insert(planes, plane(-ny, nx, nx * b.y - ny * b.x)) end -- across a segment's end
  end
  local piece = { points = points, radius = radius, planes = planes, zone = zone, index = index }
  piece.is_thin = #points < 3 and radius == 0
  return bounded(piece, { piece })
end

-- Returns the BVH of some pieces of one zone, by halving them along the longer axis.
local function new_tree(pieces)
  if #pieces == 1 then return pieces[1] end
  local node, left, right = bounded({ zone = pieces[1].zone }, pieces), {}, {}
  local axis = node.hx > node.hy and "cx" or "cy"
  for i, piece in ipairs(sorted(pieces, function(each) return each[axis] end)) do
    insert(i <= #pieces / 2 and left or right, piece)
  end
  node.children = { new_tree(left), new_tree(right) }
  return node
end

local function new_shape(parts)
  local pieces = {}
  for _, part in ipairs(parts) do append(pieces, part.pieces) end
  return bounded({ children = parts, subsets = {} }, pieces)
end

local function mirrored(point, flip_x, flip_y)
  return vector(flip_x and -point.x or point.x, flip_y and -point.y or point.y)
end

-- Returns a flipped ring that keeps its winding.
local function flipped(ring, flip_x, flip_y)
  ring = flip_x == flip_y and ring or mesh.reversed(ring)
  return map(ring, function(point) return mirrored(point, flip_x, flip_y) end)
end

local function shape_of(frame, flip_x, flip_y)
  local key = (flip_x and 2 or 1) + (flip_y and 2 or 0)
  if frame._shapes[key] then return frame._shapes[key] end
  local count = 0
  frame._shapes[key] = new_shape(map(frame.zones, function(zone)
    local pieces = {}
    local function add(ring, radius)
      count = count + 1
      insert(pieces, new_piece(flipped(ring, flip_x, flip_y), radius, zone, count))
    end
    zone._rings = zone._rings or mesh.convex_pieces(zone.triangles)
    for _, ring in ipairs(zone._rings) do add(ring, 0) end
    for _, circle in ipairs(zone.circles) do add({ circle }, circle.radius) end
    return pieces[1] and new_tree(pieces)
  end))
  return frame._shapes[key]
end

-- Returns the shape made of the zones of a set of kinds.
local function only(shape, kinds)
  if not kinds then return shape end
  if not shape.subsets[kinds] then
    shape.subsets[kinds] = new_shape(filter(shape.children, function(part) return kinds[part.zone.kind] end))
  end
  return shape.subsets[kinds]
end

-- A pose is any table with x, y, scale, and the cos and sin of its angle.
local function to_world(pose, x, y)
  x, y = rotate(x * pose.scale, y * pose.scale, pose.cos, pose.sin)
  return pose.x + x, pose.y + y
end

-- Returns a piece scaled and rotated by a pose, but not moved. So as to make no garbage, it is a copy that the next
-- call overwrites: a piece has one for each `side` of a pair, "p" and "q".
local function oriented(pose, piece, side)
  local cos, sin, scale = pose.cos, pose.sin, pose.scale
  if cos == 1 and sin == 0 and scale == 1 then return piece end
  local copy = piece[side]
  if not copy then
    copy = new_piece(flipped(piece.points, false, false), piece.radius)
    piece[side] = copy
  end
  if copy.cos == cos and copy.sin == sin and copy.scale == scale then return copy end
  copy.cos, copy.sin, copy.scale, copy.radius = cos, sin, scale, piece.radius * scale
  for i = 1, #piece.points do
    local from, to = piece.points[i], copy.points[i]
    to.x, to.y = rotate(from.x, from.y, cos * scale, sin * scale)
  end
  for i = 1, #piece.planes do
    local from, to = piece.planes[i], copy.planes[i]
    to.d, to.x, to.y = from.d * scale, rotate(from.x, from.y, cos, sin)
  end
  return copy
end

-- Returns the centre and half extents of a box that holds a posed shape.
local function loose_box(pose, shape)
  local cos, sin, reach = abs(pose.cos), abs(pose.sin), shape.reach
  local hx, hy = min(cos * shape.hx + sin * shape.hy, reach), min(sin * shape.hx + cos * shape.hy, reach)
  local x, y = to_world(pose, shape.cx, shape.cy)
  return x, y, hx * pose.scale + EPSILON, hy * pose.scale + EPSILON
end

-- Returns a pose and a shape for a query of an area about (x, y): a ring, or one point with a radius.
local function probe(x, y, points, radius)
  local pose = { x = x, y = y, scale = 1, angle = 0, cos = 1, sin = 0 }
  return pose, new_shape({ new_piece(points, radius, { index = 1 }, 1) })
end

-- Convex pairs --------------------------------------------------------------------------------------------------------
-- Here p and q are oriented pieces, and p is offset by (x, y). Normals point out of q.

local convex = {}

-- Returns the greatest extent of a piece in a direction: its support function.
local function support(piece, nx, ny)
  local most, points = -huge, piece.points
  for i = 1, #points do most = max(most, nx * points[i].x + ny * points[i].y) end
  return most + piece.radius
end

-- Returns the gap between two pieces along an axis; negative if their projections overlap.
function convex.gap_along(nx, ny, p, q, x, y) return nx * x + ny * y - support(p, -nx, -ny) - support(q, nx, ny) end

-- Returns the normal and distance of a face of the Minkowski difference q - p, which has one for each edge of either.
local function face(p, q, i)
  local edge = q.planes[i]
  if edge then return edge.x, edge.y, edge.d + support(p, -edge.x, -edge.y) end
  edge = p.planes[i - #q.planes]
  return -edge.x, -edge.y, edge.d + support(q, -edge.x, -edge.y)
end

function convex.faces(p, q)
  local faces = {}
  for i = 1, #q.planes + #p.planes do faces[i] = plane(face(p, q, i)) end
  return faces
end

-- Returns the distance between two pieces, or minus their penetration depth, and its normal: the separating-axis test.
-- It stops early at any gap above `enough`.
function convex.separation(p, q, x, y, enough)
  local gap, nx, ny = -huge, 1, 0
  for i = 1, #q.planes + #p.planes do
    local fx, fy, d = face(p, q, i)
    if fx * x + fy * y - d > gap then gap, nx, ny = fx * x + fy * y - d, fx, fy end
    if enough and gap > enough then return gap, nx, ny end
  end
  if gap > -huge and gap + p.radius + q.radius <= 0 then return gap, nx, ny end
  local nearest, ux, uy = huge, 1, 0 -- two corners may be nearer each other than any edge is
  for _, a in ipairs(p.points) do
    for _, b in ipairs(q.points) do
      local dx, dy = a.x + x - b.x, a.y + y - b.y
      local distance = hypot(dx, dy)
      if distance < nearest and distance > 0 then nearest, ux, uy = distance, dx / distance, dy / distance end
    end
  end
  local between = convex.gap_along(ux, uy, p, q, x, y)
  if between > gap + ROUNDING then return between, ux, uy end
  return gap, nx, ny
end

-- Returns every separating axis whose gap is within `slack` of the best. Corner to corner, there are several.
function convex.tied_normals(slack, p, q, x, y)
  local gap, nx, ny = convex.separation(p, q, x, y)
  local faces = p.radius + q.radius == 0 and convex.faces(p, q) or NONE
  local tied = filter(faces, function(each) return each.x * x + each.y * y - each.d >= gap - slack end)
  return tied[1] and tied or { vector(nx, ny) }
end

-- Returns the span, in the direction (-ny, nx), of the face or the corner that a piece shows toward a normal.
local function face_span(piece, nx, ny)
  local level, low, high = support(piece, nx, ny) - piece.radius - FLUSH, huge, -huge
  for _, point in ipairs(piece.points) do
    local height, along = rotate(point.x, point.y, nx, -ny)
    if height >= level then low, high = min(low, along), max(high, along) end
  end
  return low, high
end

-- Returns the contact point on q for a normal; face to face, the middle of the faces' overlap.
function convex.contact_point(nx, ny, p, q, x, y)
  local low, high = face_span(q, nx, ny)
  local offset, p_low, p_high = nx * y - ny * x, face_span(p, -nx, -ny)
  local along = clamp((max(offset - p_high, low) + min(offset - p_low, high)) / 2, low, high)
  return rotate(support(q, nx, ny), along, nx, ny)
end

-- Returns a point in both of two pieces that touch: the middle of their overlap, or the nearest to a circle's centre.
function convex.common_point(p, q, x, y)
  local ring = map(p.points, function(point) return vector(point.x + x, point.y + y) end)
  if #p.points == 1 or #q.points == 1 then
    local gap, nx, ny = convex.separation(p, q, x, y)
    local centre, way = q.points[1], max(gap + q.radius, 0)
    if #ring == 1 then centre, way = ring[1], -max(gap + p.radius, 0) end
    return centre.x + nx * way, centre.y + ny * way
  end
  for _, edge in ipairs(q.planes) do -- Sutherland-Hodgman clipping
    local clipped = {}
    for i, a in ipairs(ring) do
      local b = ring[i % #ring + 1]
      local from, to = edge.x * a.x + edge.y * a.y - edge.d - FLUSH, edge.x * b.x + edge.y * b.y - edge.d - FLUSH
      local t = from / (from - to)
      if (from > 0) ~= (to > 0) then insert(clipped, vector(a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t)) end
      if to <= 0 then insert(clipped, b) end
    end
    ring = clipped[1] and clipped or ring
  end
  local x0, y0, x1, y1 = aabb_of({ { points = ring, radius = 0 } })
  return (x0 + x1) / 2, (y0 + y1) / 2
end

-- Overlaps ------------------------------------------------------------------------------------------------------------
-- Here p is a node of one shape and q a node of another. Nothing is allocated.

-- Walks two BVHs as far as `near` lets it, and returns the first two pieces that pass `test`.
local function find_pieces(p, q, near, test)
  if not near(p, q) then return nil end
  local opens_p = p.children and not (q.children and q.reach > p.reach)
  local children = opens_p and p.children or q.children or NONE
  for i = 1, #children do
    local found_p, found_q = find_pieces(opens_p and children[i] or p, opens_p and q or children[i], near, test)
    if found_p then return found_p, found_q end
  end
  if children == NONE and test(p, q) then return p, q end
  return nil
end

-- The pose of p in the local space of q, where q needs no transform and `slack` is EPSILON.
local view = { x = 0, y = 0, scale = 1, cos = 1, sin = 0, slack = 0 }

local function set_view(a, b)
  view.x, view.y = rotate((a.x - b.x) / b.scale, (a.y - b.y) / b.scale, b.cos, -b.sin)
  view.cos, view.sin = rotate(a.cos, a.sin, b.cos, -b.sin)
  view.scale, view.slack = a.scale / b.scale, EPSILON / b.scale
end

-- Returns whether the AABBs of two nodes touch: the separating-axis test of two rotated boxes.
local function boxes_touch(p, q)
  local x, y = to_world(view, p.cx, p.cy)
  x, y = x - q.cx, y - q.cy
  local u, v = rotate(x, y, view.cos, -view.sin)
  local cos, sin, hx, hy = abs(view.cos), abs(view.sin), p.hx * view.scale, p.hy * view.scale
  local gap_of_q = max(abs(x) - q.hx - cos * hx - sin * hy, abs(y) - q.hy - sin * hx - cos * hy)
  local gap_of_p = max(abs(u) - hx - cos * q.hx - sin * q.hy, abs(v) - hy - sin * q.hx - cos * q.hy)
  return max(gap_of_p, gap_of_q) <= view.slack
end

local function pieces_touch(p, q)
  return convex.separation(oriented(view, p, "p"), q, view.x, view.y, view.slack) <= view.slack
end

-- Returns two pieces that touch, if any do, of nodes at the poses a and b.
local function touching(a, p, b, q)
  set_view(a, b)
  return find_pieces(p, q, boxes_touch, pieces_touch)
end

-- Calls visit(context, a, b, zone_a, zone_b) for each pair of zones that touch, in order.
local function each_hit(a, shape_a, b, shape_b, visit, context)
  set_view(a, b)
  for i = 1, #shape_a.children do
    local p = shape_a.children[i]
    for j = 1, boxes_touch(p, shape_b) and #shape_b.children or 0 do
      local q = shape_b.children[j]
      if find_pieces(p, q, boxes_touch, pieces_touch) then visit(context, a.body, b.body, p.zone, q.zone) end
    end
  end
end

local function add_hit(hits, a, b, zone_a, zone_b) insert(hits, { a = a, b = b, zone_a = zone_a, zone_b = zone_b }) end

-- Sweeps --------------------------------------------------------------------------------------------------------------
-- A motion is a pose whose shape moves by (dx, dy) and rotates by `turn`, evenly as t goes from 0 to 1. A pair is a
-- piece p of the motion a and a piece q of a target b. If they touch at the start, `resting` is their gap.

local function new_motion(pose, shape, dx, dy, turn)
  local lone = #shape.pieces == 1 and shape.pieces[1]
  if not turn or (lone and lone.arm == lone.radius) then turn = 0 end -- a centred ball looks the same
  return {
    x = pose.x, y = pose.y, scale = pose.scale, angle = pose.angle % 360, cos = pose.cos, sin = pose.sin,
    body = pose.body, shape = shape, radius = shape.arm * pose.scale,
    dx = dx or 0, dy = dy or 0, turn = turn, spin = turn * RADIANS,
  }
end

local function new_pair(a, p, b, q)
  local dx, dy = a.dx - b.dx, a.dy - b.dy
  return {
    a = a, p = p, b = b, q = q, x = a.x - b.x, y = a.y - b.y, dx = dx, dy = dy,
    speed = hypot(dx, dy) + abs(a.spin) * a.radius + abs(b.spin) * b.radius, -- an upper bound
    both_thin = p.is_thin and q.is_thin and not a.is_ray, -- these can cross without ever overlapping
  }
end

local function rotation_at(motion, t)
  if motion.turn == 0 then return motion.cos, motion.sin end
  return cos_sin(motion.angle + motion.turn * t)
end

-- Returns a piece of a motion as it is rotated at time t.
local function piece_at(motion, piece, side, t)
  motion.cos, motion.sin = rotation_at(motion, t)
  return oriented(motion, piece, side)
end

-- Returns a pair at time t, as the functions of `convex` take it.
local function at(pair, t)
  local p, q = piece_at(pair.a, pair.p, "p", t), piece_at(pair.b, pair.q, "q", t)
  return p, q, pair.x + pair.dx * t, pair.y + pair.dy * t
end

local function gap_at(pair, t) return (convex.separation(at(pair, t))) end

local time_of_impact
do
  local CREEP = EPSILON / 1e4 -- how much deeper one sweep may take a sliding body; thousands leave it merely touching
  local LOOK_AHEAD = 1000 * EPSILON -- how far past an impact ties and seams are looked for
  local MIN_SKIP = 0.01 -- of a sweep; once bounding circles skip less, the pieces themselves are measured

  -- Returns a circle, relative to the motion's position, that holds a node however far it has rotated.
  local function swept_circle(motion, node)
    local scale, half_angle = motion.scale, abs(motion.spin) / 2
    if half_angle >= 1 then return 0, 0, node.arm * scale end
    local x, y = rotate(node.cx * scale, node.cy * scale, rotation_at(motion, 0.5))
    return x, y, node.reach * scale + half_angle * hypot(x, y)
  end

  -- Returns whether the bounding circles of two nodes meet during their motions.
  local function may_meet(a, p, b, q)
    local px, py, p_radius = swept_circle(a, p)
    local qx, qy, q_radius = swept_circle(b, q)
    local x, y, dx, dy = a.x - b.x + px - qx, a.y - b.y + py - qy, a.dx - b.dx, a.dy - b.dy
    local length_squared = dx * dx + dy * dy
    local t = length_squared > 0 and clamp(-(x * dx + y * dy) / length_squared, 0, 1) or 0
    return hypot(x + dx * t, y + dy * t) <= p_radius + q_radius + SKIN + 1e-14 * (abs(x) + abs(y))
  end

  -- Skips from t to when the bounding circles of two nodes are close, which is cheap. Past 1, they never are.
  local function next_near(a, p, b, q, t)
    local dx, dy = a.dx - b.dx, a.dy - b.dy
    local speed = hypot(dx, dy) + abs(a.spin) * p.arm * a.scale + abs(b.spin) * q.arm * b.scale
    repeat
      local px, py = rotate(p.cx * a.scale, p.cy * a.scale, rotation_at(a, t))
      local qx, qy = rotate(q.cx * b.scale, q.cy * b.scale, rotation_at(b, t))
      local apart = hypot(a.x - b.x + dx * t + px - qx, a.y - b.y + dy * t + py - qy)
      local step = max(apart - p.reach * a.scale - q.reach * b.scale - FLUSH - 1e-15 * speed, 0) / (speed + 1e-300)
      t = t + step
    until step < MIN_SKIP or t > 1
    return t
  end

  -- The order that settles ties: by target, then by zones, then by pieces.
  local function in_order(one, other)
    if one.rank ~= other.rank then return one.rank < other.rank end
    return one.p.index < other.p.index or (one.p == other.p and one.q.index < other.q.index)
  end

  -- Returns the pairs that may meet, each with the `earliest` time at which it can.
  local function candidate_pairs(a, targets)
    local candidates = {}
    for order, b in ipairs(targets) do
      find_pieces(a.shape, b.shape, function(p, q) return may_meet(a, p, b, q) end, function(p, q)
        local earliest = next_near(a, p, b, q, 0)
        if earliest > 1 then return end
        local pair = new_pair(a, p, b, q)
        local gap = earliest == 0 and gap_at(pair, 0) or huge
        pair.resting, pair.rank = gap <= EPSILON and gap, (order * 65536 + p.zone.index) * 65536 + q.zone.index
        pair.earliest = earliest
        insert(candidates, pair)
      end)
    end
    return candidates
  end

  -- Returns for how long after t a pair's gap surely stays above `level`, along an axis that rotates at `spin`.
  -- Between any two corners, that gap is at least room + rate * time - bend * time ^ 2 / 2.
  local function safe_time(pair, t, level, nx, ny, spin)
    local p, q, x, y = at(pair, t)
    local spin_p, spin_q, speed, time = pair.a.spin - spin, pair.b.spin - spin, hypot(pair.dx, pair.dy), huge
    local shared_rate = nx * pair.dx + ny * pair.dy + spin * (nx * y - ny * x)
    local shared_bend = spin ^ 2 * (hypot(x, y) + speed) + 2 * abs(spin) * speed
    for _, a in ipairs(p.points) do
      for _, b in ipairs(q.points) do
        local room = max(nx * (x + a.x - b.x) + ny * (y + a.y - b.y) - p.radius - q.radius - level, 0)
        local rate = shared_rate + spin_p * (ny * a.x - nx * a.y) - spin_q * (ny * b.x - nx * b.y)
        local bend = shared_bend + spin_p ^ 2 * hypot(a.x, a.y) + spin_q ^ 2 * hypot(b.x, b.y)
        local root = sqrt(rate * rate + 2 * bend * room)
        time = min(time, rate < 0 and 2 * room / (root - rate) or bend > 0 and (rate + root) / bend or huge)
      end
    end
    return time
  end

  -- Returns when a pair's gap falls to `level`, or infinity if not by `limit`. This is conservative advancement: each
  -- step goes as far as is safe along the separating axis, which may stay still or rotate with either body.
  local function advance(pair, level, limit)
    local t, grazed = pair.earliest, huge
    while t <= limit do
      local gap, nx, ny = convex.separation(at(pair, t))
      if gap <= level + 1e-13 then return t end
      if gap <= EPSILON and level >= 0 and not pair.resting then grazed = t end -- touching is a hit
      local step = safe_time(pair, t, level, nx, ny, 0)
      if pair.a.spin ~= 0 then step = max(step, safe_time(pair, t, level, nx, ny, pair.a.spin)) end
      if pair.b.spin ~= 0 then step = max(step, safe_time(pair, t, level, nx, ny, pair.b.spin)) end
      if t == limit or step == huge then return grazed end
      if t + step == t then return t end
      t = next_near(pair.a, pair.p, pair.b, pair.q, min(t + step, limit))
    end
    return grazed
  end

  -- Returns whether a straight move presses a resting pair together, rather than going along or away.
  local function presses(pair)
    local allowed = max(pair.resting + (pair.both_thin and -SLOP or STOP_GAP), 1e-14 * pair.speed)
    for _, normal in ipairs(convex.tied_normals(pair.both_thin and ROUNDING or SKIN, at(pair, 0))) do
      if normal.x * pair.dx + normal.y * pair.dy >= -allowed then return false end
    end
    return true
  end

  -- Returns when a pair blocks the move, or infinity if not by `limit`. One that `slides` may touch without blocking.
  local function blocking_time(pair, slides, limit)
    local is_straight, resting = pair.a.turn == 0 and pair.b.turn == 0, pair.resting
    if is_straight and slides then return resting and presses(pair) and 0 or huge end
    -- Two segments stop short, or the next sweep could not tell which side of each other they are on.
    if not slides then return advance(pair, is_straight and not pair.both_thin and 0 or STOP_GAP, limit) end
    local level = pair.both_thin and (resting or 0) > SLOP / 2 and SLOP or -STOP_GAP -- room to roll
    local t = advance(pair, min(level, (resting or huge) - CREEP), limit)
    return resting and t * pair.speed < LOOK_AHEAD and 0 or t
  end

  -- Returns 1 or -1 if q lies wholly to one side of p's straight path, at most touching it.
  local function grazed_side(pair)
    local length, slack = hypot(pair.dx, pair.dy), pair.both_thin and ROUNDING or EPSILON
    for side = 1, length > 0 and -1 or 2, -2 do
      if convex.gap_along(-pair.dy / length * side, pair.dx / length * side, at(pair, 0)) >= -slack then return side end
    end
    return 0
  end

  -- Returns the time at which the first pair blocks the move, and all the pairs that block it then.
  local function first_blockers(candidates, resting)
    local best, sides = huge, {}
    for _, pair in ipairs(resting) do sides[grazed_side(pair)] = true end
    sides[0] = false
    for _, pair in ipairs(sorted(candidates, function(each) return each.earliest end)) do
      -- Sliding along a floor, the next tile is grazed on the same side and must not stop the body.
      local slides = pair.resting or (resting[1] and sides[grazed_side(pair)])
      pair.t = blocking_time(pair, slides, min(best + LOOK_AHEAD / pair.speed, 1))
      best = min(best, pair.t)
    end
    local blockers = filter(candidates, function(pair)
      return pair.t <= min(best + LOOK_AHEAD / pair.speed, 1) and (pair.t == best or gap_at(pair, best) <= EPSILON)
    end)
    table.sort(blockers, in_order)
    return best, blockers
  end

  -- Returns two pairs that pinch a segment or point just after t. In a seam it is inside, yet overlaps neither side.
  local function seam_ahead(candidates, t)
    local sides = {}
    for _, pair in ipairs(filter(candidates, function(pair) return pair.p.is_thin ~= pair.q.is_thin end)) do
      local p, q, x, y = at(pair, pair.speed > 0 and min(t + LOOK_AHEAD / pair.speed, 1) or t)
      if abs((convex.separation(p, q, x, y))) <= EPSILON then
        local normals, line = convex.tied_normals(EPSILON, p, q, x, y), pair.p.is_thin and p or q
        local n = normals[1]
        local at_corner = filter(normals, function(other) return hypot(other.x - n.x, other.y - n.y) > 1e-9 end)[1]
        if not at_corner and support(line, n.x, n.y) + support(line, -n.x, -n.y) <= EPSILON then
          local seen = pair.p.is_thin and slot(sides, pair.p) or slot(slot(sides, pair.b), pair.q)
          for _, side in ipairs(seen) do
            if n.x * side.normal.x + n.y * side.normal.y < -1 + 1e-12 then return { side.pair, pair } end
          end
          insert(seen, { pair = pair, normal = n })
        end
      end
    end
    return nil
  end

  -- Returns the normal that best separates all the blockers, so never a seam's. At a corner it is the one to slide on,
  -- or for a ray the one that faces it most. A ray that starts inside, or meets a point, gets its own reverse.
  local function impact_normal(blockers, candidates, t)
    local first, normals = blockers[1], {}
    local length, is_ray = hypot(first.dx, first.dy), first.a.is_ray
    local function rate(normal) return normal.x * first.dx + normal.y * first.dy end
    local level = ((is_ray or seam_ahead(candidates, t)) and -1e-9 or 1e-12) * length -- these cannot slide on
    for _, pair in ipairs(blockers) do
      append(normals, convex.tied_normals(first.both_thin and ROUNDING or SKIN, at(pair, t)))
    end
    normals = sorted(normals, function(normal) return is_ray and rate(normal) or -rate(normal) end)
    local opposing = filter(normals, function(normal) return rate(normal) <= level end)
    local normal, depth = least(opposing[1] and opposing or normals, function(n)
      local depth = FLUSH
      for _, pair in ipairs(blockers) do depth = max(depth, -convex.gap_along(n.x, n.y, at(pair, t))) end
      return depth
    end)
    local meets_point = first.q.reach == 0
    if is_ray and (meets_point or t == 0 and (depth > FLUSH or rate(normal) >= level)) then
      return length > 0 and vector(-first.dx / length, -first.dy / length) or vector(1, 0)
    end
    return vector(normal.x, normal.y)
  end

  -- Returns the pairs that block a motion before it has moved, or nil.
  local function stuck(motion, resting)
    if motion.is_ray then return resting[1] and resting end
    local inside = filter(resting, function(pair) return pair.resting < -EPSILON end)
    local deepest = least(inside, function(pair) return pair.rank == inside[1].rank and pair.resting or huge end)
    return deepest and { deepest } or seam_ahead(resting, 0)
  end

  -- Returns the first impact of a motion with any of the targets, or nil.
  function time_of_impact(motion, targets)
    local candidates = candidate_pairs(motion, targets)
    local resting = filter(candidates, function(pair) return pair.resting end)
    table.sort(resting, in_order)
    local t, blockers = 0, stuck(motion, resting)
    if not blockers then t, blockers = first_blockers(candidates, resting) end
    if not blockers[1] then return nil end
    local pair, normal = blockers[1], impact_normal(blockers, candidates, t)
    -- Where several surfaces are met at once, the normal may belong to another of them.
    local gap, nx, ny = convex.separation(at(pair, t))
    if convex.gap_along(normal.x, normal.y, at(pair, t)) >= gap - SKIN then nx, ny = normal.x, normal.y end
    local b, x, y = pair.b, convex.contact_point(nx, ny, at(pair, t))
    local point = vector(b.x + b.dx * t + x, b.y + b.dy * t + y)
    return { t = t, body = b.body, zone_a = pair.p.zone, zone_b = pair.q.zone, point = point, normal = normal }
  end
end

-- Returns where a ray first meets any of the targets, or nil: the sweep of a point that any touch stops.
local function cast(targets, x, y, dx, dy)
  local pose, dot = probe(x, y, DOT, 0)
  local ray = new_motion(pose, dot, dx, dy)
  ray.is_ray = true
  local hit = time_of_impact(ray, targets)
  if not hit then return nil end
  local point = vector(x + dx * hit.t, y + dy * hit.t)
  return { t = hit.t, body = hit.body, zone = hit.zone_b, point = point, normal = hit.normal }
end

-- Contact -------------------------------------------------------------------------------------------------------------
-- The translations at which two pieces overlap are their Minkowski difference, so the way out is the point nearest the
-- origin that is outside all the differences. Few of them matter. The search takes the nearest point outside those
-- that it knows and tests the shapes there: two pieces that still touch give one more, and if none do it is done.
--
-- A difference is bounded by curves: planes, and circles { x, y, radius }. A span is the stretch of a curve from `low`
-- to `high`, in a parameter that is 0 nearest the origin.

local find_contact
do
  -- Returns the curves of a pair's difference, grown by SKIN, each with the `low` and `high` of its whole span.
  local function curves_of(pair)
    local p, q, x, y = at(pair, 0)
    local curves, radius = convex.faces(p, q), p.radius + q.radius
    for _, edge in ipairs(curves) do
      local height, along = rotate(x, y, edge.x, -edge.y)
      local p_low, p_high = face_span(p, -edge.x, -edge.y)
      local q_low, q_high = face_span(q, edge.x, edge.y)
      edge.d = edge.d + SKIN - height
      edge.low, edge.high = p_low + q_low - along - FLUSH, p_high + q_high - along + FLUSH
    end
    for _, a in ipairs((radius > 0 or not curves[1]) and p.points or NONE) do
      for _, b in ipairs(q.points) do
        local cx, cy = b.x - a.x - x, b.y - a.y - y
        insert(curves, { x = cx, y = cy, radius = radius + SKIN, facing = atan2(-cy, -cx), low = -PI, high = PI })
      end
    end
    return curves
  end

  local function gap_after(pair, dx, dy, enough)
    local p, q, x, y = at(pair, 0)
    return (convex.separation(p, q, x + dx, y + dy, enough))
  end

  local function overlaps_after(pair, dx, dy)
    local curves, gap = pair.curves, -huge
    for i = 1, #curves do
      local edge = curves[i]
      gap = edge.d and max(gap, edge.x * dx + edge.y * dy - edge.d) or max(gap, -SKIN) -- a circle needs the full test
      if gap >= -SLOP then return false end
    end
    return gap < -SKIN or gap_after(pair, dx, dy, SKIN) < SKIN - SLOP
  end

  local function point_on(curve, u)
    if curve.d then return rotate(curve.d, u, curve.x, curve.y) end
    return curve.x + curve.radius * math.cos(curve.facing + u), curve.y + curve.radius * math.sin(curve.facing + u)
  end

  -- Returns a parameter at which a curve crosses another, for `side` 1 or -1. Where a circle is missed it gives
  -- the nearest approach, so that rounding cannot lose a tangent.
  local function crossing(curve, other, side)
    if curve.d then
      local height, along = rotate(other.x, other.y, curve.x, -curve.y)
      if other.d then return side == 1 and (other.d - height * curve.d) / along or huge end
      return along + side * sqrt(max(other.radius ^ 2 - (height - curve.d) ^ 2, 0))
    end
    local nx, ny, height = other.x, other.y, other.d and other.d - other.x * curve.x - other.y * curve.y
    if not height then -- two circles cross on their common chord
      nx, ny = other.x - curve.x, other.y - curve.y
      height = (nx * nx + ny * ny + curve.radius ^ 2 - other.radius ^ 2) / (2 * hypot(nx, ny))
    end
    local angle = atan2(ny, nx) + side * math.acos(clamp(height / curve.radius, -1, 1))
    return (angle - curve.facing + PI) % (2 * PI) - PI
  end

  -- Queues a span, the nearest last.
  local function queue(spans, curve, low, high)
    local x, y = point_on(curve, clamp(0, low, high))
    local span, i = { curve = curve, low = low, high = high, x = x, y = y, distance = hypot(x, y) }, #spans
    while i > 0 and spans[i].distance <= span.distance do spans[i + 1], i = spans[i], i - 1 end
    spans[i + 1] = span
  end

  -- Queues what is left of a span outside a pair's difference.
  local function queue_outside(spans, span, pair)
    local stops = { span.low, span.high }
    for _, other in ipairs(pair.curves) do
      for side = -1, 1, 2 do
        local u = crossing(span.curve, other, side)
        if u > span.low and u < span.high then insert(stops, u) end
      end
    end
    table.sort(stops)
    for i = 2, #stops > 2 and #stops or 0 do
      local low, high = stops[i - 1], stops[i]
      if not overlaps_after(pair, point_on(span.curve, (low + high) / 2)) then queue(spans, span.curve, low, high) end
    end
  end

  -- Returns the span whose nearest point is the nearest outside the differences of all the pairs.
  local function nearest_outside(spans, found)
    local span = spans[#spans]
    for i = #found, 1, -1 do
      if overlaps_after(found[i], span.x, span.y) then
        queue_outside(spans, remove(spans), found[i])
        return nearest_outside(spans, found)
      end
    end
    return span
  end

  -- How many pieces to test, in turn. Large ones have large differences, of which fewer surround the origin.
  local TIERS = { 2, 4, 8, 16, huge }

  -- Returns the BVH of so many of a node's largest pieces.
  local function largest(node, count)
    if count >= #node.pieces then return node end
    if not slot(node, "largest")[count] then
      local pieces = sorted(node.pieces, function(piece) return -mesh.area(piece.points) - PI * piece.radius ^ 2 end)
      node.largest[count] = new_tree(map(pieces, function(piece, i) return i <= count and piece end))
    end
    return node.largest[count]
  end

  -- Returns the minimum translation that frees a still motion, which it moves, or nil if that touches nothing.
  -- `obstacles(pose)` gives the still motions that may be in the way at a pose.
  function find_contact(a, obstacles)
    local x, y, found, spans, way = a.x, a.y, {}, {}, nil
    local function next_touch()
      for _, b in ipairs(obstacles(a)) do
        for _, count in ipairs(TIERS) do
          local p, q = touching(a, largest(a.shape, count), b, largest(b.shape, count))
          if p then return new_pair(a, p, b, q) end
        end
      end
    end
    for pair in next_touch do
      pair.x, pair.y = x - pair.b.x, y - pair.b.y
      pair.curves = curves_of(pair)
      if way and not overlaps_after(pair, way.x, way.y) then break end -- they touch only by rounding
      insert(found, pair)
      for _, curve in ipairs(pair.curves) do -- a way out crosses a plane from behind
        if not curve.d or curve.d > 0 then queue(spans, curve, curve.low, curve.high) end
      end
      way = nearest_outside(spans, found)
      a.x, a.y = x + way.x, y + way.y
    end
    if not way then return nil end
    local pair = least(found, function(each) return gap_after(each, way.x, way.y) end)
    pair.x, pair.y = pair.x + way.x, pair.y + way.y
    local _, nx, ny = convex.separation(at(pair, 0))
    local px, py = convex.contact_point(nx, ny, at(pair, 0))
    return {
      normal = vector(way.x / way.distance, way.y / way.distance), depth = way.distance,
      point = vector(pair.b.x + px, pair.b.y + py), zone_a = pair.p.zone, zone_b = pair.q.zone,
    }
  end
end

-- Bodies --------------------------------------------------------------------------------------------------------------
-- What a game holds is an empty table whose metatable is the body's state. So `body.x = 5` can check the value and tell
-- the world. Everything above and below works on states, and `state.body` leads back.

---@class hitbox.Body A hitbox placed in the world. Every field can be assigned.
---@field hitbox hitbox.Hitbox
---@field x number
---@field y number
---@field angle number degrees
---@field scale number
---@field flip_x boolean
---@field flip_y boolean
---@field frame integer|string reads as an index, and can be set by name too
---@field layer integer two bodies collide if the layer of each shares a bit with the other's mask
---@field mask integer
---@field static boolean static bodies never collide with each other
---@field enabled boolean a disabled body meets nothing in its world
---@field data any the game's own object
local Body = class()

local function state_of(body)
  local state = getmetatable(body)
  expect(type(state) == "table" and rawequal(state.body, body), body, "body", "a body (call methods with a colon)")
  return state
end

local function check_axes(one, other)
  if one and other and one ~= other then
    fail("one hitbox was loaded with y up and another with y down; pass the same y_axis to every load")
  end
end

-- A world takes the y axis of the first hitbox that has one.
local function share_axis(world, source)
  check_axes(world._y_axis, source.y_axis)
  world._y_axis = world._y_axis or source.y_axis
end

-- Tells a body's world to file it again before the next query.
local function mark_dirty(state)
  if state.world and not state.dirty then
    state.dirty = true
    insert(state.world._dirty, state)
  end
end

local function set_position(state, x, y)
  state.x, state.y = x, y
  mark_dirty(state)
end

local function set_angle(state, angle) state.angle, state.cos, state.sin = angle, cos_sin(angle) end
local function frame_of(state) return state.hitbox.frames[state.frame] end

do
  local function flag(value) return value and true or false end

  local FIELDS = {
    x = check.number, y = check.number, scale = check.size, layer = check.bits, mask = check.bits,
    flip_x = flag, flip_y = flag, static = flag, enabled = flag,
  }

  local function assign(body, key, value)
    local state = getmetatable(body)
    if FIELDS[key] then
      state[key] = FIELDS[key](value, key)
    elseif key == "angle" then
      set_angle(state, check.number(value, key))
    elseif key == "frame" then
      local frames = state.hitbox.frames
      state.frame = type(value) == "string" and state.hitbox:frame_index(value) or check.integer(value, key, 1, #frames)
    elseif key == "hitbox" then
      share_axis(state.world or {}, check.hitbox(value, key))
      state.hitbox, state.frame = value, value.frames[state.frame] and state.frame or 1
    elseif key == "data" then
      state.data = value
    else
      fail("a body has no field %s; keep your own in body.data", show(key))
    end
    state.shape = shape_of(frame_of(state), state.flip_x, state.flip_y)
    mark_dirty(state)
  end

  local count = 0

  --- Returns a new body.
  ---@param source hitbox.Hitbox
  ---@param fields? table any of the body's fields
  ---@return hitbox.Body
  function hitbox.body(source, fields)
    count = count + 1
    local state = setmetatable({
      hitbox = check.hitbox(source, "body"), shape = shape_of(source.frames[1], false, false), frame = 1,
      x = 0.0, y = 0.0, angle = 0.0, cos = 1, sin = 0, scale = 1.0, flip_x = false, flip_y = false,
      layer = 1, mask = ALL_LAYERS, static = false, enabled = true, serial = count, body = {}, __newindex = assign,
    }, Body)
    state.__index = state
    setmetatable(state.body, state)
    for key, value in pairs(optional(check.object, fields, "fields", NONE)) do assign(state.body, key, value) end
    return state.body
  end
end

--- Sets the position and the angle together.
---@type fun(self: hitbox.Body, x: number, y: number, angle: number)
function Body:set_pose(x, y, angle)
  local state = state_of(self)
  x, y, angle = check.number(x, "x"), check.number(y, "y"), check.number(angle, "angle")
  set_angle(state, angle)
  set_position(state, x, y)
end

check.kinds, check.both_kinds = options_of("kinds"), options_of("kinds, other_kinds")
check.sweep = options_of("turn, other_dx, other_dy, other_turn, kinds, other_kinds")

-- Returns a body's state and the shape of the kinds asked for.
local function one_shape(body, options)
  local state = state_of(body)
  return state, only(state.shape, kind_set(options.kinds))
end

local function two_shapes(body, other, options)
  local a, b = state_of(body), state_of(other)
  check_axes(a.hitbox.y_axis, b.hitbox.y_axis)
  return a, only(a.shape, kind_set(options.kinds)), b, only(b.shape, kind_set(options.other_kinds))
end

--- Returns whether the bodies touch or overlap.
---@type fun(self: hitbox.Body, other: hitbox.Body, options: hitbox.Filter?): boolean
function Body:overlaps(other, options) return touching(two_shapes(self, other, check.both_kinds(options))) ~= nil end

--- Returns one hit for each touching pair of zones, by this body's order of zones and then the other's.
---@type fun(self: hitbox.Body, other: hitbox.Body, options: hitbox.Filter?): hitbox.Hit[]
function Body:hits(other, options)
  local hits, a, shape_a, b, shape_b = {}, two_shapes(self, other, check.both_kinds(options))
  each_hit(a, shape_a, b, shape_b, add_hit, hits)
  return hits
end

--- Returns nil, or the minimum translation that separates this body from the other: `normal` times `depth`.
---@param other hitbox.Body
---@param options? hitbox.Filter
---@return { normal: hitbox.Vector, depth: number, point: hitbox.Vector, zone_a: hitbox.Zone, zone_b: hitbox.Zone }?
function Body:contact(other, options)
  local a, shape_a, b, shape_b = two_shapes(self, other, check.both_kinds(options))
  local obstacles = { new_motion(b, shape_b) }
  return find_contact(new_motion(a, shape_a), function() return obstacles end)
end

--- Returns the first impact of a move by (dx, dy), or nil. Nothing moves. A start that overlaps gives t = 0, and a
--- start that merely touches ignores motion along or away from that surface.
---@param other hitbox.Body
---@param dx number
---@param dy number
---@param options? hitbox.Filter|{ turn: number?, other_dx: number?, other_dy: number?, other_turn: number? }
---@return hitbox.SweepHit?
function Body:sweep(other, dx, dy, options)
  options = check.sweep(options)
  local function option(name, read) return optional(read, options[name], name) end
  local a, shape_a, b, shape_b = two_shapes(self, other, options)
  local other_dx, other_dy = option("other_dx", check.number), option("other_dy", check.number)
  local motion = new_motion(a, shape_a, check.number(dx, "dx"), check.number(dy, "dy"), option("turn", check.turn))
  return time_of_impact(motion, { new_motion(b, shape_b, other_dx, other_dy, option("other_turn", check.turn)) })
end

function check.ray(x0, y0, x1, y1)
  x0, y0 = check.number(x0, "x0"), check.number(y0, "y0")
  return x0, y0, check.number(x1, "x1") - x0, check.number(y1, "y1") - y0
end

--- Returns where a segment first meets the body, or nil. From inside, t is 0 and the normal points back along it.
---@type fun(self: hitbox.Body, x0: number, y0: number, x1: number, y1: number, options: hitbox.Filter?): hitbox.RayHit?
function Body:raycast(x0, y0, x1, y1, options)
  return cast({ new_motion(one_shape(self, check.kinds(options))) }, check.ray(x0, y0, x1, y1))
end

--- Returns the zones that contain a point.
---@type fun(self: hitbox.Body, x: number, y: number, options: hitbox.Filter?): hitbox.Zone[]
function Body:zones_at(x, y, options)
  local state, shape = one_shape(self, check.kinds(options))
  local pose, dot = probe(check.number(x, "x"), check.number(y, "y"), DOT, 0)
  return map(shape.children, function(part) return touching(pose, dot, state, part) and part.zone end)
end

--- Returns the tight AABB x0, y0, x1, y1 of the zones; with none, the body's position.
---@type fun(self: hitbox.Body, options: hitbox.Filter?): number, number, number, number
function Body:bounds(options)
  local state, shape = one_shape(self, check.kinds(options))
  local x0, y0, x1, y1 = aabb_of(map(shape.pieces, function(piece) return oriented(state, piece, "p") end))
  return state.x + x0, state.y + y0, state.x + x1, state.y + y1
end

--- Returns the current frame's zone of this name, and raises an error if it has none.
---@type fun(self: hitbox.Body, name: string): hitbox.Zone
function Body:zone(name) return find_named(frame_of(state_of(self)).zones, name, "zone") end

local function place_point(state, point)
  local angle, offset = state.flip_x and 180 - point.angle or point.angle, mirrored(point, state.flip_x, state.flip_y)
  local x, y = to_world(state, offset.x, offset.y)
  return { x = x, y = y, angle = wrap(wrap(state.angle) + (state.flip_y and -angle or angle)) }
end

local function place_outlines(state, zone)
  if not zone._outlines then
    zone._outlines = mesh.outlines(zone.triangles)
    for _, c in ipairs(zone.circles) do insert(zone._outlines, mesh.ellipse(c.x, c.y, c.radius, c.radius)) end
  end
  return map(zone._outlines, function(ring)
    local flat = {}
    for i, point in ipairs(flipped(ring, state.flip_x, state.flip_y)) do
      flat[2 * i - 1], flat[2 * i] = to_world(state, point.x, point.y)
    end
    return flat
  end)
end

-- Returns by name what `place` makes of the current frame's zones or points of the kinds asked for.
local function by_name(body, list, options, place)
  local result, state, kinds = {}, state_of(body), kind_set(check.kinds(options).kinds)
  for _, item in ipairs(frame_of(state)[list]) do
    if has_kind(item, kinds) then result[item.name] = place(state, item) end
  end
  return result
end

--- Returns the x, y and angle of the current frame's point of this name, and raises an error if it has none.
---@type fun(self: hitbox.Body, name: string): number, number, number
function Body:point(name)
  local state = state_of(self)
  local point = place_point(state, find_named(frame_of(state).points, name, "point"))
  return point.x, point.y, point.angle
end

--- Returns the current frame's points by name.
---@type fun(self: hitbox.Body, options: hitbox.Filter?): table<string, { x: number, y: number, angle: number }>
function Body:points(options) return by_name(self, "points", options, place_point) end

--- Returns each zone's outlines as rings { x1, y1, x2, y2, ... }, with its holes and with circles as polygons.
---@type fun(self: hitbox.Body, options: hitbox.Filter?): table<string, number[][]>
function Body:polygons(options) return by_name(self, "zones", options, place_outlines) end

-- The broad phase -----------------------------------------------------------------------------------------------------
-- A spatial hash for each power of two, so there is no cell size to choose. A body is filed once, under its centre, in
-- the grid whose cells are just large enough for it; static bodies have grids of their own. A grid lists its bodies,
-- and each cell links its own, so that moving allocates nothing.

local broad = {}
do
  local SMALLEST_CELL = 1 / 16 -- world units
  local LAST_CELL = 2 ^ 24 -- no body is filed further from the origin, which keeps every key exact

  local function cell_of(position, size) return floor(clamp(position / size, -LAST_CELL - 1, LAST_CELL)) end

  -- Returns a cell's key. It is never an integer, whose lookup in such a table LuaJIT cannot compile.
  local function key_of(column, row) return column * 67108879 + row + 0.5 end

  -- Returns whether a box about (x, y) touches a body's box while it moves by (dx, dy).
  local function box_meets(state, x, y, hx, hy, dx, dy)
    local margin = 1e-15 * (abs(x) + abs(y) + abs(dx) + abs(dy))
    x, y, hx, hy = x + dx / 2 - state.cx, y + dy / 2 - state.cy, hx + state.hx + margin, hy + state.hy + margin
    local beside_path = abs(x * dy - y * dx) - hx * abs(dy) - hy * abs(dx)
    return max(abs(x) - hx - abs(dx) / 2, abs(y) - hy - abs(dy) / 2, beside_path) <= 0
  end

  function broad.unfile(state)
    local grid, before, after = state.grid, state.before, state.after
    if not grid then return end
    if before then before.after = after else grid.cells[state.cell] = after or nil end
    if after then after.before = before end
    local last = grid[#grid]
    grid[state.at], last.at = last, state.at
    grid[#grid], state.grid, state.before, state.after = nil, false, false, false
  end

  local function grid_for(grids, extent, static)
    for i = 1, #grids do
      local grid = grids[i]
      if extent <= grid.size and 2 * extent > grid.size and grid.static == static then return grid end
    end
    local size = SMALLEST_CELL
    while size < extent do size = 2 * size end
    insert(grids, { size = size, static = static, cells = {} })
    return grids[#grids]
  end

  local function file(state, grids)
    local x, y, hx, hy = loose_box(state, state.shape)
    local grid = grid_for(grids, max(2 * hx, 2 * hy, SMALLEST_CELL, (abs(x) + abs(y)) / LAST_CELL), state.static)
    local cell = key_of(cell_of(x, grid.size), cell_of(y, grid.size))
    state.cx, state.cy, state.hx, state.hy = x, y, hx, hy
    if grid == state.grid and cell == state.cell then return end
    broad.unfile(state)
    local first = grid.cells[cell] or false
    if first then first.before = state end
    state.grid, state.at, state.cell, state.after = grid, #grid + 1, cell, first
    grid.cells[cell], grid[state.at] = state, state
  end

  -- Files again the bodies that have changed.
  function broad.refresh(world)
    local dirty = world._dirty
    for i = #dirty, 1, -1 do
      local state = dirty[i]
      dirty[i], state.dirty = nil, false
      if state.enabled then file(state, world._grids) else broad.unfile(state) end
    end
  end

  -- Puts into `found`, after `count` items, the bodies of a grid that a moving box may touch. Returns the new count.
  function broad.search(grid, found, count, x, y, hx, hy, dx, dy)
    local size, cells = grid.size, grid.cells
    local rx, ry = hx + size / 2, hy + size / 2 -- how far off the centre of such a body can be
    if (2 * rx + abs(dx)) * 2 * ry + abs(dy) * 2 * rx > size * size * #grid then -- fewer bodies than cells
      for i = 1, #grid do
        if box_meets(grid[i], x, y, hx, hy, dx, dy) then count, found[count + 1] = count + 1, grid[i] end
      end
      return count
    end
    for column = cell_of(x + min(dx, 0) - rx, size), cell_of(x + max(dx, 0) + rx, size) do
      local dy0, dy1 = 0, dy -- how far the box has moved in y while it is near this column
      if dx ~= 0 then
        local left = column * size - x
        dy0, dy1 = dy * clamp((left - rx) / dx, 0, 1), dy * clamp((left + size + rx) / dx, 0, 1)
      end
      for row = cell_of(y + min(dy0, dy1) - ry, size), cell_of(y + max(dy0, dy1) + ry, size) do
        local state = cells[key_of(column, row)]
        while state do
          if box_meets(state, x, y, hx, hy, dx, dy) then count, found[count + 1] = count + 1, state end
          state = state.after
        end
      end
    end
    return count
  end

  -- Returns whether a layer and a mask share a bit. Lua 5.1 has no bitwise operators.
  local function shares_bit(layer, mask)
    if mask == ALL_LAYERS then return layer > 0 end
    while layer > 0 and mask > 0 do
      if layer % 2 + mask % 2 == 2 then return true end
      layer, mask = floor(layer / 2), floor(mask / 2)
    end
    return false
  end

  function broad.may_collide(a, b) return shares_bit(a.layer, b.mask) and shares_bit(b.layer, a.mask) end

  -- Returns a test for the bodies that a query may meet: those that suit a body, or else those on the `mask` option.
  function broad.accepts(world, options, state)
    local mask, ignore, ignored = optional(check.bits, options.mask, "mask", ALL_LAYERS), options.ignore or NONE, {}
    for _, body in ipairs(is_list(ignore) and not getmetatable(ignore) and ignore or { ignore }) do
      ignored[state_of(body)] = true
    end
    if not state then return function(other) return not ignored[other] and shares_bit(other.layer, mask) end end
    check_axes(world._y_axis, state.hitbox.y_axis)
    return function(other)
      return other ~= state and state.enabled and not ignored[other] and broad.may_collide(state, other)
    end
  end

  local function by_index(a, b) return a.index < b.index end

  -- Returns, in the order added, the accepted bodies that a box may touch while it moves by (dx, dy).
  function broad.near(world, accepts, dx, dy, x, y, hx, hy)
    broad.refresh(world)
    local found = {}
    for _, grid in ipairs(world._grids) do broad.search(grid, found, #found, x, y, hx, hy, dx, dy) end
    found = filter(found, accepts)
    table.sort(found, by_index)
    return found
  end
end

-- Move and slide ------------------------------------------------------------------------------------------------------

local Mover = class() -- one call of World:move
do
  local MAX_SLIDES = 64 -- surfaces that one move may slide along; what is left after that is dropped
  local ANGLE_SLACK = 1e-6 -- of a cosine, so that a slope of exactly `max_slope` is a floor
  local LOOK_AHEAD = 100 * FLUSH -- how far past a corner a wall is looked for

  function Mover:height(x, y) return self.up and x * self.up.x + y * self.up.y or 0 end
  function Mover:across(x, y) return self.up and x * self.up.y - y * self.up.x or 0 end
  function Mover:rises(dx, dy) return self:height(dx, dy) > EPSILON end
  function Mover:shift(dx, dy) set_position(self.body, self.body.x + dx, self.body.y + dy) end

  -- Returns "floor", "wall" or "ceiling" for a surface's normal.
  function Mover:surface(normal)
    local height = self:height(normal.x, normal.y)
    if not self.up or abs(height) < self.slope_cos - ANGLE_SLACK then return "wall" end
    return height > 0 and "floor" or "ceiling"
  end

  -- Returns a BVH for each connected group of a zone's pieces: being inside one platform must not open the others.
  local function islands_of(part)
    if part.islands then return part.islands end
    local pool, parents, groups, islands = {}, {}, {}, {}
    local function root(point)
      point = mesh.point(pool, point.x, point.y)
      while parents[point] do point = parents[point] end
      return point
    end
    for _, piece in ipairs(part.pieces) do
      for _, point in ipairs(piece.points) do
        if root(point) ~= root(piece.points[1]) then parents[root(point)] = root(piece.points[1]) end
      end
    end
    for _, piece in ipairs(part.pieces) do
      local group = slot(groups, root(piece.points[1]))
      if not group[1] then insert(islands, group) end
      insert(group, piece)
    end
    part.islands = map(islands, new_tree)
    return part.islands
  end

  -- Returns the direction in which the top of a body's frame faces. A plain shape goes by `up`.
  function Mover:top_of(platform)
    local by_up = self.up and self.up.y ~= 0 and (self.up.y > 0 and "up" or "down")
    local is_up = (platform.hitbox.y_axis or by_up or self.body.hitbox.y_axis) == "up"
    return vector(rotate(0, is_up ~= platform.flip_y and 1 or -1, platform.cos, platform.sin))
  end

  -- Returns what may block a move from a pose, as still motions. A one-way one has a `top`, and a push box `pushes`.
  function Mover:obstacles(pose, dx, dy)
    local obstacles = {}
    local function add(other, shape, top, pushes)
      local obstacle = new_motion(other, shape)
      obstacle.top, obstacle.pushes = top, pushes
      insert(obstacles, obstacle)
    end
    for _, other in ipairs(broad.near(self.world, self.accepts, dx, dy, loose_box(pose, self.shape))) do
      local shape, sideways = only(other.shape, self.other_kinds), self.up and not other.static and self.sideways
      for _, part in ipairs(shape.children) do
        if part.zone.properties.one_way == true then
          local islands = self.drop_through and NONE or islands_of(part)
          for _, island in ipairs(islands) do add(other, island, self:top_of(other)) end
        elseif not (sideways and sideways[part.zone.kind]) then
          add(other, part)
        end
      end
      if sideways and only(shape, sideways).pieces[1] then add(other, only(shape, sideways), nil, true) end
    end
    return obstacles
  end

  -- Returns whether the body overlaps an obstacle, rather than merely touching it.
  function Mover:penetrates(obstacle) return time_of_impact(new_motion(self.body, self.shape), { obstacle }) ~= nil end

  -- Returns the first impact of a straight move with whatever blocks it.
  function Mover:sweep(dx, dy)
    local motion = new_motion(self.body, self.shape, dx, dy)
    return time_of_impact(motion, filter(self:obstacles(self.body, dx, dy), function(obstacle)
      local top = obstacle.top
      if not (top or obstacle.pushes) then return true end
      local hit = time_of_impact(motion, { obstacle })
      if not hit or (hit.t == 0 and self:penetrates(obstacle)) then return false end -- it is passing through
      if top then return hit.normal.x * top.x + hit.normal.y * top.y > ANGLE_SLACK end
      return self:surface(hit.normal) == "wall"
    end))
  end

  -- Returns how far the body must go in the direction (x, y) to leave the obstacles' pieces that it is in.
  function Mover:clearing_distance(obstacles, x, y)
    local body, inside, far = self.body, {}, 0
    local radius = self.shape.arm * body.scale
    for _, obstacle in ipairs(obstacles) do
      for _, piece in ipairs(obstacle.shape.pieces) do
        local alone = new_motion(obstacle, piece)
        if self:penetrates(alone) then inside[#inside + 1], far = alone, max(far, 2 * (radius + alone.radius)) end
      end
    end
    local back = new_motion(body, self.shape, -x * far, -y * far)
    back.x, back.y = body.x + x * far, body.y + y * far
    local hit = time_of_impact(back, inside)
    return hit and far * (1 - hit.t) or 0
  end

  -- Moves the body out of all solids by the shortest way that is not through a thin wall, as it can be after a flip.
  function Mover:leave_walls()
    local body, shape = self.body, self.shape
    local function solids(pose)
      return filter(self:obstacles(pose, 0, 0), function(obstacle) return not (obstacle.top or obstacle.pushes) end)
    end
    local function way_out(dx, dy)
      local start = new_motion(body, shape)
      start.x, start.y = body.x + dx, body.y + dy
      local contact = find_contact(start, solids)
      if not contact then return dx, dy end
      return dx + contact.normal.x * contact.depth, dy + contact.normal.y * contact.depth
    end
    local walls = filter(solids(body), function(obstacle) return self:penetrates(obstacle) end)
    if not walls[1] then return end
    local dx, dy = way_out(0, 0)
    -- A flip leaves the points on the body's own vertical axis in place, so they are on the right side.
    local x, y = to_world(body, clamp(0, shape.cx - shape.hx, shape.cx + shape.hx), shape.cy)
    local crossed = cast(walls, x, y, dx, dy)
    if crossed and crossed.t > 0 then
      local far = self:clearing_distance(walls, crossed.normal.x, crossed.normal.y)
      dx, dy = way_out(crossed.normal.x * far, crossed.normal.y * far)
    end
    self:shift(dx, dy)
  end

  -- Slides the body sideways out of the push boxes that it overlaps, unless a wall is in the way.
  function Mover:leave_push_boxes()
    for _, obstacle in ipairs(self:obstacles(self.body, 0, 0)) do
      if obstacle.pushes then
        local x, y = to_world(self.body, self.shape.cx, self.shape.cy)
        local other_x, other_y = to_world(obstacle, obstacle.shape.cx, obstacle.shape.cy)
        local apart = self:across(x - other_x, y - other_y)
        for side = 1, -1, -2 do
          if apart * side >= -FLUSH then
            local ux, uy = self.up.y * side, -self.up.x * side
            local far = self:clearing_distance({ obstacle }, ux, uy)
            self:slide(ux * far, uy * far)
          end
        end
      end
    end
  end

  -- Adds a touch, unless the move has met that surface already.
  function Mover:record(hit)
    for _, touch in ipairs(self.touches) do
      local is_parallel = hypot(touch.normal.x - hit.normal.x, touch.normal.y - hit.normal.y) < ANGLE_SLACK
      if touch.body == hit.body and touch.zone_b == hit.zone_b and is_parallel then return end
    end
    insert(self.touches, hit)
    self.met[self:surface(hit.normal)], hit.t = true, nil
  end

  -- Returns what a move becomes on meeting a surface.
  function Mover:deflect(dx, dy, normal)
    local nx, ny, surface = normal.x, normal.y, self:surface(normal)
    if surface == "floor" then -- the sideways speed is kept and the fall is not, so that a body stands still on a slope
      local along = self:across(dx, dy) / self:height(nx, ny)
      return ny * along, -nx * along
    end
    if surface == "wall" and self:across(dx, dy) * self:across(nx, ny) < 0 then -- pressing on it must not climb it
      dx, dy = self.up.x * self:height(dx, dy), self.up.y * self:height(dx, dy)
    end
    if dx * nx + dy * ny >= 0 then return dx, dy end
    return ny * (dx * ny - dy * nx), -nx * (dx * ny - dy * nx)
  end

  -- Returns the hit, made a floor if it is a wall that the body clears once raised by FLUSH. Where a foot stops exactly
  -- on the tip of a slope, the sweep may give the foot's side as the normal.
  function Mover:step_over_corner(hit, dx, dy)
    local up, across, x, y = self.up, self:across(dx, dy), self.body.x, self.body.y
    if self:surface(hit.normal) ~= "wall" or across * self:across(hit.normal.x, hit.normal.y) >= 0 then return hit end
    self:shift(up.x * FLUSH, up.y * FLUSH)
    local step = across > 0 and LOOK_AHEAD or -LOOK_AHEAD
    local ahead = self:sweep(up.y * step, -up.x * step)
    if not ahead then
      hit.normal = up
    elseif self:surface(ahead.normal) == "floor" then
      return ahead
    else
      set_position(self.body, x, y)
    end
    return hit
  end

  -- Moves as far as possible, deflecting what is left of the move along each surface that it meets.
  function Mover:slide(dx, dy)
    local previous, walking, heading = nil, false, self:across(dx, dy)
    for _ = 1, MAX_SLIDES do
      if dx == 0 and dy == 0 then return end
      local hit = self:sweep(dx, dy)
      local t = hit and hit.t or 1
      self:shift(dx * t, dy * t)
      if not hit then return end
      if walking or not self:rises(dx, dy) then hit = self:step_over_corner(hit, dx, dy) end
      self:record(hit)
      if walking and self:surface(hit.normal) ~= "floor" then return end
      walking = self:surface(hit.normal) == "floor"
      dx, dy = self:deflect(dx * (1 - t), dy * (1 - t), hit.normal)
      if walking and self:across(dx, dy) * heading <= 0 then return end -- sliding down a steep slope ends at its foot
      -- In a corner, sliding along either surface leads into the other.
      if t == 0 and previous and dx * previous.x + dy * previous.y < -1e-9 * hypot(dx, dy) then return end
      previous = hit.normal
    end
  end

  -- Returns the floor within `drop` below the body, if any. A body wedged between steep slopes has one too.
  function Mover:ground(drop)
    local up, x, y = self.up, self.body.x, self.body.y
    local hit = self:sweep(-up.x * drop, -up.y * drop)
    if not hit or self:surface(hit.normal) == "floor" then return hit end
    self:shift(-up.x * drop * hit.t, -up.y * drop * hit.t)
    local below = self:sweep(self:deflect(-up.x * FLUSH, -up.y * FLUSH, hit.normal))
    set_position(self.body, x, y)
    if below then below.t, below.normal = hit.t, up end
    return below
  end

  -- Slides under gravity, and returns whether the body ends on the floor.
  function Mover:walk(dx, dy, snap)
    local body, rising = self.body, self:rises(dx, dy)
    local x, y, grounded = body.x, body.y, not rising and self:ground(FLUSH)
    self:leave_push_boxes()
    self:slide(dx, dy)
    self:leave_push_boxes()
    grounded = grounded or self.met.floor
    if rising and not grounded then return false end
    local drop = FLUSH
    if grounded and not rising then
      local steepest_descent = abs(self:across(body.x - x, body.y - y)) * self.slope_tan
      -- Sliding uphill overshoots the crest, by no more than the body has climbed.
      drop = drop + ((snap or steepest_descent) + max(self:height(body.x - x, body.y - y), 0))
    end
    local ground = self:ground(drop)
    if not ground then return false end
    self:shift(-self.up.x * drop * ground.t, -self.up.y * drop * ground.t)
    self:record(ground)
    return true
  end
end

-- The world -----------------------------------------------------------------------------------------------------------

---@class hitbox.World A set of bodies. Where bodies tie, the one added first wins.
local World = class()

--- Returns an empty world.
---@return hitbox.World
function hitbox.world()
  local world = { _states = {}, _dirty = {}, _grids = {}, _touching = {}, _spare_hits = {}, _near = {}, _pairs = {} }
  return setmetatable(world, World)
end

function check.world(value)
  return expect(getmetatable(value) == World, value, "world", "a world (call methods with a colon)")
end

--- Adds a body and returns it. A body is in one world at a time.
---@type fun(self: hitbox.World, body: hitbox.Body): hitbox.Body
function World:add(body)
  local states, state = check.world(self)._states, state_of(body)
  if state.world then fail("the body is in a world already") end
  share_axis(self, state.hitbox)
  insert(states, state)
  state.world, state.index = self, #states
  mark_dirty(state)
  return body
end

--- Returns whether a body is in this world.
---@type fun(self: hitbox.World, body: hitbox.Body): boolean
function World:has(body) return state_of(body).world == self end

--- Removes a body if it is in this world, and returns whether it was.
---@type fun(self: hitbox.World, body: hitbox.Body): boolean
function World:discard(body)
  local states, state = check.world(self)._states, state_of(body)
  if state.world ~= self then return false end
  broad.refresh(self)
  broad.unfile(state)
  remove(states, state.index)
  for i = state.index, #states do states[i].index = i end
  if not states[1] then self._y_axis = nil end
  state.world = nil
  return true
end

--- Removes a body, and raises an error if it is not in this world.
---@type fun(self: hitbox.World, body: hitbox.Body)
function World:remove(body)
  if not World.discard(self, body) then fail("the body is not in this world") end
end

--- Removes every body.
function World:clear()
  for i = #check.world(self)._states, 1, -1 do self:remove(self._states[i].body) end
end

--- Returns a new list of the bodies, in the order added.
---@return hitbox.Body[]
function World:bodies() return map(check.world(self)._states, function(state) return state.body end) end

do
  local MOST_BODIES = 2 ^ 26 -- a pair of indices is packed into one number, which sorts quickly

  -- Puts into the world's `_pairs`, after `count` of them, those of a body that is not static. Returns the new count.
  local function add_pairs(world, count, a)
    local grids, near, packed = world._grids, world._near, world._pairs
    for g = 1, #grids do
      -- Of two moving bodies the smaller looks for the larger, and in one grid the earlier looks for the later.
      local grid = grids[g]
      if grid.static or grid.size >= a.grid.size then
        for i = 1, broad.search(grid, near, 0, a.cx, a.cy, a.hx, a.hy, 0, 0) do
          local b = near[i]
          near[i] = false
          if (grid ~= a.grid or a.index < b.index) and broad.may_collide(a, b) then
            count = count + 1
            packed[count] = min(a.index, b.index) * MOST_BODIES + max(a.index, b.index)
          end
        end
      end
    end
    return count
  end

  -- Returns, in order, the packed pairs of bodies whose boxes touch and whose layers agree.
  local function near_pairs(world)
    broad.refresh(world)
    local packed, count = world._pairs, 0
    for _, grid in ipairs(world._grids) do
      for i = 1, grid.static and 0 or #grid do count = add_pairs(world, count, grid[i]) end
    end
    for i = #packed, count + 1, -1 do packed[i] = nil end
    table.sort(packed)
    return packed
  end

  local query = { count = 0 } -- the call of `collisions` in progress

  local function report(_, a, b, zone_a, zone_b)
    if not (has_kind(zone_a, query.kinds) and has_kind(zone_b, query.other_kinds)) then
      if not (has_kind(zone_b, query.kinds) and has_kind(zone_a, query.other_kinds)) then return end
      a, b, zone_a, zone_b = b, a, zone_b, zone_a
    end
    query.count = query.count + 1
    local hit = query.hits[query.count] or remove(query.spare) or {}
    hit.a, hit.b, hit.zone_a, hit.zone_b = a, b, zone_a, zone_b
    query.hits[query.count] = hit
  end

  local function collisions(world, kinds, other_kinds, hits)
    local states, packed, spare = world._states, near_pairs(world), world._spare_hits
    query.kinds, query.other_kinds, query.hits, query.spare, query.count = kinds, other_kinds, hits, spare, 0
    for i = 1, #packed do
      local a, b = states[floor(packed[i] / MOST_BODIES)], states[packed[i] % MOST_BODIES]
      each_hit(a, a.shape, b, b.shape, report)
    end
    for _ = query.count + 1, #hits do insert(spare, (remove(hits))) end
    query.hits, query.spare = nil, nil
    return hits
  end

  check.collisions, check.changes = options_of("kinds, other_kinds, into"), options_of("kinds, other_kinds, per_zone")

  --- Returns every touching pair of zones, by the bodies' order and then the zones'. With `kinds`, `a` is the body that
  --- has them. `into` is a list to refill, whose hits are reused, so that a tick makes no garbage.
  ---@type fun(self: hitbox.World, options: hitbox.Filter|{ into: hitbox.Hit[]? }?): hitbox.Hit[]
  function World:collisions(options)
    options = check.collisions(options)
    local hits = options.into or {}
    expect(is_list(hits), hits, "into", "a list")
    return collisions(check.world(self), kind_set(options.kinds), kind_set(options.other_kinds), hits)
  end

  --- Returns the pairs of bodies that began and that ended touching since the last call with the same options, each as
  --- its first hit. With `per_zone`, it follows pairs of zones.
  ---@type fun(self: hitbox.World, options: hitbox.Filter|{ per_zone: boolean? }?): hitbox.Hit[], hitbox.Hit[]
  function World:changes(options)
    options = check.changes(options)
    local kinds, other_kinds = kind_set(options.kinds), kind_set(options.other_kinds)
    local per_zone = optional(check.boolean, options.per_zone, "per_zone", false)
    local memory = slot(slot(check.world(self)._touching, kinds or NONE), other_kinds or NONE)
    local function key_of(hit) -- it has a direction if the two sides' kinds differ
      local a = hit.a.serial .. ":" .. (per_zone and hit.zone_a.name or "")
      local b = hit.b.serial .. ":" .. (per_zone and hit.zone_b.name or "")
      return kinds == other_kinds and hit.b.serial < hit.a.serial and b .. "\0" .. a or a .. "\0" .. b
    end
    local before, now, began = memory[per_zone] or NONE, {}, {} -- each has its keys in order, and hits by key
    local function note(hit, may_begin)
      local key = key_of(hit)
      if now[key] or not (before[key] or may_begin) then return end
      now[#now + 1], now[key] = key, hit
      if not before[key] then insert(began, hit) end
    end
    for _, hit in ipairs(collisions(self, kinds, other_kinds, {})) do
      note(hit, true)
      if kinds ~= other_kinds and has_kind(hit.zone_b, kinds) and has_kind(hit.zone_a, other_kinds) then
        -- A hit that fits both ways round begins one pair, but keeps the other from ending.
        note({ a = hit.b, b = hit.a, zone_a = hit.zone_b, zone_b = hit.zone_a }, false)
      end
    end
    memory[per_zone] = now
    return began, map(before, function(key) return not now[key] and before[key] end)
  end
end

check.by_body, check.by_area = options_of("kinds, other_kinds, ignore"), options_of("kinds, mask, ignore")
check.world_sweep = options_of("turn, kinds, other_kinds, ignore")
check.move = options_of("up, max_slope, snap, drop_through, sideways, kinds, other_kinds, ignore")

local function hits_in(world, accepts, pose, shape, other_kinds)
  local hits = {}
  for _, other in ipairs(broad.near(world, accepts, 0, 0, loose_box(pose, shape))) do
    each_hit(pose, shape, other, only(other.shape, other_kinds), add_hit, hits)
  end
  return hits
end

--- Returns the hits of one body, in this world or not, with the bodies that its layer and mask allow.
---@type fun(self: hitbox.World, body: hitbox.Body, options: hitbox.BodyFilter?): hitbox.Hit[]
function World:hits(body, options)
  options = check.by_body(options)
  local state, shape = one_shape(body, options)
  return hits_in(self, broad.accepts(check.world(self), options, state), state, shape, kind_set(options.other_kinds))
end

local function zones_in(world, options, pose, shape)
  options = check.by_area(options)
  local hits = hits_in(world, broad.accepts(check.world(world), options), pose, shape, kind_set(options.kinds))
  return map(hits, function(hit) return { body = hit.b, zone = hit.zone_b } end)
end

--- Returns the zones that a circle touches.
---@type fun(self: hitbox.World, x: number, y: number, radius: number, options: hitbox.AreaFilter?): hitbox.Found[]
function World:zones_in_circle(x, y, radius, options)
  x, y, radius = check.number(x, "x"), check.number(y, "y"), check.amount(radius, "radius")
  return zones_in(self, options, probe(x, y, DOT, radius))
end

--- Returns the zones that contain a point.
---@type fun(self: hitbox.World, x: number, y: number, options: hitbox.AreaFilter?): hitbox.Found[]
function World:zones_at(x, y, options) return World.zones_in_circle(self, x, y, 0, options) end

--- Returns the zones that an axis-aligned box touches. Its corners may come in either order.
---@type fun(self, x0: number, y0: number, x1: number, y1: number, options: hitbox.AreaFilter?): hitbox.Found[]
function World:zones_in_box(x0, y0, x1, y1, options)
  local x, y, dx, dy = check.ray(x0, y0, x1, y1)
  local hx, hy = max(abs(dx), ROUNDING) / 2, max(abs(dy), ROUNDING) / 2
  local ring = { vector(-hx, -hy), vector(hx, -hy), vector(hx, hy), vector(-hx, hy) }
  return zones_in(self, options, probe(x + dx / 2, y + dy / 2, ring, 0))
end

-- Returns bodies as the still targets of a sweep.
local function as_targets(states, kinds)
  return map(states, function(state) return new_motion(state, only(state.shape, kinds)) end)
end

--- Returns where a segment first meets any body, or nil.
---@type fun(self, x0: number, y0: number, x1: number, y1: number, options: hitbox.AreaFilter?): hitbox.RayHit?
function World:raycast(x0, y0, x1, y1, options)
  options = check.by_area(options)
  local x, y, dx, dy = check.ray(x0, y0, x1, y1)
  local others = broad.near(self, broad.accepts(check.world(self), options), dx, dy, x, y, 0, 0)
  return cast(as_targets(others, kind_set(options.kinds)), x, y, dx, dy)
end

--- Returns the first impact of a body's move with any body that its layer and mask allow, or nil. Nothing moves.
---@param body hitbox.Body
---@param dx number
---@param dy number
---@param options? hitbox.BodyFilter|{ turn: number? }
---@return hitbox.SweepHit?
function World:sweep(body, dx, dy, options)
  options = check.world_sweep(options)
  local state, shape = one_shape(body, options)
  dx, dy = check.number(dx, "dx"), check.number(dy, "dy")
  local motion = new_motion(state, shape, dx, dy, optional(check.turn, options.turn, "turn"))
  local x, y, hx, hy = loose_box(state, shape)
  if motion.turn ~= 0 then x, y, hx, hy = state.x, state.y, motion.radius + EPSILON, motion.radius + EPSILON end
  local others = broad.near(self, broad.accepts(check.world(self), options, state), dx, dy, x, y, hx, hy)
  return time_of_impact(motion, as_targets(others, kind_set(options.other_kinds)))
end

---@class hitbox.MoveOptions: hitbox.BodyFilter
---@field up? number[]|hitbox.Vector the direction opposite to gravity; without it the body only slides
---@field max_slope? number degrees from level up to which a surface is a floor; 45 by default
---@field snap? number how far a body on the floor is pulled down to stay on it; by default enough for `max_slope`
---@field drop_through? boolean passes through one-way zones
---@field sideways? hitbox.Kinds the kinds of push boxes, which block only sideways; "push" by default

---@class hitbox.Moved
---@field dx number how far the body went
---@field dy number
---@field on_floor boolean it ends on a floor, or wedged between steep slopes
---@field on_wall boolean it ran into one
---@field on_ceiling boolean
---@field touches hitbox.SweepHit[] each surface met, in order, without `t`

function check.direction(value, name)
  local x, y = check.pair(value, name, check.number)
  local length = hypot(x, y)
  expect(length > 0, value, name, "a direction, such as { 0, -1 }")
  return vector(x / length, y / length)
end

--- Moves a body by (dx, dy), sliding along what it meets. One that starts in a wall is freed first.
---@param body hitbox.Body
---@param dx number
---@param dy number
---@param options? hitbox.MoveOptions
---@return hitbox.Moved
function World:move(body, dx, dy, options)
  options, dx, dy = check.move(options), check.number(dx, "dx"), check.number(dy, "dy")
  local state, shape = one_shape(body, options)
  local slope = optional(check.slope, options.max_slope, "max_slope", 45)
  local snap = optional(check.amount, options.snap, "snap")
  local mover = setmetatable({
    world = self, body = state, shape = shape, accepts = broad.accepts(check.world(self), options, state),
    up = optional(check.direction, options.up, "up"), slope_cos = cos_sin(slope), slope_tan = math.tan(slope * RADIANS),
    other_kinds = kind_set(options.other_kinds), sideways = kind_set(options.sideways or "push"),
    drop_through = options.drop_through, touches = {}, met = { wall = false, ceiling = false },
  }, Mover)
  local x, y, on_floor = state.x, state.y, false
  mover:leave_walls()
  if mover.up then on_floor = mover:walk(dx, dy, snap) else mover:slide(dx, dy) end
  return {
    dx = state.x - x, dy = state.y - y, touches = mover.touches,
    on_floor = on_floor, on_wall = mover.met.wall, on_ceiling = mover.met.ceiling,
  }
end

-- The animator --------------------------------------------------------------------------------------------------------

---@class hitbox.Animator Plays the animations of a body's hitbox by setting `body.frame`.
---@field body hitbox.Body
---@field speed number multiplies time; 0 pauses
---@field animation string? the name last played
---@field step integer an index into the animation's frames
---@field finished boolean an animation that does not loop has shown its last frame for its whole duration
local Animator = class()

--- Returns an animator for a body.
---@type fun(body: hitbox.Body, speed: number?): hitbox.Animator
function hitbox.animator(body, speed)
  return setmetatable({
    body = state_of(body).body, speed = optional(check.amount, speed, "speed", 1), step = 1, finished = false,
    _elapsed = 0, -- milliseconds into the step
    _started = false, -- whether the first step's events have been given
    _checked = false, -- whether `strikes` has looked at the current step
    _swing = {}, -- who has been struck since the last play or loop: a set of bodies for each hit group
    _passed = {}, -- the swing and the frame of each step that `strikes` looks at
  }, Animator)
end

function check.animator(value)
  return expect(getmetatable(value) == Animator, value, "animator", "an animator (call methods with a colon)")
end

--- Shows an animation's first frame. The current animation carries on, unless `restart` is true.
---@type fun(self: hitbox.Animator, name: string, restart: boolean?)
function Animator:play(name, restart)
  local animation = animation_of(check.animator(self).body.hitbox, name)
  if not optional(check.boolean, restart, "restart") and name == self.animation then return end
  if not self._started then remove(self._passed) end -- the first frame of an animation that never ran
  self.animation, self.step, self.finished, self.body.frame = name, 1, false, animation.frames[1]
  self._elapsed, self._started, self._checked, self._swing = 0, false, false, {}
  insert(self._passed, { swing = self._swing, frame = animation.frames[1] })
end

do
  local TIME_SLACK = 1e-6 -- milliseconds: a step this near its end is over, so that three ticks of 1000 / 60 make 50
  local MAX_STEPS = 1e6 -- in one `advance`, so that a slip in the units cannot hang the game

  --- Lets time pass, sets the body's frame, and returns the events of every step entered, in order.
  ---@type fun(self: hitbox.Animator, ms: number): hitbox.Event[]
  function Animator:advance(ms)
    ms = check.amount(check.animator(self).speed, "speed") * check.amount(ms, "ms")
    if not self.animation then return {} end
    local animation = animation_of(self.body.hitbox, self.animation)
    local frames, durations = animation.frames, animation.durations_ms
    local loops = animation.loop and animation.duration_ms > TIME_SLACK
    if loops and ms / animation.duration_ms * #frames > MAX_STEPS then
      fail("%g ms is more than a million steps of %s", ms, show(self.animation))
    end
    local step, elapsed, events, passed = min(self.step, #frames), self._elapsed + ms, {}, {}
    local function enter(is_new)
      for _, event in ipairs(is_new and animation.events or NONE) do
        if event.step == step then insert(events, event) end
      end
      insert(passed, { swing = self._swing, frame = frames[step] })
    end
    enter(not self._started)
    while elapsed >= durations[step] - TIME_SLACK and (step < #frames or loops) do
      elapsed, step = elapsed - durations[step], step % #frames + 1
      if step == 1 then self._swing = {} end
      enter(true)
    end
    if #passed > 1 and self._checked then
      remove(passed, 1) -- it had its ticks already: looking again would keep a hit zone active for one tick too many
      self._checked = false
    end
    self.step, self.finished = step, not loops and elapsed >= durations[step] - TIME_SLACK
    self._elapsed, self._started, self._passed = min(elapsed, durations[step]), true, passed
    self.body.frame = frames[step]
    return events
  end

  local function priority(zone) return optional(check.number, zone.properties.priority, zone.name .. ".priority", 0) end

  local function oriented_pieces(state, shape, zone, side)
    return map(shape.pieces, function(piece) return piece.zone == zone and oriented(state, piece, side) end)
  end

  -- Returns a point where the most deeply overlapping pieces of a hit's zones meet.
  local function strike_point(hit, shape)
    local a, b, best, deepest = state_of(hit.a), state_of(hit.b), nil, huge
    local others = oriented_pieces(b, b.shape, hit.zone_b, "q")
    for _, p in ipairs(oriented_pieces(a, shape, hit.zone_a, "p")) do
      local q, gap = least(others, function(q) return (convex.separation(p, q, a.x - b.x, a.y - b.y)) end)
      if gap < deepest then best, deepest = { p = p, q = q }, gap end
    end
    local x, y = convex.common_point(best.p, best.q, a.x - b.x, a.y - b.y)
    return vector(b.x + x, b.y + y)
  end

  --- Returns the new hits of the frames that the last `advance` passed through: each target once per swing and
  --- `hit_group`, by the pair of zones with the highest sum of `priority`. The kinds are "hit" and "hurt" by default.
  ---@param world hitbox.World
  ---@param options? hitbox.BodyFilter
  ---@return (hitbox.Hit|{ point: hitbox.Vector, frame: integer })[]
  function Animator:strikes(world, options)
    options = check.by_body(options)
    local state, strikes = state_of(check.animator(self).body), {}
    local accepts = broad.accepts(check.world(world), options, state)
    local kinds, other_kinds = kind_set(options.kinds or "hit"), kind_set(options.other_kinds or "hurt")
    for _, passed in ipairs(self._passed) do
      local frame, first = state.hitbox.frames[passed.frame], #strikes + 1 -- a reloaded hitbox may lack the frame
      local shape = frame and only(shape_of(frame, state.flip_x, state.flip_y), kinds)
      for _, hit in ipairs(frame and hits_in(world, accepts, state, shape, other_kinds) or NONE) do
        local struck = slot(passed.swing, show(hit.zone_a.properties.hit_group))
        local rival = struck[hit.b]
        if not rival then
          struck[hit.b] = hit
          insert(strikes, hit)
        elseif not rival.frame -- it is of this frame too
          and priority(hit.zone_a) + priority(hit.zone_b) > priority(rival.zone_a) + priority(rival.zone_b) then
          rival.zone_a, rival.zone_b = hit.zone_a, hit.zone_b
        end
      end
      for i = first, #strikes do strikes[i].frame, strikes[i].point = passed.frame, strike_point(strikes[i], shape) end
    end
    self._checked = true
    return strikes
  end
end

return hitbox
