// How every device stub reads its keywords, and tells the script what came of a call.
#pragma once

#include <assay/ddtt.hpp>
#include <cerrno>
#include <cstdint>
#include <functional>
#include <initializer_list>

namespace devices {

// Something that a script may well expect, and so no failure of the stub.
struct Trouble {
  std::string status;
  int error = 0;
  std::string message;
};

// Throws the Trouble "DEVICE: WHAT: the errno's text", with the errno's name as its status.
[[noreturn]] void fail(const std::string& device, const std::string& what, int error = errno);

// Calls `work`, and sets STATUS, ERRNO and MESSAGE. The `outputs` that it does not get to are 0.
APIRET attempt(Kwd_List& param, std::initializer_list<const char*> outputs,
               const std::function<void()>& work);

// DEVICE. A relative path starts where assay was started, as those of its command line do.
std::string device_of(const Kwd_List& param);

// A whole number from 0 to `most`.
std::uint64_t number_of(const Kwd_List& param, const char* keyword, std::uint64_t most);

// Fails unless the user gave --allow-write for the device.
void require_permission(const Kwd_List& param, const std::string& device);

// Whether the script opens the device with WRITE=1, for which it needs that permission.
bool opens_to_write(const Kwd_List& param, const std::string& device);

// Fails unless it was so opened.
void require_writing(bool writes, const std::string& device);

// Asks until the answer is yes, for up to SECONDS. Fails with ETIMEDOUT.
void wait_until(const Kwd_List& param, const std::string& device,
                const std::function<bool()>& done);

}  // namespace devices
