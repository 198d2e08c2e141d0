// assay-ddtt-host, which assay starts for each script.
#include <cstdio>

#include "formats/ddtt/host/host.hpp"
#include "formats/ddtt/host/keeper.hpp"
#include "model/diagnostic.hpp"

int main(int argc, char** argv) try {
  assay::ddtt::Request request = assay::ddtt::request_from({argv + 1, argv + argc});
  if (!request.ledger_file.empty()) request.ledger = assay::ddtt::start_keeper(request.ledger_file);
  assay::ddtt::serve(request);
  return 0;
} catch (const assay::Error& error) {
  std::fprintf(stderr, "assay-ddtt-host is for assay to start: %s\n", error.what());
  return 2;
}
