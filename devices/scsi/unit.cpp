#include "scsi/unit.hpp"

#include <array>
#include <iomanip>

namespace devices {
namespace {

constexpr int check_condition = 2;
constexpr std::uint64_t unit_attention = 6;

struct Sense {
  std::uint64_t key = 0;
  std::uint64_t asc = 0;
  std::uint64_t ascq = 0;
  std::uint64_t information = 0;  // often the sector at fault
};

Sense decoded(const Bytes& data) {
  const auto byte = [&](std::size_t offset) { return number_at(data, offset, 1); };
  const bool has_descriptors = (byte(0) & 0x7EU) == 0x72;
  if (!has_descriptors)
    return {byte(2) & 0xFU, byte(12), byte(13), (byte(0) & 0x80U) != 0 ? number_at(data, 3, 4) : 0};
  Sense sense{byte(1) & 0xFU, byte(2), byte(3)};
  for (std::size_t at = 8; at < data.size(); at += 2 + byte(at + 1)) {
    if (byte(at) == 0) sense.information = number_at(data, at + 4, 8);
  }
  return sense;
}

std::string status_name(const Reply& reply, const Sense& sense) {
  static constexpr std::array keys{
      "NO_SENSE",       "RECOVERED_ERROR", "NOT_READY",      "MEDIUM_ERROR",
      "HARDWARE_ERROR", "ILLEGAL_REQUEST", "UNIT_ATTENTION", "DATA_PROTECT",
      "BLANK_CHECK",    "VENDOR_SPECIFIC", "COPY_ABORTED",   "ABORTED_COMMAND",
      "RESERVED",       "VOLUME_OVERFLOW", "MISCOMPARE",     "COMPLETED"};
  switch (reply.status) {
    case check_condition: return keys.at(sense.key);
    case 0x08: return "BUSY";
    case 0x18: return "RESERVATION_CONFLICT";
    case 0x28: return "TASK_SET_FULL";
    default: return "SCSI_STATUS_" + std::to_string(reply.status);
  }
}

// From the first byte of INQUIRY's answer.
unsigned type_of(Transport& device) {
  constexpr unsigned char unknown = 0x1F;
  Bytes answer(36, unknown);
  const Reply reply = device.send({0x12, 0, 0, 0, 36, 0}, Direction::in, answer);
  return reply.status == 0 ? answer[0] & 0x1FU : unknown;
}

// Only what is known to change nothing. One code means different things to different types: 0x88
// reads a disk but moves a tape, and 0x37 lists a disk's defects but moves a changer's robot.
bool only_reads(const Bytes& cdb, unsigned type) {
  const bool cd = type == 0x05;
  // Plain, write-once, optical, simplified and zoned.
  const bool disk = type == 0x00 || type == 0x04 || type == 0x07 || type == 0x0E || type == 0x14;
  switch (cdb[0]) {
    case 0x00:  // TEST UNIT READY
    case 0x03:  // REQUEST SENSE
    case 0x12:  // INQUIRY
    case 0x1A:  // MODE SENSE(6)
    case 0x5A:  // MODE SENSE(10)
    case 0x5E:  // PERSISTENT RESERVE IN
    case 0xA0:  // REPORT LUNS
      return true;
    case 0x4D:  // LOG SENSE, whose SP bit saves the log's parameters
      return (cdb[1] & 1U) == 0;
    case 0x25:  // READ CAPACITY(10)
    case 0x28:  // READ(10)
    case 0xA8:  // READ(12)
      return disk || cd;
    case 0x37:  // READ DEFECT DATA(10)
    case 0x88:  // READ(16)
      return disk;
    case 0x9E:  // READ CAPACITY(16) is one of its service actions
      return disk && cdb[1] == 0x10;
    case 0x23:  // READ FORMAT CAPACITIES
    case 0x43:  // READ TOC
    case 0x46:  // GET CONFIGURATION
    case 0xBE:  // READ CD
      return cd;
    default: return false;
  }
}

}  // namespace

std::uint64_t number_at(std::span<const unsigned char> bytes, std::size_t offset,
                        std::size_t width) {
  std::uint64_t value = 0;
  for (std::size_t i = offset; i < offset + width; ++i)
    value = value << 8U | (i < bytes.size() ? bytes[i] : 0U);
  return value;
}

void put_number(Bytes& bytes, std::size_t offset, std::size_t width, std::uint64_t value) {
  for (std::size_t i = offset + width; i-- > offset; value >>= 8U)
    bytes.at(i) = static_cast<unsigned char>(value);
}

Unit::Unit(const Kwd_List& param) : name_(device_of(param)), writes_(opens_to_write(param, name_)) {
  const auto asked = static_cast<int>(number_of(param, "TIMEOUT", 86400));
  transport_ = (name_.starts_with("iscsi://") ? open_iscsi : open_sg_io)(name_, writes_,
                                                                         asked != 0 ? asked : 30);
  // News of a reset, or of a medium that changed before the script began, is not the script's.
  for (int left = 8; left > 0; --left) {
    if (decoded(transport_->send(Bytes(6), Direction::none, {}).sense).key != unit_attention) break;
  }
  type_ = type_of(*transport_);
}

std::size_t Unit::run(Kwd_List& param, const Bytes& cdb, Direction direction,
                      std::span<unsigned char> data) {
  for (const char* keyword : {"SCSI_STATUS", "SENSE_KEY", "ASC", "ASCQ", "INFORMATION"})
    param.unset(keyword);
  if (!writes_ && (direction == Direction::out || !only_reads(cdb, type_)))
    fail(name_, "this command may change it, and it was opened without WRITE=1", EPERM);
  const std::scoped_lock lock(mutex_);
  const Reply reply = transport_->send(cdb, direction, data);
  const Sense sense = decoded(reply.sense);
  param.set("SCSI_STATUS", reply.status);
  param.set("SENSE_KEY", sense.key);
  param.set("ASC", sense.asc);
  param.set("ASCQ", sense.ascq);
  param.set("INFORMATION", sense.information);
  if (reply.status == 0) return reply.transferred;

  const std::string status = status_name(reply, sense);
  std::ostringstream message;
  message << name_ << ": command" << std::hex << std::uppercase << std::setfill('0');
  for (const int byte : cdb) message << ' ' << std::setw(2) << byte;
  message << ": " << status << ", sense " << sense.key << '/' << std::setw(4)
          << (sense.asc << 8U | sense.ascq);
  if (sense.information != 0) message << ", at " << std::dec << sense.information;
  throw Trouble{status, EIO, message.str()};
}

Bytes Unit::ask(Kwd_List& param, const Bytes& cdb, std::size_t least, std::size_t most) {
  Bytes answer(most);
  answer.resize(run(param, cdb, Direction::in, answer));
  if (answer.size() < least)
    throw Trouble{"SHORT", 0,
                  name_ + ": the answer has only " + std::to_string(answer.size()) + " bytes"};
  return answer;
}

}  // namespace devices
