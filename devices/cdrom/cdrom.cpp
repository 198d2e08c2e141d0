// The stubs of CDROM.GRA.
#include <linux/cdrom.h>

#include <array>
#include <climits>

#include "support/claim.hpp"
#include "support/handles.hpp"
#include "support/sectors.hpp"

using namespace devices;

namespace {

// The kernel ejects only for a drive's sole user, so the claim is also what commands go through.
struct Drive {
  std::shared_ptr<const File> file;
  bool writes = false;
};

Handles<Drive> drives("DRIVEHANDLE");

std::string drive_state(const File& file) {
  switch (file.control("cannot get the drive's status", CDROM_DRIVE_STATUS, CDSL_CURRENT)) {
    case CDS_NO_DISC: return "NO_DISC";
    case CDS_TRAY_OPEN: return "TRAY_OPEN";
    case CDS_DRIVE_NOT_READY: return "NOT_READY";
    case CDS_DISC_OK: return "DISC_OK";
    default: return "NO_INFO";
  }
}

std::string disc_kind(const File& file) {
  switch (file.control("cannot get the disc's status", CDROM_DISC_STATUS)) {
    case CDS_NO_DISC: return "NO_DISC";
    case CDS_AUDIO: return "AUDIO";
    case CDS_DATA_1: return "DATA_1";
    case CDS_DATA_2: return "DATA_2";
    case CDS_XA_2_1: return "XA_2_1";
    case CDS_XA_2_2: return "XA_2_2";
    case CDS_MIXED: return "MIXED";
    default: return "NO_INFO";
  }
}

// Some drivers answer a refused command with SCSI's status, which is above 0.
template <typename Argument>
void command(const File& file, const char* what, unsigned long request, Argument argument) {
  if (file.control(what, request, argument) != 0) fail(file.path(), what, EIO);
}

cdrom_tocentry toc_entry(const File& file, std::uint64_t track, unsigned char format) {
  cdrom_tocentry entry{};
  entry.cdte_track = static_cast<unsigned char>(track);
  entry.cdte_format = format;
  command(file, "cannot read the table of contents", CDROMREADTOCENTRY, &entry);
  return entry;
}

cdrom_msf address_of(const Kwd_List& param, const File& file) {
  std::istringstream text(param["MSF"].str() + ":");
  const auto part = [&](unsigned limit) {
    unsigned number = 0;
    if (!(text >> number) || number >= limit || text.get() != ':')
      fail(file.path(), "MSF must be MM:SS:FF, with 75 frames to a second", EINVAL);
    return static_cast<unsigned char>(number);
  };
  return {part(256), part(CD_SECS), part(CD_FRAMES)};
}

APIRET move(Kwd_List& param, const char* what, unsigned long request, int argument = 0) {
  return attempt(param, {}, [&] {
    const auto drive = drives.of(param);
    require_writing(drive->writes, drive->file->path());
    command(*drive->file, what, request, argument);
  });
}

}  // namespace

APIRET _export CDROM_OPEN(Kwd_List& param) {
  return attempt(param, {"DRIVEHANDLE"}, [&] {
    const std::string device = device_of(param);
    if (!S_ISBLK(status_of(device).st_mode)) fail(device, "it is no CD drive", ENOTTY);
    const bool writes = opens_to_write(param, device);
    // Unless it is told not to block, the kernel wants a disc, and closes the tray to get one.
    const Drive drive{
        writes ? claim(device) : std::make_shared<File>(device, O_RDONLY | O_NONBLOCK), writes};
    const int abilities = ioctl(drive.file->fd(), CDROM_GET_CAPABILITY, 0);
    if (abilities < 0) fail(device, "it is no CD drive", ENOTTY);
    param.set("CAN_LOCK", (abilities & CDC_LOCK) != 0 ? 1 : 0);
    param.set("CAN_EJECT", (abilities & CDC_OPEN_TRAY) != 0 ? 1 : 0);
    param.set("CAN_CLOSE", (abilities & CDC_CLOSE_TRAY) != 0 ? 1 : 0);
    param.set("SECTORSIZE", CD_FRAMESIZE);
    drives.add(param, std::make_shared<Drive>(drive));
  });
}

APIRET _export CDROM_CLOSE(Kwd_List& param) { return drives.close(param); }

APIRET _export DRIVE_STATUS(Kwd_List& param) {
  return attempt(param, {"DRIVE", "HAS_DISC"}, [&] {
    const std::string state = drive_state(*drives.of(param)->file);
    param.set("DRIVE", state);
    param.set("HAS_DISC", state == "DISC_OK" ? 1 : 0);
  });
}

APIRET _export WAIT_FOR_DISC(Kwd_List& param) {
  return attempt(param, {}, [&] {
    const auto file = drives.of(param)->file;
    wait_until(param, file->path(), [&] { return drive_state(*file) == "DISC_OK"; });
  });
}

APIRET _export DISC_STATUS(Kwd_List& param) {
  return attempt(param, {"DISC"}, [&] { param.set("DISC", disc_kind(*drives.of(param)->file)); });
}

APIRET _export MEDIA_CHANGED(Kwd_List& param) {
  return attempt(param, {"CHANGED"}, [&] {
    param.set("CHANGED", drives.of(param)->file->control("cannot ask for a change of media",
                                                         CDROM_MEDIA_CHANGED, CDSL_CURRENT));
  });
}

APIRET _export READ_TOC(Kwd_List& param) {
  return attempt(param, {"FIRST_TRACK", "LAST_TRACK", "SECTORS"}, [&] {
    const auto file = drives.of(param)->file;
    cdrom_tochdr header{};
    command(*file, "cannot read the table of contents", CDROMREADTOCHDR, &header);
    param.set("FIRST_TRACK", int{header.cdth_trk0});
    param.set("LAST_TRACK", int{header.cdth_trk1});
    param.set("SECTORS", toc_entry(*file, CDROM_LEADOUT, CDROM_LBA).cdte_addr.lba);
  });
}

APIRET _export TRACK_INFO(Kwd_List& param) {
  return attempt(param, {"START", "START_MSF", "IS_DATA"}, [&] {
    const auto file = drives.of(param)->file;
    const std::uint64_t track = number_of(param, "TRACK", CDROM_LEADOUT);
    const cdrom_tocentry entry = toc_entry(*file, track, CDROM_LBA);
    const cdrom_msf0 time = toc_entry(*file, track, CDROM_MSF).cdte_addr.msf;
    std::array<char, 16> text{};
    std::snprintf(text.data(), text.size(), "%02d:%02d:%02d", time.minute, time.second, time.frame);
    param.set("START", entry.cdte_addr.lba);
    param.set("START_MSF", text.data());
    param.set("IS_DATA", (entry.cdte_ctrl & CDROM_DATA_TRACK) != 0 ? 1 : 0);
  });
}

APIRET _export READ_SECTORS(Kwd_List& param) {
  return attempt_read(param, {}, [&] {
    const auto file = drives.of(param)->file;
    const Sectors sectors = sectors_of(param, CD_FRAMESIZE);
    // Each read is to reach the drive, and to ask for no more than the script did.
    posix_fadvise(file->fd(), 0, 0, POSIX_FADV_DONTNEED);
    posix_fadvise(file->fd(), 0, 0, POSIX_FADV_RANDOM);
    read_sectors(param, file->path(), file->fd(), sectors);
  });
}

APIRET _export READ_MSF(Kwd_List& param) {
  return attempt_read(param, {}, [&] {
    const auto file = drives.of(param)->file;
    read_into_buffer(param, CD_FRAMESIZE, [&](Kwd_Buffer buffer) {
      // The address goes in where the data comes out.
      *reinterpret_cast<cdrom_msf*>(buffer.data()) = address_of(param, *file);
      command(*file, "cannot read at that address", CDROMREADMODE1, buffer.data());
      return buffer.size();
    });
  });
}

APIRET _export LOCK_LOGICAL(Kwd_List& param) {
  return move(param, "cannot lock it", CDROM_LOCKDOOR, 1);
}
APIRET _export UNLOCK_LOGICAL(Kwd_List& param) {
  return move(param, "cannot unlock it", CDROM_LOCKDOOR);
}
APIRET _export EJECT_MEDIA(Kwd_List& param) { return move(param, "cannot eject", CDROMEJECT); }
APIRET _export CLOSE_TRAY(Kwd_List& param) {
  return move(param, "cannot close the tray", CDROMCLOSETRAY);
}
