#include "formats/ctest/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "formats/ctest/cmake_text.hpp"
#include "sys/file.hpp"
#include "sys/job_server.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"

namespace assay::ctest {
namespace {

constexpr std::string_view recorder =
#include "formats/ctest/recorder.cmake.inc"
    ;

constexpr std::string_view record_command =
#include "formats/ctest/record.cmake.inc"
    ;

std::string recording_commands() {
  const std::string common =
      replace_all(replace_all(record_command, "%START%", "\x1e"), "%|%", "\x1f");
  std::string text;
  for (const std::string_view command :
       {"add_test", "set_tests_properties", "set_directory_properties", "_assay_note"})
    text += replace_all(replace_all(common, "%COMMAND%", command), "%NAME%",
                        replace_all(command, "_assay_", ""));
  return text;
}

using Fields = std::span<const std::string_view>;

// Setting one of these again adds to it.
constexpr std::array<std::string_view, 12> list_properties{"DEPENDS",
                                                           "ENVIRONMENT",
                                                           "ENVIRONMENT_MODIFICATION",
                                                           "FAIL_REGULAR_EXPRESSION",
                                                           "FIXTURES_CLEANUP",
                                                           "FIXTURES_REQUIRED",
                                                           "FIXTURES_SETUP",
                                                           "LABELS",
                                                           "PASS_REGULAR_EXPRESSION",
                                                           "REQUIRED_FILES",
                                                           "RESOURCE_LOCK",
                                                           "SKIP_REGULAR_EXPRESSION"};

void set_property(CtestRecipe& recipe, std::string_view name, std::string_view value) {
  if (name.starts_with('_')) return;
  Texts& values = recipe.properties[std::string(name)];
  if (std::ranges::count(list_properties, name) == 0) {
    values = {std::string(value)};
  } else {
    std::ranges::move(list_items(value), std::back_inserter(values));
  }
}

std::vector<std::string_view> fields_of(std::string_view record) {
  std::vector<std::string_view> fields;
  for (std::size_t end = record.find('\x1f'); end != std::string_view::npos;
       end = record.find('\x1f')) {
    fields.push_back(record.substr(0, end));
    record.remove_prefix(end + 1);
  }
  return fields;
}

class DeclarationReader {
 public:
  void read_listing(const nlohmann::json& listing) {
    for (const nlohmann::json& test : listing.at("tests")) {
      DeclaredTest& declared = add(test.at("name").get<std::string>(), {});
      declared.recipe.command = test.value("command", Texts{declared.name});
      for (const nlohmann::json& property : test.value("properties", nlohmann::json::array())) {
        const nlohmann::json& value = property.at("value");
        Texts& texts = declared.recipe.properties[property.at("name").get<std::string>()];
        for (const nlohmann::json& item : value.is_array() ? value : nlohmann::json::array({value}))
          texts.push_back(item.is_string() ? item.get<std::string>() : item.dump());
      }
    }
  }

  void read_record(Fields fields) {
    constexpr std::size_t head = 3;
    constexpr std::uint64_t always_written = 6;
    std::string_view digits = fields.size() < head ? "" : fields[2];
    const std::uint64_t count = consume_number(digits).value_or(0);
    if (count == 0 || count > fields.size() ||
        fields.size() != head + (count > always_written ? count + 1 : always_written))
      throw Error("a command has no arguments, or holds the control character 30 or 31");
    const std::string_view command = fields[0];
    const std::string_view folder = fields[1];
    const Fields arguments = fields.subspan(head, count);
    if (command == "add_test") {
      if (arguments.size() < 2)
        throw Error(fmt::format("the test {} has no command", arguments[0]));
      add(std::string(arguments[0]), folder)
          .recipe.command.assign(arguments.begin() + 1, arguments.end());
    } else if (command == "note" && arguments.size() == 2) {
      read_note(arguments[0], arguments[1]);
    } else {
      read_properties(command == "set_directory_properties" ? folder : "", arguments);
    }
  }

  Declarations finish() && {
    std::erase_if(all_.tests,
                  [&](const DeclaredTest& test) { return ignored_.contains(test.name); });
    return std::move(all_);
  }

 private:
  DeclaredTest& add(std::string name, std::string_view folder) {
    by_name_[name].push_back(all_.tests.size());
    return all_.tests.emplace_back(DeclaredTest{std::move(name), std::string(folder)});
  }

  void read_note(std::string_view kind, std::string_view text) {
    if (kind == "resources") all_.resource_file = text;
    if (kind == "before") all_.commands_before = list_items(text);
    if (kind == "after") all_.commands_after = list_items(text);
    if (kind != "ignore") return;
    for (std::string& name : list_items(text)) ignored_.insert(std::move(name));
  }

  // With a folder, they are those of the tests that run there, and only labels count.
  void read_properties(std::string_view folder, Fields arguments) {
    const auto keyword = std::ranges::find(arguments, "PROPERTIES");
    if (keyword == arguments.end()) throw Error("a command that sets properties lacks PROPERTIES");
    std::vector<std::size_t> indexes;
    for (const std::string_view name : Fields(arguments.begin(), keyword)) {
      if (const auto named = by_name_.find(name); named != by_name_.end())
        indexes.insert(indexes.end(), named->second.begin(), named->second.end());
    }
    for (std::size_t i = 0; !folder.empty() && i < all_.tests.size(); ++i) {
      if (all_.tests[i].folder == folder) indexes.push_back(i);
    }
    for (Fields pairs(keyword + 1, arguments.end()); pairs.size() > 1; pairs = pairs.subspan(2)) {
      if (!folder.empty() && pairs[0] != "LABELS") continue;
      for (const std::size_t index : indexes)
        set_property(all_.tests[index].recipe, pairs[0], pairs[1]);
    }
  }

  Declarations all_;
  std::map<std::string, std::vector<std::size_t>, std::less<>> by_name_;
  std::set<std::string> ignored_;
};

std::string cmake_quoted(std::string text) {
  for (const char* special : {"\\", "\"", "$"})
    text = replace_all(text, special, fmt::format("\\{}", special));
  return fmt::format(R"("{}")", text);
}

}  // namespace

Declarations parse_declarations(std::string_view records, std::string_view listing) try {
  DeclarationReader reader;
  // What the folder's own files print comes before it.
  const std::size_t start = listing.starts_with("{\n") ? 0 : listing.rfind("\n{\n");
  if (start != std::string_view::npos)
    reader.read_listing(nlohmann::json::parse(listing.substr(start)));
  for (const std::string_view record : split_words(records, "\x1e"))
    reader.read_record(fields_of(record));
  return std::move(reader).finish();
} catch (const nlohmann::json::exception& error) {
  throw Error(fmt::format("ctest's listing is not as expected: {}", error.what()));
}

Declarations read_declarations(const std::string& ctest, const std::string& folder,
                               const std::string& config) {
  const TemporaryFolder scratch;
  const std::string log = join(scratch.path(), "records");
  const std::string wrapper = join(scratch.path(), "CTestTestfile.cmake");
  create_file(wrapper);
  append_to_file(
      wrapper, fmt::format("set(_assay_folder {})\nset(_assay_log {})\n{}{}", cmake_quoted(folder),
                           cmake_quoted(log), recording_commands(), recorder));
  Command command{{ctest, "--show-only=json-v1"}, scratch.path(), outside_make()};
  if (!config.empty()) command.argv.insert(command.argv.end(), {"-C", config});
  const std::string listing = output_of(command);
  // CMake goes on after some errors, and ctest may still exit with 0.
  if (!exists(log + ".env")) throw Error("ctest did not get to the end of its files");
  Declarations declarations = parse_declarations(read_file(log), listing);
  declarations.env = changes_to(read_file(log + ".env"));
  return declarations;
}

}  // namespace assay::ctest
