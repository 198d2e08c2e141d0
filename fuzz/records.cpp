// What assay has stored, and may get back from a cache.
#include "impact/record.hpp"
#include "targets.hpp"

namespace assay::fuzz {

void traces(std::string_view input) {
  const Digest digest = digest_of(input);
  std::string bytes = encode_record({}, {}, "/root");
  bytes.resize(bytes.find('\n') + 1);
  bytes.append(reinterpret_cast<const char*>(&digest), sizeof digest).append(input);
  const TraceRecord record = decode_record(bytes, "/root");
  const TraceRecord again = decode_record(encode_record(record.tests, {}, "/root"), "/root");
  require(again.tests.size() == record.tests.size(), "a record keeps its tests");
}

}  // namespace assay::fuzz
