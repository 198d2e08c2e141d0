// A trivial C function, and the stub through which a script calls it.
#include <assay/ddtt.hpp>

extern "C" long add(long a, long b) { return a + b; }

APIRET _export AddStub(Kwd_List& param) {
  param.set("SUM", add(param.getInt("A"), param.getInt("B")));
  return 0;
}
