-- `carom new`: a small game to start from. Its files are in project/game.
local core = require("carom.core")
local failure = require("carom.cli.failure")
local fgd = require("carom.cli.fgd")
local game_config = require("carom.editor.game_config")
local installation = require("carom.cli.project.installation")
local output = require("carom.cli.output")
local text = require("carom.cli.text")

local command = { summary = "Start a game for LÖVE: a level, classes, a server and specs." }

local PATHS = [[
-- Where carom is on this machine. Gives the Lua to start in place of this one, if carom was not built for it.
local home = %q
local libraries = { luajit = %s, ["lua5.4"] = %s }

local library = libraries[jit and "luajit" or _VERSION == "Lua 5.4" and "lua5.4"]
package.path = ("%%s;%%s/?.lua;%%s/?/init.lua"):format(package.path, home, home)
package.cpath = library and package.cpath .. ";" .. library or package.cpath
return not library and (libraries.luajit and "luajit" or "lua5.4") or nil
]]

local BUSTED = [[
local paths = loadfile(".carom.lua")

-- Insulation would load carom again for each file.
return { _all = { lua = paths and paths(), ["auto-insulate"] = false } }
]]

local LANGUAGE_SERVER = [[
{
  "runtime.version": "LuaJIT",
  "workspace.library": [%s],
  "diagnostics.globals": ["love", "describe", "it", "before_each"]
}
]]

function command.configure(parser)
  parser:argument("folder", "The folder for the game. It is made if it is not there."):argname("DIR")
end

local function library_pattern(lua)
  local path = installation.library(lua)
  return path and ("%q"):format((path:gsub("carom/core(%.%a+)$", "?%1"))) or "nil"
end

local function game_files(name)
  local home = installation.home()
  local template, modules = home .. "/cli/project/game", home:match("^(.*)/")
  local contents = installation.read_all(template)
  contents[".carom.lua"] = PATHS:format(modules, library_pattern("luajit"), library_pattern("lua5.4"))
  contents[".busted"] = BUSTED
  contents[".gitignore"] = "/.carom.lua\n/dist/\n"
  contents[".luarc.json"] = LANGUAGE_SERVER:format(require("dkjson").quotestring(modules))
  contents["editor/entities.fgd"] = fgd.definitions({ script = template .. "/classes.lua" })
  contents["editor/GameConfig.cfg"] = game_config(text.unicode(name):gsub('["\\%c]', "_"), "entities.fgd")
  return contents
end

local function create_all(folder, names, contents)
  for _, name in ipairs(names) do
    output.make_folder((folder .. name):match("^.*/"))
  end
  for index, name in ipairs(names) do
    local created, cause = core.file_create(folder .. name, contents[name])
    if not created then
      for earlier = 1, index - 1 do
        core.file_remove(folder .. names[earlier])
      end
      failure.stop("%s%s: %s", folder, name, cause)
    end
  end
end

function command.run(args)
  if args.folder == "" then
    failure.usage("the folder's name is empty")
  end
  local folder = args.folder .. "/"
  local contents = game_files((installation.resolve(folder) or folder):match("([^/]*)/*$"))
  local names, taken = installation.sorted_names(contents), {}
  for _, name in ipairs(names) do
    taken[#taken + 1] = core.path_is_taken(folder .. name) and name or nil
  end
  if #taken > 0 then
    failure.stop(
      "%s: nothing was written, because these are there: %s",
      args.folder,
      table.concat(taken, ", ")
    )
  end
  create_all(folder, names, contents)
  if not installation.library("luajit") then
    output.complain("LÖVE runs LuaJIT: install carom for that too, and name its library in .carom.lua")
  end
  return { folder = args.folder, files = names }
end

function command.describe(report)
  local rows = output.fields(report, "folder files")
  rows[#rows + 1] = { "next", "in that folder, run `love .` or `busted`, and see README.md" }
  return rows
end

return command
