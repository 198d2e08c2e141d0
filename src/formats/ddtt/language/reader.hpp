// How the parsers reach what lies outside one text: other files, and environment variables.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "formats/ddtt/language/words.hpp"

namespace assay::ddtt {

struct Surroundings {
  // The file that is called `name` at a place. Throws Error if there is none.
  std::function<SourceFile(std::string_view name, const Place& place)> open;
  std::function<std::optional<std::string>(const std::string& name)> variable;
};

// A keyword's name. Those that differ only in letter case have one id, and ids count from 0.
struct Name {
  std::string text;
  std::size_t id = 0;
};

// A value as it is written, in pieces that are joined when its statement runs.
struct Piece {
  enum class Kind { literal, keyword, missing_variable };
  Kind kind = Kind::literal;
  Name name;  // of a literal, only the text counts
};
using Text = std::vector<Piece>;

// Nothing if the value depends on the run.
std::optional<std::string> literal_of(const Text& text);

std::string missing_variable(std::string_view name);

// Serves one script with all its grammars.
class Reader {
 public:
  using Visit = std::function<void(std::span<const Word>)>;

  explicit Reader(Surroundings surroundings) : surroundings_(std::move(surroundings)) {}

  // Visits each phrase. Throws Error if the file is already being read, and so imports itself.
  void read(const SourceFile& file, const Place& named_at, const Visit& visit);

  SourceFile open(const Word& name) {
    return surroundings_.open(fixed(name.text, name.place), name.place);
  }

  const std::set<std::string>& files() const { return paths_; }  // that were read so far

  Name name(std::string_view text);

  // Fills in each %VARIABLE%, and marks each $(KEYWORD).
  Text text(std::string_view written, const Place& place);

  // The same for what must be known before the run.
  std::string fixed(std::string_view written, const Place& place);

 private:
  Surroundings surroundings_;
  std::vector<SourceFile> reading_;
  std::map<std::string, std::size_t> ids_;
  std::set<std::string> paths_;
  std::size_t bytes_ = 0;
  std::size_t files_ = 0;
};

// The `count` words after a directive. If there are fewer, the Error shows `usage`.
std::span<const Word> arguments_of(std::span<const Word> phrase, std::size_t count,
                                   std::string_view usage);

}  // namespace assay::ddtt
