#include "cli/report_flags.hpp"

#include <unistd.h>

#include "accept/file_users.hpp"
#include "cli/shared_flags.hpp"
#include "report/html/html_report.hpp"
#include "report/report_file.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::cli {

void add_report_flags(CLI::App& app, ReportPaths& paths) {
  add_json(app, paths.json, "the results");
  app.add_option("--junit", paths.junit, "Write the results as JUnit XML")->type_name("FILE");
  app.add_option("--tap", paths.tap, "Write the results as TAP")->type_name("FILE");
  auto* html =
      app.add_option("--html", paths.html, "Write a web page, as index.html in this folder")
          ->type_name("DIR");
  add_repeatable(app, "--exports", paths.exports, "[MODULE=]FILE",
                 "An export list, so that --html shows the APIs without a test")
      ->needs(html);
}

ReportFiles report_files(std::span<const std::string> arguments) {
  ReportFiles files;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    if (word == "-h" || word == "--help") return {};
    const std::size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
    const std::string flag = word.substr(0, equals);
    std::string value = equals != std::string::npos ? word.substr(equals + 1) : word;
    if (flag != "--json" && flag != "--junit" && flag != "--tap" && flag != "--events" &&
        flag != "--html") {
      files.other_words.push_back(std::move(value));
    } else if (equals != std::string::npos || ++i < arguments.size()) {
      if (equals == std::string::npos) value = arguments[i];
      files.written.push_back(flag == "--html" ? join(value, html::page_file) : value);
    }
  }
  return files;
}

void refuse_reports_over_tests(const ReportFiles& files) {
  for (const std::string& report : files.written) {
    if (!names_plain_file(report) || Content::of_file(report).size() == 0 || holds_report(report))
      continue;
    const std::string role = role_of(real_path(absolute_path(report)));
    if (!role.empty())
      throw Error(fmt::format("{} is {}; a report needs a file name of its own", report, role));
  }
}

void discard_old_reports(const ReportFiles& files) {
  for (const std::string& report : files.written) {
    const std::string file = real_path(absolute_path(report));
    const auto is_it = [&](const std::string& other) {
      return is_file(other) && real_path(absolute_path(other)) == file;
    };
    if (std::ranges::none_of(files.other_words, is_it)) discard_report(report);
  }
}

void answer(const std::string& json_path, const std::function<std::string()>& json,
            const std::function<void(Page&)>& draw) {
  if (!json_path.empty()) write_report(json_path, json());
  if (json_path == "-") return;
  Page page(STDOUT_FILENO);
  draw(page);
  if (!page.flush()) throw_errno("write to", "standard output");
}

}  // namespace assay::cli
