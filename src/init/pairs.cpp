#include "init/pairs.hpp"

#include <algorithm>
#include <set>

#include "formats/script.hpp"
#include "match/regex.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::init {
namespace {

constexpr std::size_t sampled_files = 12;

// Why one kind of file is taken for the expected output of another, from the weakest reason up.
enum class Evidence {
  none,
  by_number,
  by_content,
  by_output_name,
  by_comparison,
  by_expecting_name
};

// What the files with one extension are like.
struct FileKind {
  std::vector<std::string> names;
  std::string heads;    // of some of them
  double authored = 0;  // the share of their lines that look like code or markup
  bool text = true;
  bool scripts = true;  // they have #! lines
};

bool is_script(const std::string& path) {
  return !parse_script_head(read_head(path)).interpreter.empty();
}

double authored_share(std::string_view head) {
  static const Regex authored(
      R"(^\s*(?:[#<]|//|/\*|--\s|\.[A-Z\\]|echo\s|print|import\s|def\s)|[;{})]\s*$|\$[\w{(])",
      Regex::Unit::byte);
  if (head.starts_with("#!")) return 1;
  const std::vector<std::string_view> lines = split_words(head, "\r\n");
  const auto count =
      std::ranges::count_if(lines, [](std::string_view line) { return authored.found_in(line); });
  return static_cast<double>(count) / static_cast<double>(std::max<std::size_t>(lines.size(), 1));
}

void sample(FileKind& kind, const std::string& folder) {
  const std::size_t count = std::min(kind.names.size(), sampled_files);
  for (std::size_t i = 0; i < count; ++i) {
    const std::string head = read_head(join(folder, kind.names[i * kind.names.size() / count]));
    kind.authored += authored_share(head) / static_cast<double>(count);
    kind.heads += head;
    kind.text = kind.text && !contains(head, '\0');
    kind.scripts = kind.scripts && head.starts_with("#!");
  }
}

bool is_one_of(std::string_view extension, std::string_view words) {
  return std::ranges::count(split_words(words),
                            lower(extension.substr(extension.rfind('.') + 1))) != 0;
}

// Names are only hints, for what the files themselves leave open.
constexpr std::string_view expecting_names =
    "exp expect expected gold golden good ok right correct want wanted ans answer baseline";
constexpr std::string_view output_names = "out output stdout result";
constexpr std::string_view leftover_names = "actual got new tmp log trs diff rej orig bak";
constexpr std::string_view data_names = "in input stdin txt dat data csv json";

bool is_named_for_tests(std::string_view path) {
  static const Regex words(
      R"((?i)test|check|regress|cases|fixture|golden|(?:^|/)(?:t|specs?)(?:/|$))");
  return words.found_in(path);
}

// The extensions of the files that the folder's scripts and makefiles use.
struct ScriptUses {
  std::set<std::string> compared;  // with diff or cmp
  std::set<std::string> written;   // or ignored by git
};

void note_uses(std::string_view script, bool all_written, ScriptUses& uses) {
  for (const std::string_view command : split_words(script, "\n;&|<")) {
    bool compares = false;
    bool writes = all_written;
    const std::string spaced = replace_all(command, ">", " > ");
    for (const std::string_view word : split_words(spaced, " \t\r\"'(){}")) {
      if (contains(word, '.') && (writes || compares))
        (writes ? uses.written : uses.compared).emplace(word.substr(word.rfind('.')));
      compares = compares || equal_nocase(word, "diff") || equal_nocase(word, "cmp");
      writes = writes || word == ">" || word == "tee";
    }
  }
}

ScriptUses uses_in(const std::string& root, const std::string& folder, const FolderFiles& files) {
  static const Regex driver(R"((?i)^[^.]+$|^makefile|\.(?:sh|mk|am)$)");
  ScriptUses uses;
  const auto note = [&](const std::string& path, bool all_written) {
    const std::string head = read_head(path);
    if (!head.empty() && !contains(head, '\0'))
      note_uses(Content::of_file(path).read(0, mebibyte), all_written, uses);
  };
  for (const auto& [name, format] : files) {
    if (driver.found_in(name)) note(join(folder, name), false);
  }
  for (const std::string& place : {root, folder}) note(join(place, ".gitignore"), true);
  return uses;
}

class PairSearch {
 public:
  PairSearch(const std::string& root, const std::string& folder, const FolderFiles& files)
      : root_(root),
        folder_(absolute_path(folder, root)),
        files_(files),
        among_tests_(is_named_for_tests(join(file_name(root), folder))) {
    std::map<std::string, std::vector<std::string>> by_stem;
    for (const auto& [name, format] : files) {
      std::string stem(stem_of(name));
      if (format != nullptr || stem == name || name.starts_with('.')) continue;
      if (files.contains(stem)) stem = std::string(stem_of(stem));  // X.c.out goes with X.c
      kinds_[by_stem[stem].emplace_back(name.substr(stem.size()))].names.push_back(name);
    }
    for (const auto& [stem, extensions] : by_stem) {
      for (const std::string& test :
           std::span(extensions).first(std::min<std::size_t>(extensions.size(), 20))) {
        for (const std::string& reference : extensions) {
          if (test != reference && test.rfind('.') == 0) ++counts_[{test, reference}];
        }
      }
    }
  }

  std::optional<Pairs> best(const std::string& folder) {
    if (counts_.empty()) return std::nullopt;
    for (auto& [extension, kind] : kinds_) sample(kind, folder_);
    uses_ = uses_in(root_, folder_, files_);
    std::optional<Pairs> found;
    std::size_t most = 0;
    for (const auto& [extensions, count] : counts_) {
      const auto& [test, reference] = extensions;
      const Evidence evidence = evidence_for(test, reference, count);
      // X.in is the test only if nothing else is.
      const std::size_t weight =
          count * static_cast<std::size_t>(evidence) * (test == ".in" ? 2 : 3);
      if (weight <= most) continue;
      most = weight;
      found = {.folder = folder,
               .extension = test,
               .reference_extension = reference,
               .likely = evidence > Evidence::by_content ||
                         (evidence == Evidence::by_content && among_tests_ &&
                          !is_one_of(reference, data_names))};
    }
    if (found) fill_in(*found);
    return found;
  }

 private:
  Evidence own_evidence(const std::string& extension) const {
    if (is_one_of(extension, expecting_names)) return Evidence::by_expecting_name;
    const FileKind& kind = kinds_.at(extension);
    const std::string last = extension.substr(extension.rfind('.'));
    // Makefiles also compare what they generate, to keep its date.
    const bool plain = among_tests_ || (kind.authored < 0.1 && kind.names.size() > 1);
    if (plain && uses_.compared.contains(last)) return Evidence::by_comparison;
    return is_one_of(extension, output_names) ? Evidence::by_output_name : Evidence::none;
  }

  Evidence evidence_for(const std::string& test, const std::string& reference,
                        std::size_t count) const {
    if (is_one_of(test, expecting_names) || is_one_of(test, output_names) ||
        is_one_of(test, leftover_names) || is_one_of(reference, leftover_names))
      return Evidence::none;
    const Evidence own = own_evidence(reference);
    if (own == Evidence::by_expecting_name) return own;
    // What a test's last run left would match whatever it prints.
    if (uses_.written.contains(reference.substr(reference.rfind('.'))))
      return own == Evidence::none ? own : Evidence::by_number;
    if (own > own_evidence(test) &&
        (kinds_.at(test).text || among_tests_ || own == Evidence::by_output_name))
      return own;
    const FileKind& given = kinds_.at(test);
    const FileKind& expected = kinds_.at(reference);
    // A file that a test names is one that it reads.
    if (count < 2 || reference == ".in" || contains(given.heads, reference) ||
        contains(expected.heads, test) || !given.text || !expected.text ||
        expected.authored >= 0.5 || (!among_tests_ && !given.scripts))
      return Evidence::none;
    if (test == ".in" || given.authored > expected.authored + 0.15) return Evidence::by_content;
    return given.names.size() >= expected.names.size() ? Evidence::by_number : Evidence::none;
  }

  void fill_in(Pairs& pairs) const {
    for (const auto& [name, format] : files_) {
      if (extension_of(name) != pairs.extension) continue;
      const std::string stem(stem_of(name));
      if (format != nullptr || !files_.contains(stem + pairs.reference_extension)) {
        pairs.unpaired.push_back(name);
        continue;
      }
      ++pairs.count;
      pairs.have_input = pairs.have_input || files_.contains(stem + ".in");
      pairs.run_themselves = pairs.run_themselves && is_script(join(folder_, name));
    }
  }

  std::string root_;
  std::string folder_;
  const FolderFiles& files_;
  bool among_tests_;
  std::map<std::string, FileKind> kinds_;                              // by extension
  std::map<std::pair<std::string, std::string>, std::size_t> counts_;  // by the two extensions
  ScriptUses uses_;
};

}  // namespace

std::optional<Pairs> pairs_in(const std::string& root, const std::string& folder,
                              const FolderFiles& files) {
  return PairSearch(root, folder, files).best(folder);
}

}  // namespace assay::init
