#include "vcs/clone.hpp"

#include <fmt/format.h>

#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"
#include "vcs/checkout.hpp"

namespace assay {
namespace {

// As git tells a path from a URL, or from HOST:PATH.
bool is_plain_path(std::string_view url) { return !contains(url.substr(0, url.find('/')), ':'); }

// Without a name, that of the current branch's remote. Throws Error if there is none.
std::string remote_url(const std::string& repository, const std::string& name = {}) {
  Command command = git(repository, {"ls-remote", "--get-url", "--"});
  if (!name.empty()) command.argv.push_back(name);
  const std::string url(trim(output_of(command)));
  return is_plain_path(url) ? absolute_path(url, repository) : url;
}

std::vector<std::string> promisor_urls(const std::string& repository) {
  if (!is_folder(repository)) return {};
  const std::string settings = output_of(git(repository, {"config", "--list", "--null"}));
  std::vector<std::string> urls;
  for (std::string_view setting : split_words(settings, {"\0", 1})) {
    constexpr std::string_view promises = ".promisor\ntrue";
    if (consume(setting, "remote.") && setting.ends_with(promises)) {
      setting.remove_suffix(promises.size());
    } else if (!consume(setting, "extensions.partialclone\n")) {
      continue;
    }
    urls.push_back(remote_url(repository, std::string(setting)));
  }
  return urls;
}

std::string base_of_submodules(const std::string& repository) try {
  return exists(join(repository, ".git")) ? remote_url(repository) : repository;
} catch (const Error&) {
  return repository;
}

}  // namespace

Command clone_command(const std::string& repository, const std::string& copy,
                      std::vector<std::string> options) {
  options.insert(options.begin(), {"clone", "--origin=origin"});
  std::size_t number = 0;
  for (const std::string& url : promisor_urls(repository)) {
    const std::string remote = fmt::format("--config=remote.promisor{}", ++number);
    options.insert(options.end(),
                   {fmt::format("{}.url={}", remote, url), remote + ".promisor=true"});
  }
  options.insert(options.end(), {"--", repository, copy});
  return git({}, std::move(options));
}

Command prepare_submodules(const std::string& repository, const std::string& copy) {
  const std::string base = base_of_submodules(repository);
  // Apart from the update, which would hand this setting down to the submodules' own remotes.
  output_of(git(copy, {"-c", "remote.origin.url=" + base, "submodule", "init"}));
  std::vector<std::string> update{"submodule", "update", "--init", "--recursive"};
  // By default git refuses local submodules, which are the only kind beside a local repository.
  if (is_plain_path(base) || base.starts_with("file://"))
    update.insert(update.begin(), {"-c", "protocol.file.allow=always"});
  return git(copy, std::move(update));
}

}  // namespace assay
