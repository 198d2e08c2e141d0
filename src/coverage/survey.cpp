#include "coverage/survey.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/registry.hpp"

namespace assay::coverage {
namespace {

Module& module_in(Survey& survey, const std::string& name) {
  return survey.modules.try_emplace(module_key(name), Module{.name = name}).first->second;
}

void add_exports(Survey& survey, std::span<const Export> exports) {
  for (const Export& each : exports) {
    Module& module = module_in(survey, each.api.module);
    module.has_export_list = true;
    module.is_grammar = each.of_grammar;
    ApiStatus& status = module.apis[each.api.name];
    // A name repeats for each architecture, and is a stub only if it is one in all.
    status.stub = each.stub && (status.stub || !status.exported);
    status.exported = true;
  }
}

std::string unexported_warning(const ApiClaim& claim, const Module& module) {
  std::vector<std::string_view> names;
  for (const auto& [name, status] : module.apis) {
    if (status.exported) names.push_back(name);
  }
  const Nearest guess = nearest(claim.api.name, names);
  return fmt::format("{}:{}: {}.{} is claimed, but is not exported{}", claim.file, claim.line,
                     module.name, claim.api.name,
                     guess.distance <= 2 ? fmt::format("; is it {}?", guess.word) : "");
}

}  // namespace

std::size_t Module::exported() const {
  return std::ranges::count_if(apis, [](const auto& api) { return api.second.exported; });
}

std::size_t Module::tested() const {
  return std::ranges::count_if(apis, [this](const auto& api) {
    return !api.second.tests.empty() && (api.second.exported || !has_export_list);
  });
}

std::size_t Module::stubs() const {
  return std::ranges::count_if(apis, [](const auto& api) { return api.second.stub; });
}

std::size_t Module::tests() const {
  std::set<std::string_view> ids;
  for (const auto& api : apis) ids.insert(api.second.tests.begin(), api.second.tests.end());
  return ids.size();
}

Survey survey(std::span<const Test> tests, std::span<const std::string> export_lists,
              Broken broken) {
  Survey result;
  for (const std::string& list : export_lists) {
    const std::vector<Export> exports = read_exports(list);
    if (exports.empty()) result.warnings.push_back(list + ": it exports no names");
    add_exports(result, exports);
  }
  std::map<std::string, std::vector<ApiClaim>> claims_by_id;
  Sources sources;
  for (const Test& test : tests) {
    const auto [entry, fresh] = claims_by_id.try_emplace(test.id.text());
    if (!fresh) continue;  // another variant
    try {
      add_exports(result, format_named(test.format).coverage_of(test).functions);
      entry->second = claims_of(test, sources);
    } catch (const Error& error) {
      if (broken == Broken::error) throw;
      result.warnings.emplace_back(error.what());
    }
  }
  for (const auto& [id, claims] : claims_by_id) {
    ++result.tests;
    if (claims.empty()) ++result.silent_tests;
    for (const ApiClaim& claim : claims) {
      Module& module = module_in(result, claim.api.module);
      ApiStatus& status = module.apis[claim.api.name];
      status.tests.emplace(id);
      if (module.has_export_list && !status.exported) {
        result.warnings.push_back(unexported_warning(claim, module));
      }
    }
  }
  // A library's file is often named otherwise than the folder of its tests.
  for (const auto& [key, claimed] : result.modules) {
    for (const auto& [other_key, listed] : result.modules) {
      if (claimed.has_export_list || !listed.has_export_list || listed.is_grammar ||
          listed.tests() != 0)
        continue;
      const auto& exported = listed.apis;
      if (std::ranges::none_of(claimed.apis,
                               [&](const auto& api) { return exported.contains(api.first); })) {
        continue;
      }
      result.warnings.push_back(
          fmt::format("no test names the module {0}; if it is {1}, pass --exports {1}=FILE",
                      listed.name, claimed.name));
    }
  }
  return result;
}

}  // namespace assay::coverage
