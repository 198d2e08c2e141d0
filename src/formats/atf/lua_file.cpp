#include "formats/atf/lua_file.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <lua.hpp>

#include <unistd.h>
#include "formats/atf/metadata.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

// Lua's errors jump past destructors, and C++'s must not pass through Lua. So a function that Lua
// calls keeps what it owns in the Budget, and catches all.
namespace assay::atf {
namespace {

constexpr int longest_lua_run = 5;  // seconds
constexpr std::size_t most_lua_memory = 256 * mebibyte;

struct Budget {
  double deadline = run_time() + longest_lua_run;
  std::size_t memory = 0;
  Texts answer;
};

Budget& budget_of(lua_State* lua) {
  void* budget = nullptr;
  lua_getallocf(lua, &budget);
  return *static_cast<Budget*>(budget);
}

void* allocate(void* own, void* block, std::size_t old_size, std::size_t size) {
  std::size_t& used = static_cast<Budget*>(own)->memory;
  const std::size_t others = used - (block != nullptr ? old_size : 0);
  if (size > most_lua_memory - others) return nullptr;
  if (size == 0) std::free(block);
  void* moved = size != 0 ? std::realloc(block, size) : nullptr;
  if (moved != nullptr || size == 0) used = others + size;
  return moved;
}

// Once it is late, every instruction fails, so that pcall cannot go on.
void check_time(lua_State* lua, lua_Debug* /*place*/) {
  if (run_time() < budget_of(lua).deadline) return;
  lua_sethook(lua, check_time, LUA_MASKCOUNT, 1);
  luaL_where(lua, 0);
  lua_pushfstring(lua, "it has run for %d seconds", longest_lua_run);
  lua_concat(lua, 2);
  lua_error(lua);
}

int lua_exists(lua_State* lua) {
  const char* path = luaL_checkstring(lua, 1);
  lua_pushboolean(lua, static_cast<int>(access(path, F_OK) == 0));
  return 1;
}

// A list of names, or nothing.
int lua_files(lua_State* lua) {
  const char* folder = luaL_checkstring(lua, 1);
  Texts& names = budget_of(lua).answer;
  try {
    names = {".", ".."};
    for (FolderEntry& entry : list_folder(folder)) names.push_back(std::move(entry.name));
  } catch (const Error&) {
    return 0;
  }
  lua_newtable(lua);
  for (lua_Integer number = 0; const std::string& name : names) {
    lua_pushstring(lua, name.c_str());
    lua_rawseti(lua, -2, ++number);
  }
  return 1;
}

// What is wrong; empty if nothing is.
int lua_check(lua_State* lua) {
  const char* name = luaL_checkstring(lua, 1);
  const char* value = luaL_checkstring(lua, 2);
  Texts& answer = budget_of(lua).answer;
  answer = {property_problem(name, value)};
  lua_pushstring(lua, answer.front().c_str());
  return 1;
}

std::string text_at(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text =
      lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &size) : nullptr;
  return text != nullptr ? std::string(text, size) : "an error that is no text";
}

void push_host(lua_State* lua) {
  for (const auto& [name, open] : {std::pair<const char*, lua_CFunction>{"_G", luaopen_base},
                                   {"string", luaopen_string},
                                   {"table", luaopen_table}}) {
    luaL_requiref(lua, name, open, 1);
    lua_pop(lua, 1);
  }
  lua_newtable(lua);
  for (const auto& [name, function] : {std::pair<const char*, lua_CFunction>{"exists", lua_exists},
                                       {"files", lua_files},
                                       {"check", lua_check}}) {
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
  }
}

// Lua would shorten a long path, so it knows the file by this name.
constexpr std::string_view chunk_name = "\1";

[[noreturn]] void throw_lua_error(lua_State* lua, const std::string& path) {
  const std::string text = text_at(lua, -1);
  std::string_view rest = text;
  Diagnostic fault{.file = shown_path(path)};
  if (consume(rest, chunk_name) && consume(rest, ":"))
    fault.line = consume_number(rest).value_or(0);
  if (fault.line != 0) consume(rest, ":");
  fault.message = replace_all(trim(rest), chunk_name, fault.file);
  throw Error(std::move(fault));
}

}  // namespace

std::vector<NamedTexts> run_lua_file(std::string_view prelude, const std::string& path) {
  std::string text(without_bom(read_file(path)));
  if (text.starts_with('#')) text.insert(0, "--");
  Budget budget;
  const std::unique_ptr<lua_State, void (*)(lua_State*)> state(lua_newstate(allocate, &budget),
                                                               lua_close);
  lua_State* lua = state.get();
  if (lua == nullptr) throw Error("cannot start Lua");
  const std::string name = fmt::format("={}", chunk_name);
  if (luaL_loadbufferx(lua, prelude.data(), prelude.size(), "=assay", "t") != LUA_OK ||
      luaL_loadbufferx(lua, text.data(), text.size(), name.c_str(), "t") != LUA_OK)
    throw_lua_error(lua, path);
  lua_pushstring(lua, path.c_str());
  push_host(lua);
  constexpr int instructions_between_checks = 10'000;
  lua_sethook(lua, check_time, LUA_MASKCOUNT, instructions_between_checks);
  if (lua_pcall(lua, 3, 1, 0) != LUA_OK) throw_lua_error(lua, path);
  std::vector<NamedTexts> rows;
  for (lua_Integer number = 1; lua_rawgeti(lua, 1, number) == LUA_TTABLE;
       ++number, lua_pop(lua, 1)) {
    NamedTexts& row = rows.emplace_back();
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1))
      row[text_at(lua, -2)] = text_at(lua, -1);
  }
  return rows;
}

}  // namespace assay::atf
