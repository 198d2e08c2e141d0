// The stubs of SCSI.GRA.
#include <algorithm>
#include <charconv>

#include "scsi/unit.hpp"
#include "support/handles.hpp"
#include "support/sectors.hpp"

using namespace devices;

namespace {

Handles<Unit> units("DRIVEHANDLE");

// Padded with spaces.
std::string text_at(const Bytes& bytes, std::ptrdiff_t offset, std::ptrdiff_t width) {
  std::string text(bytes.begin() + offset, bytes.begin() + offset + width);
  return text.erase(text.find_last_not_of(std::string(" \0", 2)) + 1);
}

// The ten-byte form where that will do, since old devices know no other.
Bytes transfer_command(const Sectors& sectors, Direction direction) {
  const bool is_long = sectors.first > UINT32_MAX || sectors.count > UINT16_MAX;
  Bytes cdb(is_long ? 16 : 10);
  put_number(cdb, 0, 1, (is_long ? 0x88 : 0x28) + (direction == Direction::out ? 2 : 0));
  put_number(cdb, 2, is_long ? 8 : 4, sectors.first);
  put_number(cdb, is_long ? 10 : 7, is_long ? 4 : 2, sectors.count);
  return cdb;
}

Bytes cdb_of(const Kwd_List& param, const Unit& unit) {
  std::string digits = param["CDB"].str();
  std::erase(digits, ' ');
  Bytes cdb(digits.size() / 2);
  bool fits = digits.size() % 2 == 0 && cdb.size() >= 6 && cdb.size() <= 16;
  for (std::size_t i = 0; fits && i < cdb.size(); ++i) {
    const char* pair = digits.data() + 2 * i;
    fits = std::from_chars(pair, pair + 2, cdb[i], 16).ptr == pair + 2;
  }
  if (!fits) fail(unit.name(), "CDB must be 6 to 16 bytes in hexadecimal", EINVAL);
  return cdb;
}

std::size_t run_into_buffer(Kwd_List& param, Unit& unit, const Bytes& cdb, std::size_t bytes) {
  return read_into_buffer(param, bytes, [&](Kwd_Buffer buffer) {
    // Some drivers do not say that they transferred less, which must not show older data.
    std::ranges::fill(buffer, 0);
    return unit.run(param, cdb, Direction::in, buffer);
  });
}

}  // namespace

APIRET _export SCSI_OPEN(Kwd_List& param) {
  return attempt(param, {"DRIVEHANDLE"}, [&] { units.add(param, std::make_shared<Unit>(param)); });
}

APIRET _export SCSI_CLOSE(Kwd_List& param) { return units.close(param); }

APIRET _export TEST_UNIT_READY(Kwd_List& param) {
  return attempt(param, {}, [&] { units.of(param)->run(param, Bytes(6)); });
}

APIRET _export INQUIRY(Kwd_List& param) {
  return attempt(param, {"DEVICE_TYPE", "VENDOR", "PRODUCT", "IS_DISK"}, [&] {
    const Bytes answer = units.of(param)->ask(param, {0x12, 0, 0, 0, 36, 0}, 36, 36);
    param.set("DEVICE_TYPE", answer[0] & 0x1FU);
    param.set("IS_DISK", answer[0] == 0 ? 1 : 0);
    param.set("REMOVABLE", answer[1] >> 7U);
    param.set("VENDOR", text_at(answer, 8, 8));
    param.set("PRODUCT", text_at(answer, 16, 16));
    param.set("REVISION", text_at(answer, 32, 4));
  });
}

APIRET _export READ_CAPACITY(Kwd_List& param) {
  return attempt(param, {"SECTORS", "SECTORSIZE", "LAST_SECTOR"}, [&] {
    const auto unit = units.of(param);
    std::size_t width = 4;
    Bytes answer = unit->ask(param, {0x25, 0, 0, 0, 0, 0, 0, 0, 0, 0}, 8, 8);
    if (number_at(answer, 0, width) == UINT32_MAX) {
      width = 8;
      answer = unit->ask(param, {0x9E, 0x10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 0, 0}, 12, 32);
    }
    param.set("LAST_SECTOR", number_at(answer, 0, width));
    param.set("SECTORS", number_at(answer, 0, width) + 1);
    param.set("SECTORSIZE", number_at(answer, width, 4));
  });
}

APIRET _export READ_SECTORS(Kwd_List& param) {
  return attempt_read(param, {}, [&] {
    const auto unit = units.of(param);
    const Sectors sectors = sectors_of(param, param.getUnsigned("SECTORSIZE"));
    const Bytes cdb = transfer_command(sectors, Direction::in);
    require_whole(unit->name(), sectors, run_into_buffer(param, *unit, cdb, sectors.bytes()));
  });
}

APIRET _export WRITE_SECTORS(Kwd_List& param) {
  return attempt(param, {}, [&] {
    const auto unit = units.of(param);
    const Sectors sectors = sectors_of(param, param.getUnsigned("SECTORSIZE"));
    const Kwd_Buffer buffer = buffer_for(param, sectors);
    const Bytes cdb = transfer_command(sectors, Direction::out);
    require_whole(unit->name(), sectors, unit->run(param, cdb, Direction::out, buffer));
  });
}

APIRET _export MODE_SENSE(Kwd_List& param) {
  return attempt_read(param, {"WRITE_PROTECTED"}, [&] {
    constexpr std::size_t header = 8;
    constexpr std::size_t room = 4096;
    Bytes cdb{0x5A, 0, static_cast<unsigned char>(number_of(param, "PAGE", 0x3F)), 0, 0, 0, 0, 0,
              0,    0};
    put_number(cdb, 7, 2, room);
    read_into_buffer(param, room, [&](Kwd_Buffer buffer) {
      const Bytes answer = units.of(param)->ask(param, cdb, header, room);
      param.set("WRITE_PROTECTED", answer[3] >> 7U);
      const std::size_t end = std::min(answer.size(), number_at(answer, 0, 2) + 2);
      const std::size_t pages = std::min(end, header + number_at(answer, 6, 2));
      std::copy(answer.data() + pages, answer.data() + end, buffer.data());
      return end - pages;
    });
  });
}

APIRET _export COMMAND(Kwd_List& param) {
  return attempt(param, {}, [&] {
    const auto unit = units.of(param);
    unit->run(param, cdb_of(param, *unit));
  });
}

APIRET _export COMMAND_IN(Kwd_List& param) {
  return attempt_read(param, {"TRANSFERRED"}, [&] {
    const auto unit = units.of(param);
    const std::size_t length = number_of(param, "LENGTH", largest_transfer);
    param.set("TRANSFERRED", run_into_buffer(param, *unit, cdb_of(param, *unit), length));
  });
}

APIRET _export COMMAND_OUT(Kwd_List& param) {
  return attempt(param, {"TRANSFERRED"}, [&] {
    const auto unit = units.of(param);
    const Kwd_Buffer buffer = param.buffer(param["BUFFER"]);
    param.set("TRANSFERRED", unit->run(param, cdb_of(param, *unit), Direction::out, buffer));
  });
}

APIRET _export LAST_SENSE(Kwd_List& param) {
  for (const char* keyword : {"SENSE_KEY", "ASC", "ASCQ"}) {
    if (param.isKeyword(keyword) != 0) param.set(keyword, param[keyword]);
  }
  return 0;
}
