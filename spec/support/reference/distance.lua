-- A slow distance function for any two convex solids, and bisection on it. It shares nothing with the core.
--
-- A solid is `{ points, faces, radius }`: the points within `radius` of the hull of `points`, where a face is
-- a ring of indices. A sphere has one point, a capsule two. The places where a mover's origin would make the
-- two hulls meet form a convex "obstacle", the piece minus the mover. Each of its faces is spanned by two
-- edges, and each of its edges is an edge of one solid moved by a corner of the other. All are listed by
-- trying every pair, so the distance of two solids is that of a point from a list of planes and segments.
local reference = {}

local abs, sqrt, max, min = math.abs, math.sqrt, math.max, math.min

-- A length, in units, that only rounding makes.
local ROUNDING = 1e-8

-- Bisection stops at this length, in units.
local PRECISION = 1e-7

local function dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

local function along(a, b, by)
  return { a[1] + b[1] * by, a[2] + b[2] * by, a[3] + b[3] * by }
end

local function cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

local ZERO = { 0, 0, 0 }

local function unit(a)
  return along(ZERO, a, 1 / sqrt(dot(a, a)))
end

reference.dot, reference.along, reference.cross, reference.unit = dot, along, cross, unit
reference.POINT = { points = { ZERO }, faces = {}, radius = 0 }

local function reach(points, direction)
  local most = -math.huge
  for i = 1, #points do
    most = max(most, dot(points[i], direction))
  end
  return most
end

local function add_edges(edges, points, faces)
  local seen = {}
  for _, ring in ipairs(#points == 2 and { { 1, 2 } } or faces) do
    for i, from in ipairs(ring) do
      local to = ring[i % #ring + 1]
      local key = min(from, to) * 1000 + max(from, to)
      if not seen[key] then
        seen[key] = true
        local span = along(points[to], points[from], -1)
        edges[#edges + 1] = { from = points[from], span = span, direction = unit(span), points = points }
      end
    end
  end
  return edges
end

local Obstacle = {}
Obstacle.__index = Obstacle

local function add_plane(self, normal)
  for _, plane in ipairs(self.planes) do
    if abs(plane[1] - normal[1]) + abs(plane[2] - normal[2]) + abs(plane[3] - normal[3]) < 1e-11 then
      return plane
    end
  end
  normal[4] = reach(self.piece, normal) + reach(self.mirrored, normal)
  self.planes[#self.planes + 1] = normal
  return normal
end

local function outermost(edge, normal)
  return dot(edge.from, normal) >= reach(edge.points, normal) - ROUNDING
end

local function add_faces(self, a, b)
  local across = cross(a.direction, b.direction)
  for sign = -1, dot(across, across) > 1e-18 and 1 or -2, 2 do
    local normal = unit(along(ZERO, across, sign))
    if outermost(a, normal) and outermost(b, normal) then
      local plane = add_plane(self, normal)
      plane.of_a_solid = plane.of_a_solid or a.points == b.points
    end
  end
end

-- An obstacle without volume also needs the planes that stand on its outline.
local function add_rim(self, edges)
  local front = self.planes[1]
  for _, edge in ipairs(edges) do
    add_plane(self, unit(cross(front, edge.direction)))
    add_plane(self, unit(cross(edge.direction, front)))
  end
end

local function add_segments(self, edges, corners)
  for _, edge in ipairs(edges) do
    for _, corner in ipairs(corners) do
      local from, span = along(edge.from, corner, 1), edge.span
      self.segments[#self.segments + 1] =
        { from[1], from[2], from[3], span[1], span[2], span[3], 1 / dot(span, span) }
    end
  end
end

function reference.obstacle(mover, piece)
  local self = { planes = {}, segments = {}, piece = piece.points, mirrored = {} }
  self.radius = mover.radius + piece.radius
  for i, point in ipairs(mover.points) do
    self.mirrored[i] = along(ZERO, point, -1)
  end
  add_segments(self, add_edges({}, self.piece, piece.faces), self.mirrored)
  add_segments(self, add_edges({}, self.mirrored, mover.faces), self.piece)
  local edges = add_edges(add_edges({}, self.piece, piece.faces), self.mirrored, mover.faces)
  for i = 1, #edges do
    for j = 1, i - 1 do
      add_faces(self, edges[i], edges[j])
    end
  end
  self.flat = #self.planes == 2
  if self.flat then
    add_rim(self, edges)
  elseif #edges == 0 then
    local only = along(self.piece[1], self.mirrored[1], 1)
    self.segments[1] = { only[1], only[2], only[3], 0, 0, 0, 0 }
  end
  return setmetatable(self, Obstacle)
end

local function farthest_plane(planes, x, y, z)
  local most, which = -math.huge, nil
  for i = 1, #planes do
    local plane = planes[i]
    local height = plane[1] * x + plane[2] * y + plane[3] * z - plane[4]
    if height > most then
      most, which = height, plane
    end
  end
  return most, which
end

---The distance from the nearest edge of the obstacle, and the direction from there.
function Obstacle:edge_distance(x, y, z)
  local least, nx, ny, nz = math.huge, 0, 0, 0
  local segments = self.segments
  for i = 1, #segments do
    local s = segments[i]
    local dx, dy, dz = x - s[1], y - s[2], z - s[3]
    local share = max(0, min(1, (dx * s[4] + dy * s[5] + dz * s[6]) * s[7]))
    dx, dy, dz = dx - share * s[4], dy - share * s[5], dz - share * s[6]
    local square = dx * dx + dy * dy + dz * dz
    if square < least then
      least, nx, ny, nz = square, dx, dy, dz
    end
  end
  local length = max(sqrt(least), 1e-300)
  return length, nx / length, ny / length, nz / length
end

---The distance of the solids with the mover's origin at a point, and the direction in which it grows fastest.
---Where they overlap it is negative: the shortest way out.
function Obstacle:distance(x, y, z)
  local height, n = farthest_plane(self.planes, x, y, z)
  if
    n
    and (
      height < 0
      or farthest_plane(self.planes, x - height * n[1], y - height * n[2], z - height * n[3]) < ROUNDING
    )
  then
    return height - self.radius, n[1], n[2], n[3]
  end
  local distance, nx, ny, nz = self:edge_distance(x, y, z)
  return distance - self.radius, nx, ny, nz
end

---The same where the solids touch or overlap; elsewhere it may be less, and is still convex.
function Obstacle:depth(x, y, z)
  if self.radius > 0 then
    return self:distance(x, y, z)
  end
  local height, n = farthest_plane(self.planes, x, y, z)
  return height, n[1], n[2], n[3]
end

---The gap between the solids along a direction from the piece to the mover.
function Obstacle:gap(origin, normal)
  return dot(origin, normal) - reach(self.piece, normal) - reach(self.mirrored, normal) - self.radius
end

---How many of the obstacle's planes a point is more than `height` above.
function Obstacle:planes_outside(point, height)
  local count = 0
  for _, plane in ipairs(self.planes) do
    count = count + (dot(plane, point) - plane[4] > height and 1 or 0)
  end
  return count
end

---The plane of the obstacle that has this normal.
function Obstacle:plane_along(normal)
  for _, plane in ipairs(self.planes) do
    if dot(plane, normal) > 1 - 1e-13 then
      return plane
    end
  end
end

---The first time in a move at which `depth` is down to `goal`, or else when it is least; and its value then.
---It is convex in time, so "there already, or rising again" is false up to one moment and true after it.
function Obstacle:approach(from, delta, goal)
  local x, y, z, dx, dy, dz = from[1], from[2], from[3], delta[1], delta[2], delta[3]
  local low, high, time, step = 0, 1, 1, PRECISION / sqrt(dot(delta, delta))
  local value = self:depth(x + dx, y + dy, z + dz)
  repeat
    local depth, nx, ny, nz = self:depth(x + dx * time, y + dy * time, z + dz * time)
    if depth <= goal or nx * dx + ny * dy + nz * dz >= 0 then
      high, value = time, depth
    else
      low = time
    end
    time = (low + high) / 2
  until high - low <= step
  return high, value
end

return reference
