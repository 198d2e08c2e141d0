#include "sys/run_to_files.hpp"

#include <cstdio>

#include "sys/capture.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

FileEnding run_through_pipes(const Command& command, const OutputFiles& files,
                             const Limits& limits) {
  const std::string growing = files.out + ".part";
  const Fd out = create_file(growing);
  const Fd err = files.err.empty() ? Fd() : create_file(files.err);

  Streams streams{.out = writing_to(out, files.out, files.echo), .out_path = files.out};
  if (err) streams.err = writing_to(err, files.err);
  const Ending ending = run_piped(command, streams, limits);
  const bool replaced = !exists(files.out) || is_file(files.out);
  if (std::rename(growing.c_str(), files.out.c_str()) != 0)
    throw_errno("write", shown_path(files.out));
  return {ending, Content::of_file(files.out),
          err ? std::optional(Content::of_file(files.err)) : std::nullopt,
          replaced ? replaced_output : ""};
}

void prepare(OutputFile& file, const OutputFiles& files) {
  if (!files.expected_size) return file.leave_unguarded();
  if (files.may_be_brief && !files.echo) return file.guard_later(*files.expected_size);
  file.guard(*files.expected_size);
}

}  // namespace

Sink writing_to(const Fd& file, const std::string& path, Sink echo) {
  return [&file, &path, also = std::move(echo)](std::string_view bytes) {
    if (!write_all(file.get(), bytes)) throw_errno("write", shown_path(path));
    if (also) also(bytes);
  };
}

FileEnding run_to_files(const Command& command, const OutputFiles& files, const Limits& limits) {
  if (files.piped || command.terminal) return run_through_pipes(command, files, limits);
  OutputFile out(files.out, files.append);
  std::optional<OutputFile> err;
  if (!files.err.empty()) err.emplace(files.err, true);
  prepare(out, files);
  if (err) prepare(*err, files);
  Child child(command, out.writer().get(), (err ? *err : out).writer().get());
  FileCapture capture(out, err ? &*err : nullptr, files.echo);
  const Ending ending = see_to_end(command, child, capture, limits);
  std::string out_loss = files.expected_size ? out.loss(files.is_appended_to) : "";
  std::string err_loss = files.expected_size && err ? err->loss({}) : "";
  return {ending, std::move(out).content(),
          err ? std::optional(std::move(*err).content()) : std::nullopt, std::move(out_loss),
          std::move(err_loss)};
}

}  // namespace assay
