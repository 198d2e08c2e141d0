#include "store/schema.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>

#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// Each leads from the one before. Never change one that has been released.
constexpr auto schemas = std::to_array<const char*>({
#include "store/schema/1.sql.inc"
    ,
#include "store/schema/2.sql.inc"
    ,
#include "store/schema/3.sql.inc"
    ,
#include "store/schema/4.sql.inc"
    ,
#include "store/schema/5.sql.inc"
    ,
#include "store/schema/6.sql.inc"
    ,
#include "store/schema/7.sql.inc"
});

constexpr std::uint64_t application_id = 0x41535359;  // "ASSY"
constexpr double lock_patience = 1;

std::uint64_t checked_version(Database& database, const std::string& path) {
  const auto refuse = [&](std::string_view reason) {
    throw StoreError(StoreError::Kind::other, fmt::format("{}: {}", shown_path(path), reason));
  };
  const std::uint64_t version = database.number("PRAGMA user_version");
  if (database.number("PRAGMA application_id") != application_id &&
      (version != 0 || database.number("SELECT count(*) FROM sqlite_schema") != 0)) {
    refuse("this database is not assay's, so it is left as it is");
  }
  if (version > schemas.size()) {
    refuse(fmt::format(
        "a newer assay wrote it (schema {}; this one knows {}), so it is left as it is; upgrade, "
        "or use --state-dir",
        version, schemas.size()));
  }
  return version;
}

}  // namespace

std::string history_file(const std::string& state_folder) {
  return join(state_folder, "history.db");
}

Database open_history(const std::string& state_folder) {
  const std::string path = history_file(state_folder);
  Database database(path, lock_patience);
  std::uint64_t version = 0;
  database.transact([&] { version = checked_version(database, path); }, "BEGIN");
  // Waiting for the disk would cost more than a short run takes. A killed assay loses nothing.
  database.execute("PRAGMA synchronous = OFF");
  if (version == schemas.size()) return database;
  database.transact([&] {
    // Another assay may have done it meanwhile.
    for (version = checked_version(database, path); version < schemas.size(); ++version)
      database.execute(schemas.at(version));
    database.execute(
        fmt::format("PRAGMA user_version = {}; PRAGMA application_id = {}", version, application_id)
            .c_str());
  });
  return database;
}

std::string set_history_aside(const std::string& state_folder) {
  const std::string path = history_file(state_folder);
  for (int number = 1;; ++number) {
    std::string aside = fmt::format("{}.damaged-{}", path, number);
    if (exists(aside)) continue;
    if (std::rename(path.c_str(), aside.c_str()) != 0) throw_errno("rename", shown_path(path));
    return aside;
  }
}

}  // namespace assay
