#include "revisions/daily/source.hpp"

#include <fmt/format.h>

#include "sys/path.hpp"
#include "sys/process.hpp"
#include "vcs/checkout.hpp"
#include "vcs/clone.hpp"

namespace assay::daily {

Repository source_of(const DailySettings& settings, const std::string& root) {
  Repository source{settings.source,
                    settings.subversion.value_or(settings.source.starts_with("svn")),
                    settings.branch};
  if (!source.address.empty()) {
    if (!contains(source.address, ':')) source.address = absolute_path(source.address, root);
    return source;
  }
  const std::optional<Checkout> checkout = checkout_of(root);
  if (!checkout)
    throw Error(R"(this is no git or Subversion working copy, so [daily] needs a "source")");
  source.subversion = checkout->subversion;
  source.folder = relative_path(root, checkout->top);
  source.address =
      checkout->subversion
          ? std::string(trim(output_of(svn(checkout->top, {"info", "--show-item", "url"}))))
          : checkout->top;
  return source;
}

// After the last @ comes a revision, so one is always added.
std::string latest_revision(const Repository& source, double timeout) {
  if (!source.subversion) return {};
  const std::string number = output_of(
      svn({}, {"info", "--show-item", "last-changed-revision", "--", source.address + "@HEAD"}),
      {timeout});
  return fmt::format("r{}", trim(number));
}

Command export_command(const Repository& source, const std::string& revision,
                       const std::string& copy) {
  if (source.subversion)
    return svn({}, {"export", "--revision=" + revision, "--", source.address + "@HEAD", copy});
  std::vector<std::string> options{"--no-hardlinks"};
  if (!source.branch.empty()) options.push_back("--branch=" + source.branch);
  return clone_command(source.address, copy, std::move(options));
}

}  // namespace assay::daily
