// Stubs that behave, and misbehave, in every way that the tests need. PROBE.GRA lists them.
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <assay/ddtt.hpp>
#include <atomic>
#include <csignal>
#include <iomanip>

APIRET _export Echo(Kwd_List& param) {
  param.set("N", param["IN"]);
  param.set("S", param("in"));
  return 0;
}

extern "C" APIRET _export COUNT(Kwd_List& param) {
  param.set("TIMES", param.getInt("TIMES") + 1);
  return 0;
}

APIRET _export Idle(const Kwd_List& /*param*/) { return 0; }

APIRET _export Forget(Kwd_List& param) {
  param.unset("N");
  return 0;
}

APIRET _export Cheat(Kwd_List& param) {
  param.set("N", 13);
  param.set("EV_N", 13);
  return 0;
}

// Returns only when PARTY threads are here at once.
APIRET _export Meet(Kwd_List& param) {
  static std::atomic<long> arrived{0};
  for (++arrived; arrived < param.getInt("PARTY");) usleep(1000);
  return 0;
}

APIRET _export Chatter(Kwd_List& param) {
  param.files()->out1 << "first of " << param.alias() << std::endl
                      << "second of " << param.alias() << ' ' << std::hex << 255;
  return 0;
}

APIRET _export Members(Kwd_List& param) {
  static int target = 42;
  const int before = param.nKey();
  param.set("POINTER", IString(&target));
  const IString text = "<" + param["IN"] + '>' + 1;
  std::ostringstream all;
  all << text << ' ' << param.getInt("IN") << ' ' << param.getUnsigned("IN") << ' '
      << param.getDouble("IN") << ' ' << *static_cast<int*>(param.getPtr("POINTER")) << ' '
      << param.nKey() - before << param.isKeyword("in") << param.isKeyword("NONE") << ' '
      << IString(0.1) << ' ' << IString(0.1F) << ' ' << IString(UINT64_MAX) << ' ' << (text == "x")
      << (text != "x") << (IString("a") < "b");
  param.set("S", all.str());
  return 0;
}

APIRET _export Reverse(Kwd_List& param) {
  const Kwd_Buffer from = param.buffer(param["FROM"]);
  const Kwd_Buffer to = param.buffer(param["TO"], from.size());
  std::reverse_copy(from.begin(), from.end(), to.begin());
  return reinterpret_cast<uintptr_t>(to.data()) % 4096;
}

static int descend(const volatile char* above) {
  volatile char frame[256] = {};
  return *above == 0 ? descend(frame) + frame[1] : 0;
}

APIRET _export Misbehave(Kwd_List& param) {
  const IString how = param["HOW"];
  std::puts("last words");
  if (how == "crash") *static_cast<volatile int*>(param.getPtr("NOWHERE")) = 1;
  if (how == "overflow") return descend("");
  if (how == "abort") std::abort();
  if (how == "kill") raise(SIGKILL);
  if (how == "exit") std::exit(0);
  if (how == "vanish") _exit(0);
  if (how == "throw") throw std::runtime_error("out of cheese");
  if (how == "throw7") throw 7;  // NOLINT(hicpp-exception-baseclass)
  if (how == "retire") pthread_exit(nullptr);
  if (how == "later") std::atexit(std::abort);
  if (how == "close") closefrom(3);
  while (how == "hang") pause();
  return how == "refuse" ? 3 : 0;
}
