// The flags that set how tests run. They are stronger than assay.toml and than a test's comments.
#pragma once

#include "cli/commands.hpp"
#include "cli/ddtt_flags.hpp"
#include "suite/layer.hpp"

namespace assay::cli {

// `words` is the flag as it would be typed again, quoted for a shell.
Setting flag_setting(std::string key, std::string value, std::string words, Setter set);

// Those that say how to reach boards.
class BoardFlags {
 public:
  void declare(CLI::App& app);

  // --ports takes all the words after it. This gives back those that are tests.
  std::vector<std::string> take_paths();

  void add_to(Layer& layer) const;

 private:
  std::vector<std::string> ports_;
  std::optional<std::size_t> baud_;
  std::optional<std::pair<std::size_t, double>> pace_;
};

class SettingFlags {
 public:
  void declare(CLI::App& app);

  // Call these after parsing. They throw Error for a bad value.
  std::vector<std::string> take_paths() { return boards_.take_paths(); }
  Layer layer() const;
  const std::vector<std::string>& path() const { return path_; }

 private:
  std::optional<double> timeout_;
  std::optional<double> tolerance_;
  std::optional<std::size_t> retries_;
  std::vector<std::string> path_;
  std::string bin_;
  std::string coffee_;
  bool merge_ = false;
  BoardFlags boards_;
  DdttFlags ddtt_;
};

Setting timeout_setting(double seconds);

}  // namespace assay::cli
