-- Paths and files as each system has them. spec/windows/run runs this on Windows too.
local carom = require("carom")
local core = require("carom.core")
local output = require("carom.cli.output")
local scratch = require("spec.support.files.scratch")
local script = require("carom.cli.script")
local writing = require("carom.writing")

local TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

-- Line ends, and the byte at which Windows ends a text file.
local BINARY = "a\nb\r\nc\26d\0e\255"

local function names_in(folder)
  local names = assert(core.folder_list(folder))
  table.sort(names)
  return table.concat(names, " ")
end

local function in_folder(name, action)
  it(name, function()
    scratch.within(function(folder)
      output.make_folder(folder .. "/Zoë's 地図")
      action(folder .. "/Zoë's 地図")
    end)
  end)
end

describe("a path with letters of any script", function()
  in_folder("is loaded from", function(folder)
    assert.equal("obj", assert(carom.load(scratch.write(folder .. "/карта.obj", TRIANGLE))).format)
    assert.equal(". .. карта.obj", names_in(folder))
  end)

  in_folder("is recorded to and played from", function(folder)
    local recorder = assert(carom.replay.record(carom.world(), folder .. "/é.replay"))
    for _ = 1, 40 do
      recorder:step()
    end
    assert(recorder:close())
    assert.equal(40, assert(carom.replay.play(carom.world(), folder .. "/é.replay")).ticks)
  end)

  in_folder("holds a script as an editor on Windows saves it", function(folder)
    local path =
      scratch.write(folder .. "/é.lua", "\239\187\191#!lua\r\nreturn debug.getinfo(1).currentline\r\n")
    assert.equal(2, assert(script.load(path))())
  end)

  in_folder("is named when nothing is there", function(folder)
    assert.same({ nil, folder .. "/é: No such file or directory" }, { carom.replay.header(folder .. "/é") })
  end)
end)

describe("a file that is saved", function()
  in_folder("takes the former one's place byte for byte, and leaves no other", function(folder)
    assert(writing.save(folder .. "/é", "a former file, which is longer"))
    assert(writing.save(folder .. "/é", BINARY))
    assert.equal(BINARY, scratch.read(folder .. "/é"))
    assert.equal(#BINARY, (select(2, core.path_inspect(folder .. "/é"))))
    assert.equal(". .. é", names_in(folder))
  end)

  in_folder("does not take a folder's place", function(folder)
    scratch.write(folder .. "/inner/file", "kept")
    assert.is_nil((writing.save(folder .. "/inner", "new")))
    assert.equal("kept", scratch.read(folder .. "/inner/file"))
  end)

  it("may be the null device", function()
    assert.is_true((writing.save(scratch.NULL, BINARY)))
  end)
end)

if scratch.WINDOWS then
  describe("a path on Windows", function()
    in_folder("may have a drive letter, either slash and either case", function(folder)
      assert.matches("^%a:\\", folder)
      local path = scratch.write(folder .. "/a.obj", TRIANGLE)
      for _, form in ipairs({
        path:gsub("/", "\\") .. "",
        path:gsub("\\", "/") .. "",
        path:gsub("a.obj$", "A.OBJ") .. "",
      }) do
        assert.equal("obj", assert(carom.load(form)).format)
      end
      assert.equal("folder", (core.path_inspect(folder .. "\\")))
    end)

    in_folder("is refused unless it is UTF-8", function(folder)
      assert.matches("obj: I.*byte ", (select(2, carom.load(folder .. "/caf\233.obj"))))
    end)
  end)

  describe("a file that another handle holds open on Windows", function()
    in_folder("stays whole when it cannot be replaced", function(folder)
      local path = scratch.write(folder .. "/held", "former")
      local held = assert(require("carom.stream").open(path, "rb"))
      assert.same({ nil, path .. ": Permission denied" }, { writing.save(path, "new") })
      held:close()
      assert.same({ "former", ". .. held" }, { scratch.read(path), names_in(folder) })
    end)
  end)
end
