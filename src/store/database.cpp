#include "store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "sys/path.hpp"

namespace assay {
namespace {

[[noreturn]] void throw_store_error(sqlite3* database, std::string_view path = {}) {
  const int code = sqlite3_errcode(database);
  auto kind = StoreError::Kind::other;
  if (code == SQLITE_BUSY) kind = StoreError::Kind::busy;
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) kind = StoreError::Kind::damaged;
  if (path.empty()) path = sqlite3_db_filename(database, "main");
  throw StoreError(kind, fmt::format("{}: {}", shown_path(path), sqlite3_errmsg(database)));
}

}  // namespace

SqlStatement::SqlStatement(sqlite3* database, std::string_view sql)
    : statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(database, sql.data(), static_cast<int>(sql.size()), &prepared, nullptr) !=
      SQLITE_OK) {
    throw_store_error(database);
  }
  statement_.reset(prepared);
}

bool SqlStatement::step() {
  const int code = sqlite3_step(statement_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE)
    throw_store_error(sqlite3_db_handle(statement_.get()));
  return code == SQLITE_ROW;
}

void SqlStatement::reset() { sqlite3_reset(statement_.get()); }

void SqlStatement::bind_integer(int index, std::int64_t value) {
  sqlite3_bind_int64(statement_.get(), index, value);
}

void SqlStatement::bind(int index, double value) {
  sqlite3_bind_double(statement_.get(), index, value);
}

void SqlStatement::bind(int index, std::string_view value) {
  sqlite3_bind_text64(statement_.get(), index, value.empty() ? "" : value.data(), value.size(),
                      nullptr, SQLITE_UTF8);
}

void SqlStatement::bind(int index, Blob value) {
  sqlite3_bind_blob64(statement_.get(), index, value.bytes.empty() ? nullptr : value.bytes.data(),
                      value.bytes.size(), nullptr);
}

std::int64_t SqlStatement::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

double SqlStatement::real(int column) const {
  return sqlite3_column_double(statement_.get(), column);
}

std::string_view SqlStatement::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

Database::Database(const std::string& path, double patience)
    : database_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(path.c_str(), &opened,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  database_.reset(opened);
  if (code != SQLITE_OK) throw_store_error(opened, path);
  sqlite3_busy_timeout(opened, static_cast<int>(patience * 1000));
}

void Database::execute(const char* sql) {
  if (sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr) != SQLITE_OK)
    throw_store_error(database_.get());
}

std::uint64_t Database::number(std::string_view query) {
  SqlStatement statement = prepare(query);
  return statement.step() ? statement.number(0) : 0;
}

std::uint64_t Database::inserted_id() const { return sqlite3_last_insert_rowid(database_.get()); }

void Database::roll_back() { sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

}  // namespace assay
