// Asks make what `make check` would find in a folder and those below it. It builds nothing.
#pragma once

#include "formats/automake/make_database.hpp"
#include "sys/command.hpp"

namespace assay::automake {

// How make is started in a folder: the makes above hand both down.
struct MakeCall {
  EnvChanges env;
  std::string flags;  // for sh
};

// `make ARGUMENTS` in that folder.
Command make_command(const std::string& folder, const MakeCall& call, const Texts& arguments);

struct MakeFolder {
  std::string path;
  MakeCall call;
  EnvChanges env;        // of its recipes
  NamedTexts variables;  // expanded: those that bear on tests
  MakeDatabase database;
  std::string rules;  // all of them, as text

  std::string value(const std::string& name) const;  // without white space around it
  Texts words(const std::string& name) const;
  bool is_automake() const {
    return !value("am__is_gnu_make").empty() || !value("AUTOMAKE").empty();
  }

  // Those through which `make check` gets to the tests.
  Texts check_goals() const;

  // The path of a file, also through VPATH, as make would give it. Empty if there is none.
  std::string locate(const std::string& name) const;
};

// In the order in which their tests run. Throws Error if make cannot read one.
std::vector<MakeFolder> probe_tree(const std::string& top);

}  // namespace assay::automake
