-- What a Kyuafile may call, as kyuafile(5) has it. The result has a row for each program, with its
-- properties, and one for each include. Names that start with a space are no properties.
local kyuafile, path, host = ...
-- The file may replace any of these.
local error, pairs, tostring, type, match, gsub = error, pairs, tostring, type, string.match, string.gsub

local rows = {}
local version, suite

local function tidy(text)
  if type(text) ~= "string" and type(text) ~= "number" or text == "" then
    error("a path must be a string that is not empty", 3)
  end
  return (gsub(gsub(text, "/+", "/"), "(.)/$", "%1"))
end

local function dirname(text)
  local folder = match(text, "^(.*)/")
  return folder == "" and "/" or folder or "."
end

local function from_here(text)
  return match(text, "^/") and text or dirname(path) .. "/" .. text
end

unpack, loadstring = table.unpack, load -- Kyua may have an older Lua

function print() end -- standard output may hold a report

function syntax(first, second)
  if version then error("syntax() can be called only once", 2) end
  if not (first == 2 and second == nil or first == "kyuafile" and second == 1) then
    error("expected syntax(2)", 2)
  end
  version = true
end

function test_suite(name)
  if suite then error("test_suite() can be called only once", 2) end
  if type(name) ~= "string" then error("test_suite() takes a name", 2) end
  suite = name
end

function current_kyuafile() return path end

function include(file)
  file = tidy(file)
  if match(file, "^/") then error("include() takes a relative path", 2) end
  rows[#rows + 1] = { [" include"] = file }
end

for _, interface in pairs({ "atf", "plain", "tap" }) do
  _G[interface .. "_test_program"] = function(properties)
    if type(properties) ~= "table" or type(properties.name) ~= "string" then
      error(interface .. "_test_program takes a table with a name", 2)
    end
    local name = tidy(properties.name)
    if match(name, "/") then error('the name "' .. name .. '" cannot hold a folder', 2) end
    local row = { [" interface"] = interface, [" name"] = name }
    row[" suite"] = properties.test_suite or suite
    if type(row[" suite"]) ~= "string" then
      error("call test_suite() first, or give " .. name .. " a test_suite", 2)
    end
    for key, value in pairs(properties) do
      if type(key) ~= "string" or not match(" string number boolean ", " " .. type(value) .. " ") then
        error("a property needs a name, and a string, a number or a boolean as its value", 2)
      end
      if key ~= "name" and key ~= "test_suite" then
        row[key] = tostring(type(value) == "number" and (value >= 1 or value == 0) and value // 1 | 0 or value)
        local problem = host.check(key, row[key])
        if problem ~= "" then error(problem, 2) end
      end
    end
    rows[#rows + 1] = row
  end
end

fs = {
  basename = function(text) return match(tidy(text), "[^/]*$") end,
  dirname = function(text) return dirname(tidy(text)) end,
  exists = function(text) return host.exists(from_here(tidy(text))) end,
  is_absolute = function(text) return match(tidy(text), "^/") ~= nil end,
  join = function(first, second)
    if match(tidy(second), "^/") then error("fs.join() cannot add an absolute path", 2) end
    return tidy(tidy(first) .. "/" .. second)
  end,
  files = function(text)
    local names = host.files(from_here(tidy(text)))
    if not names then error("cannot read the folder " .. text, 2) end
    local count = 0
    return function()
      count = count + 1
      return names[count]
    end
  end,
}

kyuafile()
if not version then error("it never calls syntax(2)", 0) end
return rows
