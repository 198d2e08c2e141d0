#include "target/guest/messages.hpp"

#include "model/fields.hpp"

namespace assay {

ASSAY_FIELDS(Account, user, group)
ASSAY_FIELDS(Exchange::Output, path, copy, grows)
ASSAY_FIELDS(Exchange, folders, inputs, program_folder, outputs, view_of, hidden_prefix)
ASSAY_FIELDS(Command, argv, cwd, env, input, foreground, terminal, through_shell, script_shell,
             umask, account, exchange)
ASSAY_FIELDS(Ending, kind, code, wait_status, lingered, left_processes, through_shell, cost)
ASSAY_FIELDS(GuestEnding, ending, hang)
ASSAY_FIELDS(BootPlan::Module, name, parameters, is_early)
ASSAY_FIELDS(BootPlan, modules, modules_folder, environment, start_folder, open_files)

std::string guest_frame(Topic topic, std::string_view body) {
  return frame_of(std::string(1, static_cast<char>(topic)).append(body));
}

std::string encode(const BootPlan& plan) { return to_cbor(plan); }
std::string encode(const GuestEnding& ended) { return to_cbor(ended); }

std::string encode(const GuestJob& job) {
  const Errand& errand = job.errand;
  const Limits& limits = job.limits;
  return to_cbor(nlohmann::json::array(
      {errand.command, errand.run_folder, errand.left_out, errand.places, errand.output,
       errand.out_name, errand.source_places, job.input, job.has_err, job.files, job.discarded,
       limits.max_output, limits.timeout_signal, limits.timeout_grace, limits.ends_group}));
}

GuestJob decode_guest_job(std::string_view bytes) {
  return from_cbor(bytes, [](const nlohmann::json& in) {
    GuestJob job;
    std::size_t next = 0;
    const auto take = [&](auto&... fields) { (in.at(next++).get_to(fields), ...); };
    Errand& errand = job.errand;
    Limits& limits = job.limits;
    take(errand.command, errand.run_folder, errand.left_out, errand.places, errand.output,
         errand.out_name, errand.source_places, job.input, job.has_err, job.files, job.discarded,
         limits.max_output, limits.timeout_signal, limits.timeout_grace, limits.ends_group);
    return job;
  });
}

BootPlan decode_boot_plan(std::string_view bytes) {
  return from_cbor(bytes, [](const nlohmann::json& in) { return in.get<BootPlan>(); });
}

GuestEnding decode_guest_ending(std::string_view bytes) {
  return from_cbor(bytes, [](const nlohmann::json& in) { return in.get<GuestEnding>(); });
}

}  // namespace assay
