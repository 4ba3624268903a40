-- Fields that cannot simply be assigned. Lua sees an assignment only if the table lacks the key, so they are kept
-- in a second table, between the object and its class. Reading one costs no call.

---@param object table Its own fields stay open.
---@param fields table The guarded ones.
---@param class table The metatable with the methods, which `getmetatable` goes on giving.
---@param assign? fun(object: any, key: any, value: any) By default the class's `__newindex`.
---@return any object
return function(object, fields, class, assign)
  return setmetatable(object, {
    __index = setmetatable(fields, { __index = class.__index }),
    __newindex = assign or class.__newindex,
    __tostring = class.__tostring,
    __name = class.__name,
    __metatable = class,
  })
end
