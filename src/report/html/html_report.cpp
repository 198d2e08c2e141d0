#include "report/html/html_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "model/placeholders.hpp"
#include "report/history_view.hpp"
#include "report/html/blocks.hpp"
#include "report/html/searched_words.hpp"
#include "report/report_file.hpp"
#include "report/result_view.hpp"
#include "report/summary_view.hpp"
#include "report/visible.hpp"
#include "sys/path.hpp"

namespace assay::html {
namespace {

constexpr std::string_view page_template =
#include "report/html/page/index.html.inc"
    ;
constexpr std::string_view page_style =
#include "report/html/page/style.css.inc"
    ;
constexpr auto page_scripts = std::to_array<std::string_view>({
#include "report/html/page/dom.js.inc"
    ,
#include "report/html/page/run.js.inc"
    ,
#include "report/html/page/address.js.inc"
    ,
#include "report/html/page/controls.js.inc"
    ,
#include "report/html/page/clipboard.js.inc"
    ,
#include "report/html/page/diff.js.inc"
    ,
#include "report/html/page/audio.js.inc"
    ,
#include "report/html/page/logs.js.inc"
    ,
#include "report/html/page/history.js.inc"
    ,
#include "report/html/page/detail.js.inc"
    ,
#include "report/html/page/matching.js.inc"
    ,
#include "report/html/page/filters.js.inc"
    ,
#include "report/html/page/list.js.inc"
    ,
#include "report/html/page/tests.js.inc"
    ,
#include "report/html/page/timeline.js.inc"
    ,
#include "report/html/page/tables.js.inc"
    ,
#include "report/html/page/main.js.inc"
});

// Details past the first so many bytes go to files of that size, which load when they are needed.
constexpr std::size_t details_per_file = 2 * mebibyte;
constexpr std::size_t longest_plain_report = 64 * kibibyte;

void make_printable(Json& value) {
  if (value.is_string()) {
    value = printable_lines(value.get_ref<const std::string&>());
  } else if (value.is_structured()) {
    for (Json& item : value) make_printable(item);
  }
}

// JSON that can stand in a script element, whatever it holds.
std::string script_text(Json value) {
  make_printable(value);
  return replace_all(dumped(value), "<", "\\u003c");
}

std::string element_text(std::string_view text) {
  return replace_all(replace_all(printable_lines(text), "&", "&amp;"), "<", "&lt;");
}

void add_member(std::string& members, std::size_t index, Json value) {
  members += fmt::format("{}\n\"{}\":{}", members.empty() ? "" : ",", index,
                         script_text(std::move(value)));
}

// The details of the tests and the words to search in them, by their index. The words for details
// that are not in the page share one file, so that a search need not load the details.
class DetailFiles {
 public:
  DetailFiles(const RunResults& run, const Context& context, Attachments& attachments)
      : attachments_(attachments) {
    std::string other_words;
    // Failures first, so that theirs are in the page, and get its room for attachments.
    for (const bool unwell : {true, false}) {
      for (const auto& [index, kept] : run.details) {
        if (is_unwell(run.outcomes[index].status) != unwell) continue;
        const Test& test = run.tests[index];
        const Verdict verdict = with_first_errors(kept);
        add(index, {{"blocks",
                     blocks_of(verdict, attachments, std::bind_front(context.log_entries, test))},
                    {"notes", verdict.notes},
                    {"accept", context.next.accept(test, verdict)},
                    {"by_hand", verdict.by_hand}});
        if (const std::string words = searched_words(verdict); !words.empty())
          add_member(links_.contains(index) ? other_words : words_in_page_, index, words);
      }
    }
    close();
    if (other_words.empty()) return;
    const Attachments::Slot file = attachments.next(".js");
    Content(fmt::format("addWords({{{}}});\n", other_words)).save_as(file.path);
    words_link_ = file.link;
  }

  const std::string& in_page() const { return in_page_; }
  const std::string& words_in_page() const { return words_in_page_; }
  const std::string& words_link() const { return words_link_; }

  // Empty if they are in the page.
  std::string link_for(std::size_t index) const {
    const auto found = links_.find(index);
    return found != links_.end() ? found->second : "";
  }

 private:
  void add(std::size_t index, Json details) {
    if (members_.size() >= details_per_file) close();
    if (members_.empty() && !in_page_.empty()) file_ = attachments_.next(".js");
    if (!file_.link.empty()) links_[index] = file_.link;
    add_member(members_, index, std::move(details));
  }

  void close() {
    std::string object = fmt::format("{{{}}}", std::exchange(members_, {}));
    if (in_page_.empty()) {
      in_page_ = std::move(object);
    } else {
      Content(fmt::format("addDetails({});\n", object)).save_as(file_.path);
    }
  }

  Attachments& attachments_;
  std::string in_page_;
  std::string words_in_page_;
  std::string words_link_;
  std::string members_;
  Attachments::Slot file_;
  std::map<std::size_t, std::string> links_;
};

// "RUN STATUS MILLISECONDS" for each, in one string: the browser reads only those that it shows.
// If a cost is known, "CPU_MILLISECONDS KIBIBYTES IS_BOUND" follows.
std::string marks_text(std::span<const Recent::Mark> marks) {
  std::string text;
  for (const auto& [run, status, seconds, cost] : marks) {
    text += fmt::format("{}{} {} {:.0f}", text.empty() ? "" : ",", run, name_of(status),
                        seconds * 1000);
    if (cost.has_cpu() || cost.peak_kib != 0) {
      text += fmt::format(" {:.0f} {} {:d}", cost.has_cpu() ? cost.cpu_seconds * 1000 : -1.0F,
                          cost.peak_kib, cost.peak_is_bound);
    }
  }
  return text;
}

std::string run_data(const RunResults& run, const Context& context, const DetailFiles& details) {
  Json runs = Json::array();
  for (const RunInfo& info : context.recent.runs) runs.push_back(json_of(info));
  std::string tests;
  for (std::size_t i = 0; i < run.tests.size(); ++i) {
    Json entry = json_of(run.tests[i], run.outcomes[i]);
    entry["rerun"] = context.next.rerun(run.tests[i]);
    entry["details_link"] = details.link_for(i);
    entry["recent"] = context.recent.marks.empty() ? "" : marks_text(context.recent.marks[i]);
    tests.append(i == 0 ? "\n" : ",\n").append(script_text(std::move(entry)));
  }
  const Json head{{"project", context.project},
                  {"run", json_of(run.info)},
                  {"runs", std::move(runs)},
                  {"words_link", details.words_link()},
                  {"coverage", Json::parse(context.coverage)}};
  return fmt::format(R"({{"head":{},"tests":[{}],"details":{},"words":{{{}}}}})", script_text(head),
                     tests, details.in_page(), details.words_in_page());
}

// For a browser that runs no scripts, as under Jenkins's default policy.
std::string plain_report(const RunResults& run) {
  Page page;
  draw_run(page, run, Detail::summary);
  for (std::size_t i = 0; i < run.tests.size() && page.pending().size() < longest_plain_report;
       ++i) {
    if (run.outcomes[i].status != Status::fail) continue;
    page.line();
    draw_result(page, run.tests[i], run.verdict(i), false);
  }
  return page.pending();
}

}  // namespace

void write_page(const std::string& folder, const RunResults& run, const Context& context) {
  Attachments attachments(folder);
  const DetailFiles details(run, context, attachments);
  const auto part = [&](std::string_view name) {
    if (name == "title")
      return element_text(fmt::format("{}: {}", context.project,
                                      totals_text(tally_of(run.outcomes), run.info.unaffected)));
    if (name == "style") return std::string(page_style);
    if (name == "plain") return element_text(plain_report(run));
    return name == "data" ? run_data(run, context, details)
                          : fmt::to_string(fmt::join(page_scripts, "\n"));
  };
  write_report(join(folder, page_file), expand(page_template, part));
  attachments.keep();
}

}  // namespace assay::html
