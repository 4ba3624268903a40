-- Entity definitions from bodies and named empty nodes, so that a modelling program can serve as the level editor.
local core = require("carom.core")
local exact = require("carom.math")
local json = require("carom.formats.gltf.json")
local properties = require("carom.formats.gltf.properties")
local transform = require("carom.formats.gltf.transform")

-- Nested extras repeat their names in each key, so without a limit a small file could make huge ones.
local KEY_LENGTH_LIMIT = 1024

---The fewest of 15 to 17 digits that give the number back, with a point whatever the locale.
---@param number number
---@return string
local function number_text(number)
  local text
  for digits = 15, 17 do
    text = ("%." .. digits .. "g"):format(number + 0.0)
    if tonumber(text) == number then
      break
    end
  end
  return (text:gsub("[^%de+-]+", "."))
end

---@param item carom.gltf.Item
---@return string? # nil for null, an array or an object
local function scalar_text(item)
  local kind = type(item.value)
  if kind == "number" then
    return number_text(item:number())
  end
  return (kind == "string" or kind == "boolean") and tostring(item.value) or nil
end

---A list of plain values is written as a map writes a vector, with spaces.
---@param item carom.gltf.Item
---@return string?
local function value_text(item)
  if not item:is_array() then
    return scalar_text(item)
  end
  local words = {}
  for element in item:each() do
    local word = scalar_text(element)
    if not word then
      return nil
    end
    words[#words + 1] = word
  end
  return table.concat(words, " ")
end

---Nested values get dotted keys: `light.color`, `waypoints.1`.
---@param item carom.gltf.Item
---@param key string empty for the extras themselves
---@param add fun(key: string, value: string)
local function flatten(item, key, add)
  if #key > KEY_LENGTH_LIMIT then
    json.refuse("a key in a node's extras is longer than the limit of %d bytes", KEY_LENGTH_LIMIT)
  end
  local text, prefix = value_text(item), key == "" and "" or key .. "."
  if text then
    add(key == "" and "extras" or key, text)
  elseif item:is_array() then
    for element in item:each() do
      flatten(element, prefix .. element.key + 1, add)
    end
  elseif item:is_object() then
    for _, name in ipairs(item:keys()) do
      flatten(item:get(name), prefix .. name, add)
    end
  end
end

local function numbers_text(numbers)
  for index, number in ipairs(numbers) do
    numbers[index] = number_text(number)
  end
  return table.concat(numbers, " ")
end

---In thousandths of a degree, so that a quarter turn is exact again after its rounding in the file.
---@param radians number
---@return number # from 0 to 360
local function degrees(radians)
  return math.floor(radians * (180000 / math.pi) + 0.5) % 360000 / 1000
end

---Where a transform's x axis points, as a map writes it: pitch, yaw and roll.
---@param t number[]
---@return string
local function angles_text(t)
  local pitch = exact.atan2(-t[2], math.sqrt(t[1] * t[1] + t[3] * t[3]))
  return numbers_text({ degrees(pitch), degrees(exact.atan2(-t[3], t[1])), 0 })
end

---Of two equal keys the later holds: extras replace the names and angles, and the rest replaces extras.
---@param builder userdata
---@param node carom.gltf.Node
---@param body? carom.gltf.Body
local function define(builder, node, body)
  local function add(key, value)
    json.need(core.gltf_key(builder, key, value))
  end
  local to_world, rotation = node.transform, transform.rotation(node.transform)
  json.need(core.gltf_entity(builder))
  if node.name ~= "" then
    add("classname", properties.class_in_name(node))
    add("name", node.name)
  end
  if body and body.has_shape then
    add("angles", angles_text(to_world))
  end
  flatten(node.item:get("extras"), "", add)
  add("origin", numbers_text({ to_world[10], to_world[11], to_world[12] }))
  add("rotation", numbers_text({ rotation.x, rotation.y, rotation.z, rotation.w }))
  if body and body.model then
    add(body.has_shape and "model" or "visual", "*" .. body.model)
  end
  if body and body.classname then
    add("classname", body.classname)
  end
end

---@param root carom.gltf.Item
---@return table<integer, true>
local function find_joints(root)
  local joints = {}
  for skin in root:get("skins"):each() do
    for joint in skin:get("joints"):each() do
      joints[joint:integer()] = true
    end
  end
  return joints
end

---@param item carom.gltf.Item
---@return boolean
local function is_empty(item)
  local light = item:get("extensions"):get("KHR_lights_punctual")
  return not (item:get("mesh"):exists() or item:get("camera"):exists() or light:exists())
end

---@param builder userdata
---@param root carom.gltf.Item
---@param nodes carom.gltf.Node[]
return function(builder, root, nodes)
  local joints = find_joints(root)
  for _, node in ipairs(nodes) do
    local item = node.item
    if node.bodies then
      for _, body in ipairs(node.bodies) do
        define(builder, node, body)
      end
    elseif properties.classname(node) or (node.name ~= "" and is_empty(item) and not joints[item.key]) then
      define(builder, node)
    end
  end
end
