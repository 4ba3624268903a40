-- The manual: its examples run, its links lead somewhere, and the reference leaves no call out.
local child_lua = require("spec.support.process.child_lua")
local public = require("spec.support.interface.public")
local scratch = require("spec.support.files.scratch")

local pages = { "README.md" }
for _, path in ipairs(require("pl.dir").getallfiles("docs", "*.md")) do
  pages[#pages + 1] = path:gsub("\\", "/")
end
table.sort(pages)

local function prose_of(path)
  return (scratch.read(path):gsub("```.-```", ""))
end

-- As GitHub makes them from headings.
local function anchors_of(path)
  local anchors = {}
  for heading in ("\n" .. prose_of(path)):gmatch("\n#+ ([^\n]+)") do
    anchors[heading:gsub("Ö", "ö"):lower():gsub("[^%w%s_\128-\255-]", ""):gsub(" ", "-")] = true
  end
  return anchors
end

local function is_sound(page, link)
  local file, anchor = link:match("^([^#]*)#?(.*)$")
  local path = file == "" and page or (page:match("^.*/") or "") .. file
  local handle = io.open(path)
  return handle and handle:close() and (anchor == "" or anchors_of(path)[anchor])
end

local function count_lines(text)
  return select(2, text:gsub("\n", ""))
end

-- The Lua blocks of a page, with empty lines in front so that an error names the page's own line.
-- The steps of the tutorial are one program.
local function examples_of(page)
  local text, examples = scratch.read(page), {}
  for start, block in text:gmatch("```lua\n()(.-)```") do
    local line = count_lines(text:sub(1, start - 1)) + 1
    if page ~= "docs/tutorial.md" or #examples == 0 then
      examples[#examples + 1] = { line = line, code = "" }
    end
    local example = examples[#examples]
    example.code = example.code .. ("\n"):rep(line - 1 - count_lines(example.code)) .. block
  end
  return examples
end

describe("the manual", function()
  it("has a reference that names every public function", function()
    local reference, missing = scratch.read("docs/reference.md"), {}
    for _, name in ipairs(public.names) do
      missing[#missing + 1] = not reference:find("`" .. name .. "(", 1, true) and name or nil
    end
    assert.equal("", table.concat(missing, " "))
  end)

  for _, page in ipairs(pages) do
    it("has no broken link in " .. page, function()
      local broken = {}
      for link in prose_of(page):gsub("`[^`\n]*`", ""):gmatch("%]%(([^)%s]+)%)") do
        broken[#broken + 1] = not (link:find("^%a+:") or is_sound(page, link)) and link or nil
      end
      assert.equal("", table.concat(broken, " "))
    end)

    for _, example in ipairs(examples_of(page)) do
      -- A process of its own, so that an example can lean on nothing before it.
      it(("has an example that runs at %s:%d"):format(page, example.line), function()
        local output =
          child_lua(("assert(load(%q, %q))() io.write('finished')"):format(example.code, "@" .. page))
        assert(output:find("finished$"), output)
      end)
    end
  end

  it("has a script that draws each picture of the tutorial", function()
    scratch.within(function(folder)
      local output =
        child_lua(("arg = { %q, 16 } dofile('spec/support/tutorial/pictures.lua')"):format(folder))
      assert.equal("", output)
      local list = scratch.WINDOWS and "dir /b " or "ls "
      local kept = scratch.WINDOWS and "docs\\tutorial" or "docs/tutorial"
      assert.equal(scratch.run(list .. kept), scratch.run(list .. scratch.quote(folder)))
    end)
  end)
end)
