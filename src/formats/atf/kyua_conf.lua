-- What a kyua.conf may do: assign to variables, whose tables come into being as they are named.
-- The result is one row, with names such as "test_suites.SUITE.KEY".
local conf = ...
local error, setmetatable, tostring, type = error, setmetatable, tostring, type

local values = {}

local function tree(prefix)
  return {
    __index = function(_, key)
      return values[prefix .. key] or setmetatable({}, tree(prefix .. key .. "."))
    end,
    __newindex = function(_, key, value)
      if type(value) == "table" or type(value) == "function" or value == nil then
        error(prefix .. key .. " must be a string, a number or a boolean", 2)
      end
      values[prefix .. key] = tostring(value)
    end,
  }
end

function print() end
function syntax() end

setmetatable(_G, tree(""))
conf()
return { values }
