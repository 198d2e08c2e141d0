#include "cases/progress_watch.hpp"

#include <fmt/format.h>

#include "sys/clock.hpp"

namespace assay {
namespace {

constexpr std::size_t longest_marker = 32 * kibibyte;
constexpr std::size_t most_strangers = 100;

}  // namespace

ProgressWatch::ProgressWatch(const Framework& framework, std::span<const ProgramCase* const> cases,
                             std::string report, std::string stem, bool keeps_output)
    : framework_(framework),
      cases_(cases),
      report_(std::move(report)),
      stem_(std::move(stem)),
      keeps_output_(keeps_output),
      by_name_(cases.size()),
      signs_(cases.size()),
      last_step_(run_time()),
      other_output_(stem_ + ".out") {
  for (std::size_t i = 0; i < cases.size(); ++i) by_name_.emplace(cases[i]->name, i);
}

void ProgressWatch::add_output(std::string_view bytes) {
  if (!framework_.report_start.empty()) return other_output_.add(bytes);
  for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;
       bytes.remove_prefix(end + 1)) {
    partial_line_ += bytes.substr(0, end + 1);
    read_line(partial_line_);
    partial_line_.clear();
  }
  partial_line_ += bytes;
  if (partial_line_.size() < 2 * longest_marker) return;
  const std::size_t older = partial_line_.size() - longest_marker;
  keep(std::string_view(partial_line_).substr(0, older));
  partial_line_.erase(0, older);
}

void ProgressWatch::finish() { keep(std::exchange(partial_line_, {})); }

// Within a case, only its own end counts: it may run another program of the same framework. Of
// several ends of one case, the last is the framework's.
void ProgressWatch::read_line(std::string_view line) {
  const std::optional<Marker> marker = framework_.marker_in(chomp(line));
  if (!marker) return keep(line);
  std::string_view rest = marker->rest;
  const bool starts = marker->kind == Marker::Kind::start;
  if (starts ? current_.has_value()
             : !latest_ || !consume(rest, cases_[*latest_]->name) ||
                   (!rest.empty() && !contains(" ,", rest.front())))
    return keep(line);
  keep(line.substr(0, marker->offset));
  if (!starts) return end(marker->kind == Marker::Kind::failed_end);
  start(rest);
}

void ProgressWatch::keep(std::string_view text) {
  if (text.empty()) return;
  if (!current_) return other_output_.add(text);
  std::unique_ptr<Spool>& output = signs_[*current_].output;
  if (!output) output = std::make_unique<Spool>(fmt::format("{}-{}.out", stem_, *current_ + 1));
  output->add(text);
}

// A case that starts again, as under --gtest_repeat, gets no more time.
void ProgressWatch::start(std::string_view name) {
  current_.reset();
  const auto order = [&](std::size_t index) { return std::pair(signs_[index].started, index); };
  for (auto [each, last] = by_name_.equal_range(name); each != last; ++each) {
    if (!current_ || order(each->second) < order(*current_)) current_ = each->second;
  }
  latest_ = current_;
  had_failed_ = current_ && signs_[*current_].failed;
  if (!current_) {
    if (strangers_.size() < most_strangers && strangers_.emplace(name).second)
      last_step_ = run_time();
  } else if (!std::exchange(signs_[*current_].started, true)) {
    last_step_ = run_time();
  }
}

void ProgressWatch::end(bool failed) {
  current_.reset();
  Sign& sign = signs_[*latest_];
  sign.failed = had_failed_ || failed;
  if (!sign.failed && !keeps_output_ && cases_.size() > 1) sign.output.reset();
}

void ProgressWatch::look_at_report() {
  const std::string_view tag = framework_.report_start;
  const std::optional<Content> report = tag.empty() ? std::nullopt : Content::if_present(report_);
  if (!report || report->size() <= report_read_) return;
  const std::string news = report->read(report_read_, report->size() - report_read_);
  const std::size_t at = news.rfind(tag);
  const std::size_t close = at == std::string::npos ? at : news.find("\">", at);
  if (close == std::string::npos) {
    report_read_ += std::min(at, news.size() - std::min(news.size(), tag.size()));
    return;
  }
  report_read_ += close;
  const CaseReport latest = framework_.read_report(news.substr(at, close - at) + "\"/>", {});
  if (!latest.records.empty()) start(latest.records.front().name);
  last_step_ = run_time();
}

}  // namespace assay
