#include "formats/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/board/board_format.hpp"
#include "formats/ddtt/ddtt_format.hpp"
#include "formats/golden/golden_format.hpp"
#include "formats/list/list_format.hpp"
#include "formats/tap/tap_format.hpp"

namespace assay {

std::span<const Format* const> all_formats() {
  static const std::array formats{&tap::format(), &golden::format(), &list::format(),
                                  &board::format(), &ddtt::format()};
  return formats;
}

const Format& default_format() { return golden::format(); }

const Format& format_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Format* format : all_formats()) {
    if (equal_nocase(format->name(), name)) return *format;
    names.push_back(format->name());
  }
  throw Error(fmt::format(R"(unknown format "{}": use one of {})", name, fmt::join(names, ", ")));
}

const Format* format_claiming(const FoundFile& file) {
  const Format* winner = nullptr;
  Claim best = Claim::none;
  for (const Format* format : all_formats()) {
    if (const Claim claim = format->claim(file); claim > best) {
      winner = format;
      best = claim;
    }
    if (best == Claim::by_extension) break;
  }
  return winner;
}

std::string_view owner_of(const FoundFile& file, std::span<const std::string> variants) {
  for (const Format* format : all_formats()) {
    if (const std::string_view owner = format->owner_of(file, variants); !owner.empty())
      return owner;
  }
  return {};
}

bool marks_test_folder(std::string_view name) {
  return std::ranges::count(all_formats(), name, &Format::folder_mark) != 0;
}

}  // namespace assay
