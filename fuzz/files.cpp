// What is read straight from a file, since it names other files or is too large to hold.
#include "formats/atf/kyuafile.hpp"
#include "formats/ktap/kselftest.hpp"
#include "report/json_reader.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "target/guest/modules.hpp"
#include "targets.hpp"
#include "trace/program_head.hpp"

namespace assay::fuzz {
namespace {

const std::string& scratch_folder() {
  static const TemporaryFolder folder;
  return folder.path();
}

std::string saved_as(std::string_view name, std::string_view bytes) {
  std::string path = join(scratch_folder(), name);
  require(write_all(create_file(path).get(), bytes), "there is room for the input");
  return path;
}

}  // namespace

void kyuafile(std::string_view input) {
  const auto [tests, config] = halves(input);
  saved_as("prog", "");
  saved_as(atf::kyuafile_name, tests);
  const NamedTexts variables = atf::read_config(config.empty() ? "none" : saved_as("conf", config));
  for (const BuildEntry& entry :
       atf::entries_of_folder(scratch_folder(), scratch_folder(), variables))
    require(!entry.recipe.empty(), "an entry says how it runs, or why it cannot");
}

void kselftest(std::string_view input) {
  saved_as(ktap::kselftest_list, input);
  const std::unique_ptr<BuildFolder> folder = ktap::open_kselftests(scratch_folder());
  for (const BuildEntry& entry : folder->entries)
    require(contains(entry.name, ':'), "a test is in a collection");
}

void binary(std::string_view input) {
  const std::string path = saved_as("a.ko", input);
  const bool is_foreign = read_program_head(path).is_foreign;
  require(!loaded_size_of(path) || !is_foreign, "only a program for this machine is measured");
  std::vector<KernelModule> modules;
  ModuleShelf({.modules = scratch_folder()}, "").add("a", modules);
}

void shard(std::string_view input) {
  const RunResults run = read_run_json(saved_as("run.json", input), scratch_folder());
  require(run.outcomes.size() == run.tests.size(), "each test has an outcome");
}

}  // namespace assay::fuzz
