// The tests of a folder that Meson has configured.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/build_entry.hpp"
#include "formats/launch.hpp"
#include "formats/meson/meson_entries.hpp"
#include "formats/meson/meson_run.hpp"
#include "formats/staleness.hpp"
#include "settings/core_keys.hpp"
#include "settings/flag_values.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::meson {
namespace {

constexpr Release oldest_release = 61;
constexpr Release first_unknown_release = 200;

struct MesonKeys : KeyTable {
  Key<std::string> setup{
      *this,
      {.name = "test-setup",
       .read = read_string,
       .scope = Scope::suite,
       .flag = {"--test-setup", "NAME", "Meson's test setup, as for meson test --setup"},
       .parse = parse_text}};
};

const MesonKeys meson_keys;

std::string ninja_program() { return env_value("NINJA").value_or("ninja"); }

class MesonFolder final : public BuildFolder {
 public:
  MesonFolder(const std::string& folder, const std::string& setup_name, const Warn& warn)
      : BuildFolder(folder) {
    MesonFacts facts{.folder = folder, .setup = setup_name};
    read("meson-info/meson-info.json",
         [&](const std::string& text) { read_info(nlohmann::json::parse(text), facts); });
    require_unmoved(folder, configured_at_, mending_command());
    if (facts.release < oldest_release || facts.release >= first_unknown_release) {
      throw_unusable(
          folder,
          fmt::format("comes from Meson {}, and assay reads those from 0.61 to 1.x", version_),
          mending_command());
    }
    read("meson-info/intro-targets.json",
         [&](const std::string& text) { read_targets(nlohmann::json::parse(text), facts); });
    std::optional<Pickle> build;
    read("meson-private/build.dat", [&](const std::string& bytes) {
      if (contains(bytes, "TestSetup")) build.emplace(bytes);  // it may be large
    });
    choose_setup(build ? build->top() : PickleValue(), facts);
    read("meson-info/intro-projectinfo.json", [&](const std::string& text) {
      facts.project = nlohmann::json::parse(text).at("descriptive_name").get<std::string>();
    });
    read("meson-private/meson_test_setup.dat",
         [&](const std::string& bytes) { entries = entries_of(Pickle(bytes).top(), facts, warn); });
  }

  bool can_build() const override { return true; }

  std::vector<Command> build_commands(std::span<const Test> tests,
                                      std::size_t jobs) const override {
    Command command{{ninja_program(), "-C", as_argument(relative_path(path, start_folder()))}};
    if (jobs != 0) command.argv.push_back(fmt::format("-j{}", jobs));
    std::ranges::move(targets_of(tests), std::back_inserter(command.argv));
    return {command};
  }

  Command refresh_command() const override { return {{ninja_program(), "build.ninja"}, path}; }

  std::string sign_of_staleness() const override {
    return ninja_sign_of_staleness(ninja_program(), path, "build.ninja", targets_of({}));
  }

  std::string configure_script(const Relocation& moved) const override {
    Texts words{"meson", "setup", path, sources_};
    const std::string options = text_or_nothing(join(path, "meson-private/cmd_line.txt"));
    std::string_view section;
    for (const std::string_view line : split_words(options, "\n")) {
      const std::size_t equals = line.find(" = ");
      if (line.starts_with('[')) section = line;
      if (equals == std::string_view::npos) continue;
      const std::string_view name = line.substr(0, equals);
      const std::string_view value = line.substr(equals + 3);
      if (section == "[options]") {
        words.push_back(fmt::format("-D{}={}", name, value));
        continue;
      }
      // cross_file or native_file, with a list in Python's notation
      const std::vector<std::string_view> parts = split_words(value, "'");
      for (std::size_t i = 1; i < parts.size(); i += 2)
        words.push_back(fmt::format("--{}={}", replace_all(name, "_", "-"), parts[i]));
    }
    return script_of(words, moved);
  }

 private:
  std::string mending_command() const {
    const std::string place = path_to_type(path);
    const std::string sources = is_folder(sources_) ? " " + path_to_type(sources_) : "";
    return fmt::format("meson setup {}{}{}",
                       exists(join(path, "meson-private/coredata.dat")) ? "--wipe " : "", place,
                       sources);
  }

  void read(std::string_view name, const std::function<void(const std::string&)>& use) const {
    const std::string file = join(path, name);
    if (!exists(file) || !exists(join(path, "meson-private/coredata.dat")))
      throw_unusable(path, "is only half configured", mending_command());
    try {
      use(read_file(file));
    } catch (const std::exception& error) {
      throw_unusable(path, fmt::format("has a {} that assay cannot read: {}", name, error.what()),
                     mending_command());
    }
  }

  void read_info(const nlohmann::json& info, MesonFacts& facts) {
    const nlohmann::json& version = info.at("meson_version");
    version_ = version.at("full").get<std::string>();
    facts.release = (version.at("major").get<int>() * 100) + version.at("minor").get<int>();
    configured_at_ = info.at("directories").at("build").get<std::string>();
    sources_ = info.at("directories").at("source").get<std::string>();
  }

  void read_targets(const nlohmann::json& targets, MesonFacts& facts) const {
    for (const nlohmann::json& target : targets) {
      if (target.at("type") == "run" || target.at("type") == "alias") continue;
      Texts& files = facts.target_files[target.at("id").get<std::string>()];
      for (const nlohmann::json& file : target.at("filename"))
        files.push_back(relative_path(file.get<std::string>(), configured_at_));
    }
  }

  void choose_setup(const PickleValue& build, MesonFacts& facts) const {
    if (facts.setup.empty()) facts.setup = build["test_setup_default_name"].text;
    if (facts.setup.empty()) return;
    facts.setups = &build["test_setups"];
    Texts names;
    for (auto pairs = facts.setups->members(); pairs.size() > 1; pairs = pairs.subspan(2)) {
      if (pairs[0]->text == facts.setup || pairs[0]->text.ends_with(":" + facts.setup)) return;
      names.push_back(pairs[0]->text);
    }
    throw Error(fmt::format(R"({} has no test setup "{}"{}{})", shown_path(path), facts.setup,
                            names.empty() ? "" : ": use one of ", fmt::join(names, ", ")));
  }

  // A test that depends on nothing may still use whatever is built by default.
  Texts targets_of(std::span<const Test> tests) const {
    std::set<std::string> targets;
    if (tests.empty()) targets.insert("all");
    for (const MesonRecipe& recipe : recipes_of<MesonRecipe>(*this, tests)) {
      if (recipe.targets.empty()) targets.insert("all");
      for (const std::string& target : recipe.targets) targets.insert(as_argument(target));
    }
    return {targets.begin(), targets.end()};
  }

  std::string version_;
  std::string configured_at_;
  std::string sources_;
};

class MesonFormat final : public BuildFormat {
 public:
  MesonFormat()
      : BuildFormat({.name = "meson",
                     .keys = &meson_keys,
                     .optional_keys = case_keys(),
                     .travels = FormatFacts::Travels::to_guests}) {}

  Role role_of(const FoundFile& folder) const override {
    return folder.beside("meson-private") ? Role::top : Role::none;
  }

  std::string_view configure_hint(const FoundFile& folder) const override {
    return folder.beside("meson.build") ? "meson setup build" : "";
  }

  std::string flavour_of(const Test& test) const override { return meson_keys.setup.of(test); }

  std::unique_ptr<BuildFolder> open(const std::string& folder, const std::string& flavour,
                                    const Warn& warn) const override {
    return std::make_unique<MesonFolder>(folder, flavour, warn);
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    return run_meson_entry(test, attempt);
  }

  std::optional<CaseProgram> program_of(const Test& test, const Attempt& attempt) const override {
    return meson_program(test, attempt);
  }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    return meson_command(test, recipe_of<MesonRecipe>(test), attempt);
  }
};

}  // namespace
}  // namespace assay::meson

namespace assay {

const Format& meson_format() {
  static const meson::MesonFormat instance;
  return instance;
}

}  // namespace assay
