-- Names from a map are any bytes. These make them text, writing `\xNN` for each byte that cannot stay.
local text = {}

-- Well-formed UTF-8: no overlong form, no surrogate, nothing past U+10FFFF.
local CHARACTERS = {
  "^[\194-\223][\128-\191]",
  "^\224[\160-\191][\128-\191]",
  "^[\225-\236\238\239][\128-\191][\128-\191]",
  "^\237[\128-\159][\128-\191]",
  "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]",
  "^\244[\128-\143][\128-\191][\128-\191]",
}

-- What a terminal obeys: both sets of control codes, line separators, and marks that reorder a line.
local CONTROLS = {
  "[^ -~\128-\255]",
  "\194[\128-\159]",
  "\216\156",
  "\226\128[\142\143\168-\174]",
  "\226\129[\166-\169]",
}

local function escape(bytes)
  return (bytes:gsub(".", function(byte)
    return ("\\x%02X"):format(byte:byte())
  end))
end

local function mend(sequence)
  for _, pattern in ipairs(CHARACTERS) do
    local character = sequence:match(pattern)
    if character then
      return character .. escape(sequence:sub(#character + 1))
    end
  end
  return escape(sequence)
end

---Valid UTF-8.
---@param bytes string
---@return string
function text.unicode(bytes)
  return (bytes:gsub("[\128-\255][\128-\191]*", mend))
end

---One line that a terminal only shows.
---@param bytes string
---@return string
function text.line(bytes)
  local line = text.unicode(bytes)
  for _, pattern in ipairs(CONTROLS) do
    line = line:gsub(pattern, escape)
  end
  return line
end

---One word of an OBJ file, where a space ends a name, `#` starts a comment and `\` joins lines.
---@param bytes string
---@return string
function text.word(bytes)
  return (text.line(bytes):gsub("[ #]", escape):gsub("\\$", escape))
end

return text
