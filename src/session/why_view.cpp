#include "session/why_view.hpp"

#include <fmt/format.h>

#include "report/json.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t most_reasons = 20;

std::string_view use_of(const TracedInput& input) {
  if (input.aspect == Aspect::listing || input.path.ends_with('/')) return "listed";
  if (input.state.kind == FileKind::absent) return "absent";
  return "read";
}

// By their use, with those of all that it relies on. Only its own writes count.
std::map<std::string_view, std::set<std::string>> files_of(const TestImpact& impact) {
  std::map<std::string_view, std::set<std::string>> files{
      {"absent", {}}, {"listed", {}}, {"read", {}}, {"written", {}}};
  if (impact.recorded == nullptr) return files;
  const InputSet& whole = *impact.recorded->set;
  std::unordered_set<const InputSet*> seen;
  for_each_part(whole, seen, [&](const InputSet& part, const InputSet& owning) {
    for (const TracedInput* input : part.inputs)
      files[input->aspect == Aspect::place ? "written" : use_of(*input)].insert(input->path);
    if (whole.owns(owning)) files["written"].insert(part.written.begin(), part.written.end());
  });
  return files;
}

}  // namespace

void draw_reasons(Page& page, std::span<const Explained> tests, bool files) {
  for (const auto& [test, impact] : tests) {
    const Texts& reasons = impact->reasons;
    page.put(label(*test), Ink::bold);
    page.line(reasons.empty()
                  ? " is unaffected: nothing that it uses has changed since it last passed"
                  : " is affected:");
    const std::size_t shown = files ? reasons.size() : std::min(reasons.size(), most_reasons);
    for (std::size_t i = 0; i < shown; ++i) page.line("    " + reasons[i]);
    if (shown != reasons.size())
      page.line(fmt::format("    and {} more; -v shows all", reasons.size() - shown), Ink::dim);
    if (!files) continue;
    for (const auto& [use, paths] : files_of(*impact)) {
      for (const std::string& path : paths)
        page.put(fmt::format("    {:<9}", use), Ink::dim).line(shown_path(path));
    }
  }
}

std::string reasons_json(std::span<const Explained> tests) {
  return json_document({}, "tests", tests.size(), [&](std::size_t i) {
    const auto& [test, impact] = tests[i];
    const std::string& root = test->settings->root;
    Json entry = json_of(*test);
    entry["affected"] = !impact->reasons.empty();
    entry["reasons"] = impact->reasons;
    for (const auto& [use, paths] : files_of(*impact)) {
      Json& names = entry[std::string(use)] = Json::array();
      for (const std::string& path : paths)
        names.push_back(is_within(path, root) ? relative_path(path, root) : path);
    }
    return entry;
  });
}

}  // namespace assay
