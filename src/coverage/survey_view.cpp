#include "coverage/survey_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/json.hpp"
#include "report/visible.hpp"

namespace assay::coverage {
namespace {

template <typename Visit>
void for_each_in_focus(const Survey& survey, const Focus& focus, Visit visit) {
  for (const auto& entry : survey.modules) {
    for (const auto& [name, status] : entry.second.apis) {
      const Api api{entry.second.name, name};
      const auto asked = [&](const Api& question) { return answers(api, question); };
      if (!focus.apis.empty() && std::ranges::none_of(focus.apis, asked)) continue;
      if (!focus.untested || status.tests.empty()) visit(api, status);
    }
  }
}

void draw_covering_tests(Page& page, const Survey& survey, const Focus& focus) {
  std::set<std::string> ids;
  for (const Api& question : focus.apis) {
    bool covered = false;
    for_each_in_focus(survey, {{question}}, [&](const Api& /*api*/, const ApiStatus& status) {
      ids.insert(status.tests.begin(), status.tests.end());
      covered = covered || !status.tests.empty();
    });
    if (covered) continue;
    warn(fmt::format("no test covers {}{}{}", question.module, question.module.empty() ? "" : ".",
                     question.name));
  }
  for (const std::string& id : ids) page.line(id);
}

void draw_statistics(Page& page, const Survey& survey) {
  std::size_t width = 6;
  for (const auto& [key, module] : survey.modules) {
    width = std::max(width, width_of(printable(module.name)));
  }
  const auto row = [&](std::string_view name, const auto&... cells) {
    return fmt::format("{}{:>7}{:>8}{:>10}{:>10}{:>9}", pad_to_width(printable(name), width),
                       cells...);
  };
  page.line(row("module", "tests", "tested", "untested", "exported", "covered"), Ink::bold);
  for (const auto& [key, module] : survey.modules) {
    const std::size_t tested = module.tested();
    const std::size_t exported = module.exported();
    // Rounded down, so that 100% means all.
    page.line(module.has_export_list ? row(module.name, module.tests(), tested, exported - tested,
                                           exported, fmt::format("{}%", 100 * tested / exported))
                                     : row(module.name, module.tests(), tested, "-", "-", "-"));
  }
  page.line(fmt::format("{} of {} with a coverage block or a DDTT call",
                        survey.tests - survey.silent_tests, count_of(survey.tests, "test")));
}

}  // namespace

void draw_survey(Page& page, const Survey& survey, const Focus& focus) {
  if (!focus.apis.empty()) {
    draw_covering_tests(page, survey, focus);
    return;
  }
  bool any = false;
  for_each_in_focus(survey, {.untested = true}, [&](const Api& api, const ApiStatus& status) {
    const bool of_grammar = survey.modules.at(module_key(api.module)).is_grammar;
    if (!focus.untested && !of_grammar) return;
    page.put(api.module).put(".").put(api.name).put(status.stub ? "  (stub)" : "", Ink::dim);
    page.line(of_grammar ? "  (no script calls it)" : "", Ink::dim);
    any = true;
  });
  if (any) page.line();
  draw_statistics(page, survey);
}

std::string survey_json(const Survey& survey, const Focus& focus) {
  Json modules = Json::array();
  for (const auto& entry : survey.modules) {
    const Module& module = entry.second;
    const auto if_listed = [&](std::size_t count) {
      return module.has_export_list ? Json(count) : Json();
    };
    modules.push_back({{"name", module.name},
                       {"tests", module.tests()},
                       {"tested", module.tested()},
                       {"untested", if_listed(module.exported() - module.tested())},
                       {"exported", if_listed(module.exported())},
                       {"stubs", if_listed(module.stubs())}});
  }
  Json apis = Json::array();
  for_each_in_focus(survey, focus, [&](const Api& api, const ApiStatus& status) {
    const bool listed = survey.modules.at(module_key(api.module)).has_export_list;
    apis.push_back({{"module", api.module},
                    {"name", api.name},
                    {"exported", listed ? Json(status.exported) : Json()},
                    {"stub", status.stub},
                    {"tests", status.tests}});
  });
  return dumped(
             {{"schema", 1}, {"modules", modules}, {"apis", apis}, {"warnings", survey.warnings}}) +
         "\n";
}

}  // namespace assay::coverage
