-- Seeded numbers, choices, vectors and rotations.
local carom = require("carom")

return function(seed)
  local random, dice = require("spec.support.random")(seed), {}
  dice.whole = random

  function dice.between(low, high)
    return low + (high - low) * random()
  end

  function dice.pick(list)
    return list[random(#list)]
  end

  function dice.vector(reach)
    return carom.vec3(dice.between(-reach, reach), dice.between(-reach, reach), dice.between(-reach, reach))
  end

  function dice.rotation()
    return carom.quat.from_axis_angle(dice.vector(1), dice.between(-3, 3))
  end

  return dice
end
