// assay-ddtt-host, which assay starts for each script.
#include <cstdio>

#include "formats/ddtt/host/host.hpp"
#include "model/diagnostic.hpp"

int main(int argc, char** argv) try {
  assay::ddtt::serve(assay::ddtt::request_from({argv + 1, argv + argc}));
  return 0;
} catch (const assay::Error& error) {
  std::fprintf(stderr, "assay-ddtt-host is for assay to start: %s\n", error.what());
  return 2;
}
