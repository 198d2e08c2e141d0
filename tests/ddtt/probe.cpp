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

APIRET _export Scan(Kwd_List& param) {
  param.set("S", IString(param.getInt("IN")) + " " + IString(param.getPtr("IN")));
  return 0;
}

// Sets S to the lines whose claims are false.
APIRET _export OldMembers(Kwd_List& param) {
  IString wrong;
  const auto claim = [&](bool holds, int line) {
    wrong += holds ? IString() : IString(line) + " ";
  };
  const IString text = "one two one";
  claim(param.isKeyword("files") == TRUE && param.isKeyword("NONE") == FALSE, __LINE__);
  claim(param.getPtr("FILES") == param.files(), __LINE__);
  claim(IString("-12x").asInt() == -12 && IString("010").asUnsigned() == 10, __LINE__);
  claim(text.indexOf("one") == 1 && text.indexOf('o', 2) == 7 && text.indexOf("x") == 0, __LINE__);
  claim(text.lastIndexOf("one") == 9 && text.occurrencesOf("one") == 2, __LINE__);
  claim(text.indexOfAnyOf("wt") == 5 && text.indexOfAnyBut("no") == 3, __LINE__);
  claim(text.subString(5, 3) == "two" && text.subString(9, 4, '.') == "one.", __LINE__);
  claim(text.subString(99) == "" && text.word(2) == "two" && text.numWords() == 3, __LINE__);
  claim(IString("aB").upperCase() == "AB" && IString::lowerCase("aB") == "ab", __LINE__);
  claim(IString(" a ").strip() == "a" && IString("00a0").stripLeading('0') == "a0", __LINE__);
  claim(IString(text).change("one", "one!") == "one! two one!", __LINE__);
  claim(IString(text).remove(2, 4).insert("-", 1) == "o-wo one", __LINE__);
  claim(IString(7).rightJustify(3, '0') == "007" && IString("ab").copy(2).reverse() == "baba",
        __LINE__);
  claim(IString(255).d2x() == "FF" && IString("ff").x2d() == 255 && IString("A").c2x() == "41",
        __LINE__);
  claim(IString("12").isDigits() && !text.isAlphabetic() && text > "a" && text <= "p", __LINE__);
  param.set("S", wrong);
  return 0;
}
