#include "settings/target_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "match/glob.hpp"
#include "match/regex.hpp"
#include "settings/core_keys.hpp"
#include "settings/toml_value.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

std::string read_size(const TomlValue& value) {
  if (!value.node().is_string() || !parse_size(value.string()))
    value.must_be(R"(a size such as "512M" or "2G")");
  return value.string();
}

}  // namespace

const TargetKeys target_keys;

SshAddress parse_ssh_url(std::string_view url) {
  const auto refuse = [] { throw Error("a target must have the form ssh://[USER@]HOST[:PORT]"); };
  if (!consume_nocase(url, "ssh://")) refuse();
  if (url.ends_with('/')) url.remove_suffix(1);
  SshAddress address;
  if (const std::size_t at = url.rfind('@'); at != std::string_view::npos) {
    address.user = url.substr(0, at);
    url.remove_prefix(at + 1);
    if (address.user.empty()) refuse();
  }
  const bool is_bracketed = consume(url, "[");
  address.host = url.substr(0, url.find(is_bracketed ? ']' : ':'));
  url.remove_prefix(address.host.size());
  if (is_bracketed && !consume(url, "]")) refuse();
  if (consume(url, ":")) {
    const std::uint64_t port = consume_number(url).value_or(0);
    if (port == 0 || port > UINT16_MAX) refuse();
    address.port = std::to_string(port);
  }
  const auto is_plain = [](char c) { return is_word(c) || contains("-.:%", c); };
  if (!url.empty() || address.host.empty() || address.host.starts_with('-') ||
      !std::ranges::all_of(address.host, is_plain))
    refuse();
  return address;
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  const std::uint64_t count = consume_number(text).value_or(0);
  const std::size_t unit =
      text.size() == 1 ? std::string_view("kmgt").find(lower(text)) : std::string_view::npos;
  if (count == 0 || count >= 8 * mebibyte || unit == std::string_view::npos) return std::nullopt;
  return count << (10 * (unit + 1));
}

Texts read_targets(const TomlValue& value) {
  Texts urls;
  for (const TomlValue& item : value.items())
    item.blame_for([&] { urls.push_back(parse_target(item.string())); });
  return urls;
}

Texts read_target_command(const TomlValue& value) {
  if (value.node().is_array() && value.items().empty()) return {};
  const CommandLine line = read_command(value);
  if (line.shell) return line.words;
  std::string text;
  for (const std::string& word : line.words) text += (text.empty() ? "" : " ") + shell_quote(word);
  return {text};
}

OutputReferences read_vm_member(const TomlValue& member) {
  static constexpr auto names =
      std::to_array<std::string_view>({"kernel", "modules", "qemu", "load", "disks", "qemu-args",
                                       "kernel-args", "memory", "cpus", "guests"});
  const std::string name(member.key());
  if (name == "kernel" || name == "modules" || name == "qemu")
    return {{name, {read_template(member)}}};
  if (name == "memory") return {{name, {read_size(member)}}};
  if (name == "cpus" || name == "guests") return {{name, {std::to_string(read_count(member))}}};
  if (std::ranges::count(names, name) == 0)
    member.fail(fmt::format(R"(unknown key "{}" in "vm"; the nearest known one is "{}")", name,
                            nearest(name, names).word));
  return {{name, read_list<read_template>(member)}};
}

std::string read_pattern(const TomlValue& value) {
  value.blame_for([&] { parse_pattern(value.string()); });
  return value.string();
}

std::string parse_target(const std::string& word) {
  parse_ssh_url(word);
  return word;
}

std::string parse_kernel(const std::string& word) {
  if (!is_file(word)) throw Error("no such file");
  return parse_path(word);
}

std::string parse_module(const std::string& word) {
  return contains(word, ".ko") && !word.starts_with('/') ? as_template(join(start_folder(), word))
                                                         : as_template(word);
}

std::string parse_disk(const std::string& word) {
  if (parse_size(word)) return word;
  if (!is_file(word)) throw Error("it must be a size such as 64M, or an image file");
  return parse_path(word);
}

std::string parse_pattern(const std::string& word) {
  if (Regex(word).found_in("")) throw Error("that pattern would excuse everything");
  return word;
}

std::string parse_glob(const std::string& word) {
  return word.starts_with('/') ? word : join(as_template(glob_quote(start_folder())), word);
}

Venue venue_of(const Settings& settings) {
  const OutputReferences& vm = target_keys.vm.of(settings);
  const auto kernel = vm.find("kernel");
  const bool flags_guest = target_keys.kernel.is_set(settings);
  const bool is_guest = flags_guest || (kernel != vm.end() && !kernel->second.front().empty());
  const bool is_bare =
      !target_keys.target.of(settings).empty() || !target_keys.command.of(settings).empty();
  if (!is_guest || !is_bare)
    return is_guest ? Venue::guest : is_bare ? Venue::bare_target : Venue::home;
  if (flags_guest ==
      (target_keys.target.is_flagged(settings) || target_keys.command.is_flagged(settings))) {
    throw Error(
        flags_guest
            ? "tests run either on a target or in a guest: give --vm or --target, and not both"
            : fmt::format(
                  R"({}: tests run either on a target or in a guest; switch one off with target = [], )"
                  R"(target-command = [] or vm.kernel = "")",
                  settings.origins.at("vm.kernel").place));
  }
  return flags_guest ? Venue::guest : Venue::bare_target;
}

bool watches_kernel(const Test& test) {
  if (!core_keys.skip.of(test).empty()) return false;
  const bool is_set = target_keys.watch.is_set(*test.settings);
  return is_set ? target_keys.watch.of(test) : venue_of(test) == Venue::guest;
}

}  // namespace assay
