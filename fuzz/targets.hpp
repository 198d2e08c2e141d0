// The fuzz targets. Any input may be refused with an Error; anything else that goes wrong, a broken
// `require` too, is a finding.
#pragma once

#include <string_view>
#include <utility>

namespace assay::fuzz {

void require(bool holds, std::string_view what);

// The input before and after its first line of "====".
std::pair<std::string_view, std::string_view> halves(std::string_view input);

// What tests print, and what that is compared with.
void tap(std::string_view input);
void text(std::string_view input);
void patch(std::string_view input);
void regex(std::string_view input);
void sound(std::string_view input);
void sanitizer(std::string_view input);

// What people write.
void list(std::string_view input);
void grammar(std::string_view input);
void script(std::string_view input);
void exports(std::string_view input);
void settings(std::string_view input);
void board(std::string_view input);
void baseline(std::string_view input);
void transcript(std::string_view input);  // with what its shell printed
void words(std::string_view input);       // globs, placeholders, a #! line and .proverc

// What build systems write.
void pickle(std::string_view input);
void harness(std::string_view input);  // results and make's rules; then CTest's declarations

// What test frameworks write.
void cases(std::string_view input);  // a list or a report; then output
void kyua(std::string_view input);   // a list of ATF cases; then a result or TAP

// What the tests of Linux, Wine and MicroPython print.
void ktap(std::string_view input);
void kernel(std::string_view input);  // its messages; then more of them, or its image
void wine(std::string_view input);
void micropython(std::string_view input);  // a reference or run-tests.py; then output

// What is read straight from a file.
void kyuafile(std::string_view input);   // and then kyua.conf
void kselftest(std::string_view input);  // its list
void binary(std::string_view input);     // a program, or a kernel's module
void shard(std::string_view input);      // what --json wrote

// What assay has stored.
void traces(std::string_view input);  // a record, without its title and its digest

// What comes over a line.
void repl(std::string_view input);
void worker(std::string_view input);
void target(std::string_view input);  // a URL or a command; then a message from a guest

}  // namespace assay::fuzz
