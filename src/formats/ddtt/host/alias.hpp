// An alias while the script runs: its keywords and buffers, which stubs reach through the C API.
#pragma once

#include <assay/ddtt.h>

#include <unordered_map>

#include "formats/ddtt/host/buffer.hpp"
#include "formats/ddtt/host/thread_reporter.hpp"
#include "formats/ddtt/language/script.hpp"

namespace assay::ddtt {

struct Keyword {
  std::string name;
  std::string value;
  bool is_set = false;
  bool fresh = false;           // written since the call began
  KeywordCopy* copy = nullptr;  // kept up to date for the report of a crash

  const Keyword* check = nullptr;  // its EV_ or ET_ keyword, whichever was set later

  // Of an EV_ or ET_ keyword.
  Keyword* subject = nullptr;
  bool of_type = false;
  const Place* set_at = nullptr;  // none if a stub set it
  mutable bool heeded = false;    // a call has been checked against it

  void set(std::string_view text, const Place* place = nullptr);
  void unset();
};

class Alias : public assay_ddtt_alias {
 public:
  Alias(const AliasDeclaration& declaration, std::size_t number, ThreadReporter& reporter,
        std::span<const std::string> writable);
  Alias(const Alias&) = delete;
  Alias& operator=(const Alias&) = delete;

  const std::string& name() const { return declaration_.name; }
  const Grammar& grammar() const { return *declaration_.grammar; }
  ThreadReporter& reporter() const { return reporter_; }

  // Whether the user named this device, or a link to it, in --allow-write.
  bool may_write(const std::string& device) const;

  // These make the keyword, unset, if it is new. It then stays where it is.
  Keyword& operator[](std::string_view name);
  Keyword& operator[](const Name& name) {
    return name.id < by_id_.size() && by_id_[name.id] != nullptr ? *by_id_[name.id]
                                                                 : remember(name);
  }

  // Null unless it is set.
  const Keyword* find(std::string_view name) const;
  // Throws Error unless it is set.
  const std::string& value_of(std::string_view name) const;
  std::vector<const Keyword*> all_set() const;

  // Null if there is none.
  Buffer* find_buffer(std::string_view name);
  // Throws Error if there is none.
  Buffer& buffer(std::string_view name);
  // Null if there is no room.
  Buffer* resize_buffer(std::string_view name, std::uint64_t size);

 private:
  struct NoCase {
    using is_transparent = void;
    std::size_t operator()(std::string_view name) const;
    bool operator()(std::string_view a, std::string_view b) const {
      return a == b || equal_nocase(a, b);
    }
  };
  template <typename T>
  using ByName = std::unordered_map<std::string, T, NoCase, NoCase>;

  Keyword& remember(const Name& name);

  const AliasDeclaration& declaration_;
  std::size_t number_;
  ThreadReporter& reporter_;
  std::span<const std::string> writable_;
  ByName<Keyword> keywords_;
  std::vector<Keyword*> by_id_;
  ByName<Buffer> buffers_;
};

}  // namespace assay::ddtt
