// SQLite, owned by RAII.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "model/diagnostic.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace assay {

class StoreError : public Error {
 public:
  enum class Kind { busy, damaged, other };
  StoreError(Kind kind, std::string message) : Error(std::move(message)), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

// Empty bytes are stored as NULL.
struct Blob {
  std::string_view bytes;
};

class SqlStatement {
 public:
  SqlStatement(sqlite3* database, std::string_view sql);

  // Starts again with these values, which must outlive the steps.
  template <typename... Values>
  SqlStatement& with(const Values&... values) {
    reset();
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
    return *this;
  }

  // False after the last row.
  bool step();
  // Lets go of the rows that are left, and so of the database's lock.
  void reset();

  template <typename Integer = std::uint64_t>
  Integer number(int column) const {
    return static_cast<Integer>(integer(column));
  }
  double real(int column) const;
  std::string_view text(int column) const;  // or bytes; valid until the next step

 private:
  template <typename Integer>
    requires std::is_integral_v<Integer> || std::is_enum_v<Integer>
  void bind(int index, Integer value) {
    bind_integer(index, static_cast<std::int64_t>(value));
  }
  void bind_integer(int index, std::int64_t value);
  void bind(int index, double value);
  void bind(int index, std::string_view value);
  void bind(int index, Blob value);
  std::int64_t integer(int column) const;

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

// For one thread at a time. A failure throws StoreError.
class Database {
 public:
  // It waits for a lock for `patience` seconds.
  Database(const std::string& path, double patience);

  void execute(const char* sql);
  SqlStatement prepare(std::string_view sql) { return {database_.get(), sql}; }
  std::uint64_t number(std::string_view query);
  std::uint64_t inserted_id() const;

  // All of `change` is stored, or none.
  template <typename Change>
  void transact(const Change& change, const char* begin = "BEGIN IMMEDIATE") {
    execute(begin);
    try {
      change();
      execute("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

 private:
  void roll_back();

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace assay
