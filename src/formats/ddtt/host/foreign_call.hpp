// Calls a C function that has no stub, through libffi: keywords in, keywords out.
#pragma once

#include <functional>

#include "formats/ddtt/host/alias.hpp"

namespace assay::ddtt {

// Returns what a stub returns. Throws Error, before the call, for a value that does not fit.
using Callable = std::function<APIRET(Alias&)>;

// Gives the address of the calling thread's errno.
using ErrnoPlace = int* (*)();

// The result may be called from several threads at once. It refers to `function`.
Callable foreign_call(const Function& function, void* symbol, ErrnoPlace errno_place);

}  // namespace assay::ddtt
