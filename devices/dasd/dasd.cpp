// The stubs of DASD.GRA.
#include <linux/fs.h>
#include <linux/hdreg.h>

#include "support/claim.hpp"
#include "support/handles.hpp"
#include "support/sectors.hpp"

using namespace devices;

namespace {

struct Disk {
  Disk(const std::string& path, bool writes, bool direct)
      : held(writes ? claim(path) : nullptr),
        file(path, (writes ? O_RDWR : O_RDONLY) | (direct ? O_DIRECT : 0)),
        is_image(S_ISREG(status_of(path).st_mode)) {
    if (!is_image) file.control("cannot get the sector size", BLKSSZGET, &sector_size);
  }

  std::uint64_t sectors() const {
    const off_t bytes = lseek(file.fd(), 0, SEEK_END);
    if (bytes < 0) fail(file.path(), "cannot get the size");
    return bytes / sector_size;
  }

  Claim held;
  File file;
  bool is_image;
  int sector_size = 512;
};

Handles<Disk> disks("DRIVEHANDLE");

}  // namespace

APIRET _export DASD_OPEN(Kwd_List& param) {
  return attempt(param, {"DRIVEHANDLE"}, [&] {
    const std::string device = device_of(param);
    const mode_t kind = status_of(device).st_mode;
    if (!S_ISBLK(kind) && !S_ISREG(kind))
      fail(device, "it is neither a disk nor an image", ENOTBLK);
    const bool writes = opens_to_write(param, device);
    disks.add(param, std::make_shared<Disk>(device, writes, param.getInt("DIRECT") != 0));
  });
}

APIRET _export DASD_CLOSE(Kwd_List& param) { return disks.close(param); }

APIRET _export GEOMETRY(Kwd_List& param) {
  return attempt(param, {"SECTORS", "SECTORSIZE", "LAST_SECTOR"}, [&] {
    const auto disk = disks.of(param);
    const std::uint64_t sectors = disk->sectors();
    unsigned physical = disk->sector_size;
    hd_geometry shape{};
    if (!disk->is_image) {
      disk->file.control("cannot get the physical sector size", BLKPBSZGET, &physical);
      ioctl(disk->file.fd(), HDIO_GETGEO, &shape);  // many drivers have none, which leaves zeros
    }
    param.set("SECTORS", sectors);
    param.set("LAST_SECTOR", static_cast<long>(sectors) - 1);
    param.set("SECTORSIZE", disk->sector_size);
    param.set("PHYSICAL_SIZE", physical);
    param.set("CYLINDERS", shape.cylinders);
    param.set("HEADS", int{shape.heads});
    param.set("TRACK_SECTORS", int{shape.sectors});
  });
}

APIRET _export READ_SECTORS(Kwd_List& param) {
  return attempt_read(param, {}, [&] {
    const auto disk = disks.of(param);
    read_sectors(param, disk->file.path(), disk->file.fd(), sectors_of(param, disk->sector_size));
  });
}

APIRET _export WRITE_SECTORS(Kwd_List& param) {
  return attempt(param, {}, [&] {
    const auto disk = disks.of(param);
    const File& file = disk->file;
    const Sectors sectors = sectors_of(param, disk->sector_size);
    require_writing(disk->held != nullptr, file.path());
    const Kwd_Buffer buffer = buffer_for(param, sectors);
    // An image must not grow where a disk would refuse.
    if (disk->is_image && sectors.first + sectors.count > disk->sectors())
      fail(file.path(), "cannot write " + sectors.text(), ENOSPC);
    const ssize_t written = pwrite(file.fd(), buffer.data(), buffer.size(), sectors.offset());
    if (written < 0) fail(file.path(), "cannot write " + sectors.text());
    require_whole(file.path(), sectors, written);
  });
}

APIRET _export FLUSH(Kwd_List& param) {
  return attempt(param, {}, [&] {
    const auto disk = disks.of(param);
    if (fsync(disk->file.fd()) != 0) fail(disk->file.path(), "cannot flush it");
    // So that the next read comes from the device.
    posix_fadvise(disk->file.fd(), 0, 0, POSIX_FADV_DONTNEED);
  });
}
