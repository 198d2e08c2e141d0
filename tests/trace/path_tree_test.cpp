#include "trace/path_tree.hpp"

#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "support.hpp"
#include "trace/endpoints.hpp"

namespace assay {
namespace {

RC_GTEST_PROP(PathTree, EndsWhereTheKernelDoes, ()) {
  const Sandbox box;
  box.write("a/a/b", "");
  box.write("a/b/file", "");
  const auto any_path = [] {
    return text_from({"a/", "a/", "b/", "../", "./", "/", "one/", "two/"});
  };
  for (const char* link : {"one", "a/one", "a/two", "a/b/two"}) {
    const std::string target =
        (*rc::gen::arbitrary<bool>() ? box.root() + "/" : "./") + any_path().substr(0, 8);
    RC_ASSERT(symlink(target.c_str(), (box / link).c_str()) == 0);
  }
  std::string path = box.root() + "/" + any_path().substr(0, 14);
  while (path.ends_with('/')) path.pop_back();
  PathTree tree({}, "/", [](PathNode& /*turn*/) {});
  const PathNode* node = tree.find(path, true, getpid());
  const std::unique_ptr<char, void (*)(void*)> real(realpath(path.c_str(), nullptr), std::free);
  // A link's text may end in a slash, and the kernel then wants a folder.
  RC_PRE((real || errno != ENOTDIR));
  const std::string found = node != nullptr && node->now.error == 0 ? *node->path : "";
  RC_ASSERT(found == (real ? real.get() : ""));
}

TEST(SocketAddress, AServerOnEveryInterfaceIsReachedThroughLoopback) {
  const auto address = [](std::string_view host) {
    const sa_family_t family = AF_INET;
    return SocketAddress(std::string(reinterpret_cast<const char*>(&family), sizeof family) +
                         "\1\2" + std::string(host));
  };
  EXPECT_THAT(address({"\0\0\0\0", 4}).names(), ElementsAre("port 258 of 127.0.0.1"));
  EXPECT_THAT(address({"\x7f\0\0\2", 4}).names(), ElementsAre("port 258 of 127.0.0.2"));
  EXPECT_FALSE(address({"\x7f\0\0\2", 4}).is_outside());
  EXPECT_TRUE(address({"\xc0\0\2\1", 4}).is_outside());
}

}  // namespace
}  // namespace assay
