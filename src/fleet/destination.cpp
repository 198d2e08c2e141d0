#include "fleet/destination.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "settings/target_keys.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// All of a machine's tests must agree on it.
std::string machine_text(std::string_view text, const Test& test, bool for_shell = false) {
  const PlaceholderValue value = [&](std::string_view name) {
    if (name == "root") return test.settings->root;
    if (name == "variant") return test.variant;
    throw Error(fmt::format("{{{}}} has no value in the settings of a target or a guest", name));
  };
  return for_shell ? expand_for_shell(text, value) : expand(text, value);
}

double patience_of(const Test& test) {
  constexpr double as_good_as_none = 1e6;
  const double seconds = target_keys.patience.of(test);
  return seconds > 0 ? std::min(seconds, as_good_as_none) : as_good_as_none;
}

Destination bare_destination(const Test& test, std::string name, Command command,
                             std::size_t jobs) {
  Destination destination{.name = std::move(name)};
  const std::string& folder = target_keys.folder.of(test);
  destination.key = fmt::format("{}\n{}\n{}", fmt::join(command.argv, "\n"), command.cwd, folder);
  destination.way = Login{destination.name, std::move(command), folder, patience_of(test), jobs};
  if (const CommandLine& line = target_keys.revive.of(test); !line.empty()) {
    destination.revive = {.argv = line.words,
                          .cwd = test.settings->root,
                          .env = {{"ASSAY_TARGET", destination.name}}};
    if (line.shell) destination.revive.set_script(line.words.front());
  }
  return destination;
}

std::vector<Destination> bare_destinations(const Test& test, std::size_t jobs) {
  const Settings& settings = *test.settings;
  const bool flags_urls = target_keys.target.is_flagged(settings);
  const bool flags_commands = target_keys.command.is_flagged(settings);
  std::vector<Destination> destinations;
  for (const std::string& url :
       flags_commands && !flags_urls ? Texts() : target_keys.target.of(test)) {
    const SshAddress address = parse_ssh_url(url);
    Command ssh{{"ssh", "-T", "-oBatchMode=yes"}};
    if (!address.port.empty()) ssh.argv.insert(ssh.argv.end(), {"-p", address.port});
    if (!address.user.empty()) ssh.argv.insert(ssh.argv.end(), {"-l", address.user});
    ssh.argv.push_back(address.host);
    const std::string name = url.substr(url.find("//") + 2);
    destinations.push_back(
        bare_destination(test, name.substr(0, name.rfind('/')), std::move(ssh), jobs));
  }
  for (const std::string& text :
       flags_urls && !flags_commands ? Texts() : target_keys.command.of(test)) {
    const Command command{
        {"/bin/sh", "-c", std::string(trim(machine_text(text, test, true))) + R"( "$@")", "sh"},
        flags_commands ? "" : settings.root};
    std::string name(trim(machine_text(text, test)));
    if (name.starts_with('/')) name.erase(0, name.rfind('/', name.find(' ')) + 1);
    destinations.push_back(bare_destination(test, clip(name, 60), command, jobs));
  }
  return destinations;
}

class VmSettings {
 public:
  explicit VmSettings(const Test& test) : test_(test) {}

  Texts list(const std::string& member, const Texts& flagged = {}) const {
    const OutputReferences& members = target_keys.vm.of(test_);
    Texts texts = members.contains(member) ? members.at(member) : Texts();
    add_to_weaker(flagged, texts);
    for (std::string& text : texts) text = machine_text(text, test_);
    return texts;
  }

  std::string one(const std::string& member, const std::string& flagged = {}) const {
    const Texts texts = list(member, flagged.empty() ? Texts() : Texts{flagged});
    return texts.empty() ? "" : texts.back();
  }

  std::uint64_t count(const std::string& member, std::uint64_t fallback) const {
    const std::string text = one(member);
    std::string_view digits = text;
    return consume_number(digits).value_or(fallback);
  }

  std::string path(const std::string& text) const {
    return text.empty() ? text : absolute_path(text, test_.settings->root);
  }

 private:
  const Test& test_;
};

GuestPlan plan_of(const Test& test, const VmSettings& vm) {
  const std::string qemu = vm.one("qemu");
  GuestPlan plan{.kernel = vm.path(vm.one("kernel", target_keys.kernel.of(test))),
                 .modules = vm.path(vm.one("modules", target_keys.modules.of(test))),
                 .qemu = contains(qemu, '/') ? vm.path(qemu) : qemu,
                 .memory = parse_size(vm.one("memory")).value_or(gibibyte),
                 .cpus = vm.count("cpus", 1),
                 .load = vm.list("load", target_keys.load.of(test)),
                 .disks = vm.list("disks", target_keys.disks.of(test)),
                 .qemu_arguments = vm.list("qemu-args"),
                 .folder = test.settings->root,
                 .patience = patience_of(test)};
  for (const std::string& text : vm.list("kernel-args")) {
    for (const std::string_view word : split_words(text)) plan.kernel_arguments.emplace_back(word);
  }
  for (std::string& module : plan.load) {
    if (contains(module, ".ko")) module = join(plan.folder, module);
  }
  for (std::string& disk : plan.disks) {
    if (!parse_size(disk)) disk = vm.path(disk);
  }
  return plan;
}

std::vector<Destination> guest_destinations(const Test& test, std::size_t jobs) {
  constexpr std::uint64_t most_guests = 256;
  const VmSettings vm(test);
  const GuestPlan plan = plan_of(test, vm);
  const auto& [kernel, modules, qemu, memory, cpus, arguments, load, disks, qemu_arguments, folder,
               patience] = plan;
  const std::string key = fmt::format("{}", std::tie(kernel, modules, qemu, memory, cpus, arguments,
                                                     load, disks, qemu_arguments, patience));
  const std::uint64_t wanted = vm.count("guests", std::max<std::size_t>(jobs, 1));
  std::vector<Destination> destinations;
  while (destinations.size() < std::min({wanted, jobs != 0 ? jobs : wanted, most_guests})) {
    std::string name = fmt::format("guest {}", destinations.size() + 1);
    destinations.push_back({key + name, name, plan});
  }
  return destinations;
}

}  // namespace

std::vector<Destination> destinations_of(const Test& test, std::size_t jobs) {
  switch (venue_of(test)) {
    case Venue::bare_target: return bare_destinations(test, jobs);
    case Venue::guest: return guest_destinations(test, jobs);
    case Venue::home: break;
  }
  return {};
}

}  // namespace assay
