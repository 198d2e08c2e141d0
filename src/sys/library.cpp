#include "sys/library.hpp"

#include <dlfcn.h>

#include "model/diagnostic.hpp"

namespace assay {

Library::Library(const char* file) : handle_(dlopen(file, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw Error(std::string("cannot load ") + dlerror());
}

void* Library::address_of(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw Error(std::string("cannot use ") + dlerror());
  return address;
}

}  // namespace assay
