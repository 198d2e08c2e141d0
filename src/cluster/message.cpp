#include "cluster/message.hpp"

#include "model/fields.hpp"

namespace assay {

ASSAY_FIELDS(RunOptions, jobs, jobs_given, repeat, fail_fast, verbose, interactive, show_windows,
             state_folder)
ASSAY_FIELDS(Host, node, is_first)

namespace cluster {

ASSAY_FIELDS(Welcome, host, folder, run_folder, options, env, slots, token_file, token, root,
             root_inode)
ASSAY_FIELDS(Prepare, essentials, round)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, tests, settings, may_run_whole)
ASSAY_FIELDS(Offer, capacities, lacks)
ASSAY_FIELDS(Report, verdicts, capacities)
ASSAY_FIELDS(Warning, text)
ASSAY_FIELDS(Farewell, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Message, number, body)

std::string encode(const Message& message) { return to_cbor(message); }

Message decode_message(std::string_view bytes) {
  return from_cbor(bytes, [](const nlohmann::json& in) { return in.get<Message>(); });
}

}  // namespace cluster
}  // namespace assay
