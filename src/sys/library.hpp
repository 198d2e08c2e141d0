// A shared library that is loaded when it is first needed, so that other runs start without it.
#pragma once

namespace assay {

// It stays loaded for good. A failure throws Error.
class Library {
 public:
  explicit Library(const char* file);

  template <typename Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  void* handle_;
};

}  // namespace assay

// For a struct whose first member is a Library called `library`: a member that points to a
// function. NOLINTBEGIN(bugprone-macro-parentheses): they declare members
#define ASSAY_LOADED_AS(member, name) \
  decltype(&::name) member = library.function<decltype(::name)>(#name)
#define ASSAY_LOADED(name) ASSAY_LOADED_AS(name, name)
// NOLINTEND(bugprone-macro-parentheses)
