#include "trace/machine_files.hpp"

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "support.hpp"

namespace assay {
namespace {

TEST(MachineFiles, ADeviceIsKnownByItsNumbersAndNotByItsName) {
  EXPECT_EQ(doubt_about_device("/x", {.mode = S_IFCHR, .device = makedev(1, 3)}), "");
  EXPECT_EQ(doubt_about_device("/dev/null", {.mode = S_IFBLK, .device = makedev(1, 3)}),
            "used the device /dev/null");
  EXPECT_EQ(doubt_about_device("/dev/kmsg", {.mode = S_IFCHR, .device = makedev(1, 11)}),
            "used the device /dev/kmsg");
}

TEST(MachineFiles, WhatMayBeReadInPassingMayNotBeWritten) {
  EXPECT_EQ(doubt_about_kernel_file("/sys/devices/system/cpu/online", false), "");
  EXPECT_NE(doubt_about_kernel_file("/sys/devices/system/cpu/online", true), "");
  EXPECT_NE(doubt_about_kernel_file("/proc/statistics", false), "");
}

}  // namespace
}  // namespace assay
