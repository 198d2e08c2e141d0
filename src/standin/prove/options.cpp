#include "standin/prove/options.hpp"

#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <array>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::prove {
namespace {

// Codes for the flags that have no letter.
enum LongFlag : int {
  no_colour = 256,
  extension,
  ignore_exit,
  reverse,
  state,
  state_file,
  directives,
  timer,
  rules,
  no_effect,
  plug_in,
  missing
};

constexpr const char* short_flags = ":vfolbscDrpqQe:mI:j:TtWwhHVM:P:a:";
constexpr auto long_flags = std::to_array<option>({
    {"verbose", no_argument, nullptr, 'v'},
    {"failures", no_argument, nullptr, 'f'},
    {"comments", no_argument, nullptr, 'o'},
    {"lib", no_argument, nullptr, 'l'},
    {"blib", no_argument, nullptr, 'b'},
    {"shuffle", no_argument, nullptr, 's'},
    {"color", no_argument, nullptr, 'c'},
    {"colour", no_argument, nullptr, 'c'},
    {"nocolor", no_argument, nullptr, no_colour},
    {"nocolour", no_argument, nullptr, no_colour},
    {"no-color", no_argument, nullptr, no_colour},
    {"no-colour", no_argument, nullptr, no_colour},
    {"dry", no_argument, nullptr, 'D'},
    {"recurse", no_argument, nullptr, 'r'},
    {"parse", no_argument, nullptr, 'p'},
    {"quiet", no_argument, nullptr, 'q'},
    {"QUIET", no_argument, nullptr, 'Q'},
    {"exec", required_argument, nullptr, 'e'},
    {"merge", no_argument, nullptr, 'm'},
    {"jobs", required_argument, nullptr, 'j'},
    {"help", no_argument, nullptr, 'h'},
    {"man", no_argument, nullptr, 'H'},
    {"version", no_argument, nullptr, 'V'},
    {"ext", required_argument, nullptr, extension},
    {"ignore-exit", no_argument, nullptr, ignore_exit},
    {"reverse", no_argument, nullptr, reverse},
    {"state", required_argument, nullptr, state},
    {"statefile", required_argument, nullptr, state_file},
    {"directives", no_argument, nullptr, directives},
    {"timer", no_argument, nullptr, timer},
    {"rules", required_argument, nullptr, rules},
    // There is no running count to turn off, and Ctrl-C always gets a summary.
    {"nocount", no_argument, nullptr, no_effect},
    {"no-count", no_argument, nullptr, no_effect},
    {"trap", no_argument, nullptr, no_effect},
    {"formatter", optional_argument, nullptr, plug_in},
    {"harness", optional_argument, nullptr, plug_in},
    {"source", optional_argument, nullptr, plug_in},
    {"archive", optional_argument, nullptr, plug_in},
    {"count", no_argument, nullptr, missing},
    {"normalize", no_argument, nullptr, missing},
    {"tapversion", optional_argument, nullptr, missing},
    {},
});

std::vector<std::string> words_of(std::string_view text, std::string_view separators = " \t\r\n") {
  const std::vector<std::string_view> words = split_words(text, separators);
  return {words.begin(), words.end()};
}

bool is_set(const char* variable) {
  const std::string value = env_value(variable).value_or("");
  return !value.empty() && value != "0";
}

std::size_t job_count(std::string_view text) {
  std::string_view rest = text;
  const auto count = consume_number(rest);
  if (!count || !rest.empty()) throw Error(fmt::format(R"(-j needs a number, not "{}")", text));
  return std::max<std::uint64_t>(*count, 1);
}

class OptionReader {
 public:
  ProveOptions read(std::vector<std::string> arguments) {
    read_environment();
    arguments = with_rc_files(std::move(arguments));
    std::string name = "prove";
    std::vector<char*> argv{name.data()};
    for (std::string& argument : arguments) argv.push_back(argument.data());
    const int argc = static_cast<int>(argv.size());
    argv.push_back(nullptr);
    optind = 0;
    while (true) {
      int index = -1;
      const int flag = getopt_long(argc, argv.data(), short_flags, long_flags.data(), &index);
      if (flag == -1) break;
      if (flag == '?' || flag == ':') {
        const std::string_view word = argv[optind - 1];
        const std::string typed =
            optopt > 0 && optopt < no_colour && (flag == '?' || word[1] != '-')
                ? fmt::format("-{:c}", optopt)
                : std::string(word.substr(0, word.find('=')));
        throw Error(flag == ':' ? typed + " needs a value" : "unknown option " + typed);
      }
      take(flag, optarg != nullptr ? optarg : "",
           index >= 0 ? fmt::format("--{}", long_flags[index].name) : fmt::format("-{:c}", flag));
    }
    options_.paths.assign(argv.begin() + optind, argv.end() - 1);
    finish();
    return std::move(options_);
  }

 private:
  void read_environment() {
    options_.timer = is_set("HARNESS_TIMER");
    options_.ignore_exit = is_set("HARNESS_IGNORE_EXIT");
    if (is_set("HARNESS_VERBOSE")) options_.verbosity = 1;
    for (const std::string& item : words_of(env_value("HARNESS_OPTIONS").value_or(""), ":")) {
      if (item == "c") {
        options_.colour = true;
      } else if (item.starts_with('j')) {
        options_.jobs = item == "j" ? 9 : job_count(item.substr(1));
      } else {
        throw Error(fmt::format(R"(HARNESS_OPTIONS: "{}" is not supported)", item));
      }
    }
  }

  // Takes out "::" and the flags about rc files, and puts those files' words first.
  std::vector<std::string> with_rc_files(std::vector<std::string> arguments) {
    const auto split = std::ranges::find(arguments, "::");
    if (split != arguments.end()) options_.test_arguments.assign(split + 1, arguments.end());
    arguments.erase(split, arguments.end());

    std::vector<std::string> files{join(env_value("HOME").value_or("/"), ".proverc"), ".proverc"};
    std::erase_if(files, std::not_fn(is_file));
    std::vector<std::string> rest;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i] == "--norc") {
        files.clear();
      } else if (arguments[i] == "--rc") {
        if (++i == arguments.size()) throw Error("--rc needs a value");
        files.push_back(arguments[i]);
      } else if (std::string_view file = arguments[i]; consume(file, "--rc=")) {
        files.emplace_back(file);
      } else {
        rest.push_back(arguments[i]);
      }
    }
    std::vector<std::string> all;
    for (const std::string& file : files) {
      for (std::string& word : parse_rc(read_file(file))) all.push_back(std::move(word));
    }
    all.insert(all.end(), rest.begin(), rest.end());
    return all;
  }

  void take(int flag, const std::string& value, const std::string& typed) {
    switch (flag) {
      case 'f': options_.failures = true; break;
      case 'o': options_.comments = true; break;
      case 's': options_.shuffle = true; break;
      case 'c': options_.colour = true; break;
      case 'D': options_.dry = true; break;
      case 'r': options_.recurse = true; break;
      case 'p': options_.all_parse_errors = true; break;
      case 'e': options_.exec = words_of(value); break;
      case 'm': options_.merge = true; break;
      case 'I': includes_.push_back(value); break;
      case 'j': options_.jobs = job_count(value); break;
      case 'h':
      case 'H': options_.help = true; break;
      case 'V': options_.version = true; break;
      case no_colour: options_.colour = false; break;
      case extension: options_.extensions.push_back(value); break;
      case ignore_exit: options_.ignore_exit = true; break;
      case reverse: options_.reverse = true; break;
      case state_file: options_.state_file = value; break;
      case directives: options_.directives = true; break;
      case timer: options_.timer = true; break;
      case rules: options_.rules.push_back(value); break;
      case state:
        for (std::string& word : words_of(value, ",")) options_.state.push_back(std::move(word));
        break;
      case no_effect: break;
      case missing: throw Error(typed + " is not supported");
      case 'M':
      case 'P':
      case 'a':
      case plug_in: throw Error(typed + " is not supported: it loads Perl code into the harness");
      default: letters_ += static_cast<char>(flag); break;
    }
  }

  // The one of `choices` that was given, or 0.
  char one_of(std::string_view choices) const {
    char found = 0;
    for (const char choice : choices) {
      if (!contains(letters_, choice)) continue;
      if (found != 0) throw Error(fmt::format("-{} and -{} exclude each other", found, choice));
      found = choice;
    }
    return found;
  }

  void finish() {
    if (const char level = one_of("vqQ"))
      options_.verbosity = level == 'v' ? 1 : level == 'q' ? -1 : -2;
    if (options_.extensions.empty()) options_.extensions = {".t"};
    tap::PerlOptions& perl = options_.perl;
    for (const char letter : {one_of("Tt"), one_of("Ww")}) {
      if (letter != 0) perl.switches.push_back({'-', letter});
    }
    for (std::string& word : parse_rc(env_value("HARNESS_PERL_SWITCHES").value_or(""))) {
      perl.switches.push_back(std::move(word));
    }
    if (contains(letters_, 'b')) includes_.insert(includes_.begin(), {"blib/lib", "blib/arch"});
    if (contains(letters_, 'l')) includes_.insert(includes_.begin(), "lib");
    for (const std::string& folder : includes_) perl.libraries.push_back(absolute_path(folder));
  }

  ProveOptions options_;
  std::string letters_;  // flags that matter only together
  std::vector<std::string> includes_;
};

}  // namespace

ProveOptions parse_options(std::vector<std::string> arguments) {
  return OptionReader().read(std::move(arguments));
}

std::vector<std::string> parse_rc(std::string_view text) {
  std::vector<std::string> words;
  for (std::string_view rest : split_lines(without_bom(text))) {
    for (rest = trim(rest); !rest.empty() && rest.front() != '#'; rest = trim_left(rest)) {
      const std::size_t close =
          contains("'\"", rest.front()) ? rest.find(rest.front(), 1) : std::string_view::npos;
      const bool quoted = close != std::string_view::npos;
      words.emplace_back(quoted ? rest.substr(1, close - 1)
                                : rest.substr(0, rest.find_first_of(" \t")));
      rest.remove_prefix(words.back().size() + (quoted ? 2 : 0));
    }
  }
  return words;
}

std::string_view usage() {
  return R"(Run TAP tests as prove does.
Usage: assay prove [OPTIONS] [FILE | FOLDER | -]... [:: TEST-ARGUMENTS]

Choosing   -r --recurse   --ext EXT   -s --shuffle   --reverse   -D --dry
           --state WHICH[,WHICH]   --statefile FILE
Running    -j --jobs N   --rules seq=GLOB|par=GLOB   -e --exec COMMAND   -m --merge
           --ignore-exit
Perl       -l --lib   -b --blib   -I FOLDER   -T   -t   -W   -w
Output     -v --verbose   -q --quiet   -Q --QUIET   -f --failures   -o --comments
           --directives   -p --parse   --timer   -c --color   --nocolor
Settings   --rc FILE   --norc   (else ~/.proverc and ./.proverc are read)

Example: assay prove -lr -j4 t
)";
}

}  // namespace assay::prove
