-- The faces of a chunk, as meshes to draw.
local blocks = require("carom.blocks.class")
local core = require("carom.core")
local shape = require("carom.shape")

---@class carom.Blocks
local Blocks = blocks.methods

---@class carom.BlockMesh
---@field kind integer
---@field surface? string
---@field positions number[]
---@field normals number[]
---@field uvs number[]
---@field indices integer[]

---The visible faces of a chunk: one mesh for each kind that has any.
---@param i integer
---@param j integer
---@param k integer
---@return carom.BlockMesh[]
function Blocks:meshes(i, j, k)
  local handle, state = blocks.own(self)
  blocks.check_chunk(i, j, k)
  local meshes = core.blocks_meshes(handle, i, j, k, shape.AXES[state.world.up])
  for _, mesh in ipairs(meshes) do
    mesh.surface = state.shape._kinds[mesh.kind].surface
  end
  return meshes
end
