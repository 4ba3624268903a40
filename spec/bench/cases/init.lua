-- The cases that any build of carom can be timed on, and so two builds compared.
--
-- A case is a function of its name in a module of this folder. It sets up a scene and gives `turn(report)`, which
-- does a short piece of the work and calls `report(label, cost, unit)` for each figure. Less is better.
local LUAJIT, BOTH = { "luajit" }, { "luajit", "lua5.4" }

-- Of a case's turns, the first fifth warm it up and are not counted.
return {
  { name = "box_walkers", module = "walkers", luas = BOTH, turns = 20 },
  { name = "capsule_walkers", module = "walkers", luas = LUAJIT, turns = 20 },
  { name = "passing_walkers", module = "walkers", luas = BOTH, turns = 20 },
  { name = "rollback", module = "walkers", luas = BOTH, turns = 10 },
  { name = "spheres", module = "spheres", luas = BOTH, turns = 10 },
  { name = "level_rays", module = "casts", luas = LUAJIT, turns = 15 },
  { name = "mesh_rays", module = "casts", luas = LUAJIT, turns = 15 },
  { name = "mesh_capsules", module = "casts", luas = LUAJIT, turns = 15 },
  { name = "level_traces", module = "casts", luas = BOTH, turns = 15 },
  { name = "mesh_building", module = "meshes", luas = LUAJIT, turns = 2 },
  { name = "blocks", module = "blocks", luas = BOTH, turns = 5 },
  { name = "navigation", module = "navigation", luas = LUAJIT, turns = 2 },
}
