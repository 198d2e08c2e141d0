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
