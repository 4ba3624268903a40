local carom = require("carom")

-- Makes `near(expected, actual)`, which asserts that two points are less than a distance apart.
return function(distance)
  return function(expected, actual)
    assert(
      actual:distance(expected) < distance,
      ("%s is not %s"):format(tostring(actual), tostring(carom.vec3(expected)))
    )
  end
end
