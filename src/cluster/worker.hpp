// `assay worker`: runs the tests that a coordinator sends to its standard input.
#pragma once

namespace assay::cluster {

// Until its input closes or a signal comes; it then ends its tests. Returns the exit code.
int serve_as_worker();

}  // namespace assay::cluster
