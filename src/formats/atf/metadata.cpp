#include "formats/atf/metadata.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

namespace assay::atf {
namespace {

enum class ValueKind { text, boolean, seconds, bytes, paths, user };

struct Property {
  std::string_view name;
  std::string_view in_atf;
  ValueKind kind = ValueKind::text;
  std::string_view fallback;
};

constexpr auto known_properties = std::to_array<Property>({
    {"allowed_architectures", "require.arch"},
    {"allowed_platforms", "require.machine"},
    {"description", "descr"},
    {"execenv", "execenv"},
    {"execenv_jail_params", "execenv.jail.params"},
    {"has_cleanup", "has.cleanup", ValueKind::boolean, "false"},
    {"is_exclusive", "is.exclusive", ValueKind::boolean, "false"},
    {"required_configs", "require.config"},
    {"required_disk_space", "require.diskspace", ValueKind::bytes, "0"},
    {"required_files", "require.files", ValueKind::paths},
    {"required_kmods", "require.kmods"},
    {"required_memory", "require.memory", ValueKind::bytes, "0"},
    {"required_programs", "require.progs", ValueKind::paths},
    {"required_user", "require.user", ValueKind::user},
    {"timeout", "timeout", ValueKind::seconds, "300"},
});

// What it should have been; empty if it is fine.
std::string_view wanted_value(ValueKind kind, std::string_view value) {
  const auto is_relative = [](std::string_view path) {
    return !path.starts_with('/') && contains(path, '/');
  };
  switch (kind) {
    case ValueKind::text: return {};
    case ValueKind::boolean: return value == "true" || value == "false" ? "" : "true or false";
    case ValueKind::seconds:
      return consume_number(value) && value.empty() ? "" : "a whole number of seconds";
    case ValueKind::bytes: return bytes_in(value) ? "" : "a size, such as 2G";
    case ValueKind::paths:
      return std::ranges::any_of(split_words(value), is_relative) ? "absolute paths or plain names"
                                                                  : "";
    case ValueKind::user:
      return value.empty() || value == "root" || value == "unprivileged" ? ""
                                                                         : "root or unprivileged";
  }
  return {};
}

std::string value_problem(std::string_view name, ValueKind kind, std::string_view value) {
  const std::string_view wanted = wanted_value(kind, value);
  return wanted.empty() ? ""
                        : fmt::format(R"({} must be {}, not "{}")", name, wanted, clip(value, 100));
}

void add_property(AtfCase& own, std::string_view name, std::string_view value) {
  if (name.starts_with("X-") && name.size() > 2) return;
  const auto* known = std::ranges::find(known_properties, name, &Property::in_atf);
  const std::string problem = known == known_properties.end()
                                  ? fmt::format(R"(the property "{}" is unknown)", clip(name, 100))
                                  : value_problem(name, known->kind, value);
  if (!problem.empty()) throw Error(fmt::format("in the case {}, {}", own.name, problem));
  if (value != known->fallback && known->name != "description")
    own.properties[std::string(known->name)] = value;
}

}  // namespace

std::string property_problem(std::string_view name, std::string_view value) {
  if (name.starts_with("custom.")) return {};
  const auto* known = std::ranges::find(known_properties, name, &Property::name);
  return known == known_properties.end()
             ? fmt::format(R"(the property "{}" is unknown)", clip(name, 100))
             : value_problem(name, known->kind, value);
}

std::string_view property_of(const NamedTexts& properties, const std::string& name) {
  const auto given = properties.find(name);
  return given != properties.end()
             ? given->second
             : std::ranges::find(known_properties, name, &Property::name)->fallback;
}

std::optional<double> bytes_in(std::string_view text) {
  const std::size_t power =
      text.empty() ? std::string_view::npos : std::string_view("kmgt").find(lower(text).back());
  if (power != std::string_view::npos) text.remove_suffix(1);
  double number = 0;
  const char* end = std::to_address(text.end());
  const auto read =
      std::from_chars(std::to_address(text.begin()), end, number, std::chars_format::fixed);
  if (read.ec != std::errc() || read.ptr != end || !std::isfinite(number) || number < 0)
    return std::nullopt;
  return std::ldexp(number, 10 * static_cast<int>(power + 1));
}

std::vector<AtfCase> read_case_list(std::string_view text) {
  if (!consume(text, "Content-Type: application/X-atf-tp; version=\"1\"\n\n"))
    throw Error(fmt::format(R"(its list does not start as ATF's do, but with "{}")",
                            clip(text.substr(0, text.find('\n')), 100)));
  if (!text.empty() && !text.ends_with('\n')) throw Error("its list is cut short");
  std::vector<AtfCase> cases;
  std::set<std::string_view> seen;  // in this case
  for (std::string_view line : split_lines(text)) {
    line.remove_suffix(1);
    if (line.empty() && !seen.empty()) {
      seen.clear();
      continue;
    }
    const std::size_t colon = line.find(": ");
    const std::string_view name = line.substr(0, colon);
    const std::string_view value = colon == std::string_view::npos ? "" : line.substr(colon + 2);
    const bool is_first = seen.empty();
    if (colon == std::string_view::npos || !seen.insert(name).second ||
        (is_first && (name != "ident" || value.empty())))
      throw Error(fmt::format(R"(its list has the stray line "{}")", clip(line, 100)));
    if (is_first) {
      cases.push_back({std::string(value)});
    } else {
      add_property(cases.back(), name, value);
    }
  }
  // A program runs the first case of a name.
  std::set<std::string> names;
  std::erase_if(cases, [&](const AtfCase& each) { return !names.insert(each.name).second; });
  return cases;
}

}  // namespace assay::atf
