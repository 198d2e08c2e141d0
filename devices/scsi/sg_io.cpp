// SCSI commands through the kernel.
#include <linux/major.h>
#include <scsi/sg.h>
#include <sys/sysmacros.h>

#include <algorithm>

#include "scsi/transport.hpp"
#include "support/claim.hpp"

namespace devices {
namespace {

std::vector<Claim> claims_for(const std::string& path, const struct stat& node) {
  if (S_ISBLK(node.st_mode)) return {claim(path)};
  std::vector<Claim> claims =
      claim_disks_below(std::filesystem::canonical(sysfs_folder(node) / "device"));
  claims.push_back(claim(path));
  return claims;
}

class SgIo final : public Transport {
 public:
  SgIo(const std::string& path, std::vector<Claim> claims, int timeout)
      : claims_(std::move(claims)),
        file_(path, (claims_.empty() ? O_RDONLY : O_RDWR) | O_NONBLOCK),
        timeout_(timeout) {
    int version = 0;
    file_.control("it is no SCSI device", SG_GET_VERSION_NUM, &version);
  }

  Reply send(Bytes cdb, Direction direction, std::span<unsigned char> data) override {
    constexpr int host_timed_out = 3;
    Bytes sense(252);
    sg_io_hdr_t request{};
    request.interface_id = 'S';
    request.dxfer_direction = data.empty()                 ? SG_DXFER_NONE
                              : direction == Direction::in ? SG_DXFER_FROM_DEV
                                                           : SG_DXFER_TO_DEV;
    request.cmd_len = static_cast<unsigned char>(cdb.size());
    request.cmdp = cdb.data();
    request.dxfer_len = static_cast<unsigned>(data.size());
    request.dxferp = data.data();
    request.mx_sb_len = static_cast<unsigned char>(sense.size());
    request.sbp = sense.data();
    request.timeout = timeout_ * 1000;
    file_.control("SG_IO failed", SG_IO, &request);
    if (request.status == 0 && (request.info & SG_INFO_OK_MASK) != SG_INFO_OK) {
      fail(file_.path(), "the adapter gave the status " + std::to_string(request.host_status),
           request.host_status == host_timed_out ? ETIMEDOUT : EIO);
    }
    sense.resize(request.sb_len_wr);
    return {request.status,
            data.size() - std::min<std::size_t>(std::max(request.resid, 0), data.size()), sense};
  }

 private:
  std::vector<Claim> claims_;
  File file_;
  int timeout_;
};

}  // namespace

std::unique_ptr<Transport> open_sg_io(const std::string& path, bool writes, int timeout) {
  const struct stat node = status_of(path);
  if (!S_ISBLK(node.st_mode) &&
      !(S_ISCHR(node.st_mode) && major(node.st_rdev) == SCSI_GENERIC_MAJOR))
    fail(path, "it is no SCSI device", ENOTTY);
  // Its commands would reach the whole disk, with the partitions that are mounted.
  if (std::filesystem::exists(sysfs_folder(node) / "partition"))
    fail(path, "it is a partition", ENOTTY);
  return std::make_unique<SgIo>(path, writes ? claims_for(path, node) : std::vector<Claim>(),
                                timeout);
}

}  // namespace devices
