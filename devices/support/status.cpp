#include "support/status.hpp"

#include <chrono>
#include <cstring>
#include <filesystem>
#include <thread>

namespace devices {

void fail(const std::string& device, const std::string& what, int error) {
  const char* name = strerrorname_np(error);
  throw Trouble{name != nullptr ? name : "ERROR", error,
                device + ": " + what + ": " + std::generic_category().message(error)};
}

APIRET attempt(Kwd_List& param, std::initializer_list<const char*> outputs,
               const std::function<void()>& work) {
  for (const char* keyword : outputs) param.set(keyword, 0);
  Trouble result{"OK"};
  try {
    work();
  } catch (const Trouble& trouble) {
    result = trouble;
    param.files()->out1 << result.message;
    // What a stub prints is part of the report, where expected trouble would only distract.
    if (param["EV_STATUS"] != result.status) std::fprintf(stderr, "%s\n", result.message.c_str());
  }
  param.set("STATUS", result.status);
  param.set("ERRNO", result.error);
  param.set("MESSAGE", result.message);
  return 0;
}

std::string device_of(const Kwd_List& param) {
  std::string device = param["DEVICE"].str();
  const char* start = std::getenv("ASSAY_START_DIR");
  if (device.empty() || start == nullptr || device.find("://") != std::string::npos) return device;
  return std::filesystem::path(start) / device;
}

std::uint64_t number_of(const Kwd_List& param, const char* keyword, std::uint64_t most) {
  const std::uint64_t number = param.getUnsigned(keyword);
  if (number > most)
    fail(param["DEVICE"].str(), std::string(keyword) + " must be from 0 to " + std::to_string(most),
         EINVAL);
  return number;
}

void require_permission(const Kwd_List& param, const std::string& device) {
  if (param.mayWrite(device) == 0) fail(device, "to change it needs --allow-write", EPERM);
}

bool opens_to_write(const Kwd_List& param, const std::string& device) {
  const bool writes = param.getInt("WRITE") != 0;
  if (writes) require_permission(param, device);
  return writes;
}

void require_writing(bool writes, const std::string& device) {
  if (!writes) fail(device, "it was opened without WRITE=1", EPERM);
}

void wait_until(const Kwd_List& param, const std::string& device,
                const std::function<bool()>& done) {
  using std::chrono::steady_clock;
  const auto deadline =
      steady_clock::now() + std::chrono::seconds(number_of(param, "SECONDS", 86400));
  while (!done()) {
    if (steady_clock::now() >= deadline) fail(device, "waited in vain", ETIMEDOUT);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace devices
