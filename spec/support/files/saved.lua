-- One text, as different editors and systems save it. Its only letter outside ASCII may be é.
local function latin1(text)
  return (text:gsub("é", "\233"))
end

return function(text)
  return {
    { "CRLF", (text:gsub("\n", "\r\n")) },
    { "CR", (text:gsub("\n", "\r")) },
    { "a byte-order mark", "\239\187\191" .. text },
    { "UTF-16LE", "\255\254" .. latin1(text):gsub(".", "%0\0") },
    { "UTF-16BE", "\254\255" .. latin1(text):gsub(".", "\0%0") },
    { "Latin-1", latin1(text) },
    { "blank lines and indents", "\n\n" .. text:gsub("\n", " \t\n\n\t") },
    { "no last newline", (text:gsub("\n$", "")) },
  }
end
