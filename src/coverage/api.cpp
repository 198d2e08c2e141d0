#include "coverage/api.hpp"

#include <algorithm>
#include <array>

#include "model/text.hpp"
#include "sys/path.hpp"

namespace assay::coverage {

Api parse_api(std::string_view text, std::string_view default_module) {
  const std::size_t dot = text.rfind('.');
  if (dot == std::string_view::npos) return {std::string(default_module), std::string(text)};
  return {std::string(text.substr(0, dot)), std::string(text.substr(dot + 1))};
}

std::string module_key(std::string_view module) {
  const std::string lowered = lower(module) + ".";
  std::string_view key = lowered;
  key = key.substr(0, std::min({key.find(".so."), key.find(".dll."), key.size() - 1}));
  if (key.size() > 3) consume(key, "lib");
  return std::string(key);
}

bool answers(const Api& api, const Api& question) {
  // A DDTT grammar goes by its path, its file's name or its stem, and ignores letter case.
  if (ends_with_nocase(api.module, ".gra")) {
    const std::array<std::string_view, 4> names{"", api.module, file_name(api.module),
                                                stem_of(api.module)};
    return equal_nocase(api.name, question.name) && nearest(question.module, names).distance == 0;
  }
  return api.name == question.name &&
         (question.module.empty() || module_key(api.module) == module_key(question.module));
}

}  // namespace assay::coverage
