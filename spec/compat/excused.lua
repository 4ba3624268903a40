-- The release's specs that pinned a wrong result, which has since been corrected. Each entry is
--   ["the spec's full name, as busted prints it"] = "what was wrong, and which spec has the right result",
-- An entry that matches no spec fails `make compat`.
return {}
