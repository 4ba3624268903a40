-- The suffixes by which Godot's importer gives a mesh a collider, or leaves a node out. In any case of letters,
-- one stands after a `-` or `_` at the end of a name, or after a `$` anywhere in it.

---@class carom.gltf.Suffix
---@field word string
---@field form? "mesh"|"hull"|"none"
---@field hidden? boolean the mesh is not drawn
---@field moves? boolean
---@field omitted? boolean the node is left out, with all below it
---@field on_mesh? boolean it also counts in the name of the node's mesh

---In the order in which Godot tries them, which matters because `$colonly` has `$col` in it.
---@type carom.gltf.Suffix[]
local SUFFIXES = {
  { word = "noimp", omitted = true },
  { word = "colonly", form = "mesh", hidden = true },
  { word = "convcolonly", form = "hull", hidden = true },
  { word = "rigid", form = "hull", moves = true },
  { word = "col", form = "mesh", on_mesh = true },
  { word = "convcol", form = "hull", on_mesh = true },
  { word = "navmesh", form = "none", hidden = true },
  { word = "occonly", form = "none", hidden = true },
}

---@param name string
---@param of_mesh boolean
---@return carom.gltf.Suffix?
local function find_in(name, of_mesh)
  name = name:lower()
  -- A copy's number may follow the suffix. The name is reversed so that the pattern is anchored, and linear.
  local last = name:reverse():match("^[%d%s._]*(%a+)[-_]")
  last = last and last:reverse()
  for _, suffix in ipairs(SUFFIXES) do
    if
      (suffix.on_mesh or not of_mesh) and (last == suffix.word or name:find("$" .. suffix.word, 1, true))
    then
      return suffix
    end
  end
end

---@param node carom.gltf.Node
---@return carom.gltf.Suffix?
return function(node)
  local suffix, mesh = find_in(node.name, false), node.item:get("mesh")
  if not mesh:exists() then
    return suffix and (suffix.omitted or suffix.hidden and suffix.form ~= "none") and suffix or nil
  end
  local mesh_name = mesh:follow("meshes"):get("name").value
  return suffix or type(mesh_name) == "string" and find_in(mesh_name:sub(-1024), true) or nil
end
