#include "cases/shown_outputs.hpp"

#include <fmt/format.h>

namespace assay {

std::optional<Excerpt> ShownOutputs::saved(std::string name, std::string_view text) {
  if (trim(text).empty()) return std::nullopt;
  Spool spool(fmt::format("{}.{}.out", stem_, ++count_));
  spool.add(text);
  return spool.save(std::move(name));
}

void ShownOutputs::add(Verdict& verdict, std::string name, std::string_view text) {
  if (std::optional<Excerpt> excerpt = saved(std::move(name), text))
    verdict.differences.emplace_back(std::move(*excerpt));
}

void ShownOutputs::add(Verdict& verdict, std::string name, Spool& output,
                       std::span<const Assertion> shown) {
  const auto [known, is_new] = spools_.try_emplace(&output);
  if (is_new) {
    known->second = output.is_short()
                        ? saved(std::move(name), framework_.without_chatter(output.end(), shown))
                        : output.save(std::move(name));
  }
  if (known->second) verdict.differences.emplace_back(*known->second);
}

}  // namespace assay
