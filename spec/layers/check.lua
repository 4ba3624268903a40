-- `make lint LINT=layers`: prints each include and require of the checkout that breaks the rules.
local findings = require("spec.layers.rules")(".")
for _, finding in ipairs(findings) do
  print(finding)
end
os.exit(#findings == 0 and 0 or 1)
