// The stubs of PCMCIA.GRA. Names and values are those of the kernel's drivers/pcmcia.
#include <algorithm>
#include <array>

#include "support/claim.hpp"
#include "support/sectors.hpp"

using namespace devices;

namespace {

// The kernel shows no more of a card's CIS.
constexpr std::size_t longest_cis = 512;

std::string socket_of(const Kwd_List& param) {
  std::string socket = device_of(param);
  status_of(socket);
  if (access((socket + "/card_insert").c_str(), F_OK) != 0)
    fail(socket, "it is no PCMCIA socket", ENOTTY);
  return socket;
}

// Those about a card fail with ENODEV while there is none.
std::string attribute(const std::string& socket, const char* name) {
  const File file(socket + "/" + name, O_RDONLY | O_NONBLOCK);
  std::array<char, longest_cis> bytes{};
  const ssize_t size = read(file.fd(), bytes.data(), bytes.size());
  if (size < 0) fail(file.path(), "cannot read it");
  return {bytes.data(), static_cast<std::size_t>(size)};
}

std::string word_in(const std::string& socket, const char* name) {
  const std::string text = attribute(socket, name);
  return text.substr(0, text.find('\n'));
}

bool has_card(const std::string& socket) try {
  attribute(socket, "card_type");
  return true;
} catch (const Trouble& trouble) {
  if (trouble.error != ENODEV) throw;
  return false;
}

struct Tuple {
  unsigned char code = 0;
  std::string data;
};

// Each is a code, a length and that many bytes. The kernel has left out the null tuples.
std::vector<Tuple> tuples_in(const std::string& socket, const std::string& cis) {
  constexpr unsigned char end = 0xFF;
  std::vector<Tuple> tuples;
  for (std::size_t at = 0; at < cis.size() && static_cast<unsigned char>(cis[at]) != end;) {
    const auto length = static_cast<unsigned char>(cis[at + 1]);
    if (at + 2 + length > cis.size()) {
      if (cis.size() == longest_cis || length == end) break;
      fail(socket, "its CIS ends within a tuple", EBADMSG);
    }
    tuples.push_back({static_cast<unsigned char>(cis[at]), cis.substr(at + 2, length)});
    at += 2 + length;
  }
  return tuples;
}

std::vector<Tuple> tuples_of(const std::string& socket) {
  return tuples_in(socket, attribute(socket, "cis"));
}

void into_buffer(Kwd_List& param, const std::function<std::string()>& bytes) {
  read_into_buffer(param, longest_cis, [&](Kwd_Buffer buffer) {
    return bytes().copy(reinterpret_cast<char*>(buffer.data()), buffer.size());
  });
}

// The kernel acts on the request later, in a thread of its own.
APIRET request(Kwd_List& param, const char* name, bool present) {
  return attempt(param, {}, [&] {
    const std::string socket = socket_of(param);
    require_permission(param, socket);
    const std::vector<Claim> disks =
        present ? std::vector<Claim>()
                : claim_disks_below(std::filesystem::weakly_canonical(socket + "/device"));
    const File file(socket + "/" + name, O_WRONLY | O_NONBLOCK);
    if (write(file.fd(), "1", 1) != 1) fail(file.path(), "cannot write it");
    wait_until(param, socket, [&] { return has_card(socket) == present; });
  });
}

}  // namespace

APIRET _export COUNT_SOCKETS(Kwd_List& param) {
  return attempt(param, {"SOCKETS"}, [&] {
    std::string folder = device_of(param);
    folder.erase(folder.find_last_not_of('/') + 1);
    if (access((folder + "/card_insert").c_str(), F_OK) == 0) folder.erase(folder.rfind('/'));
    std::error_code error;
    const std::filesystem::directory_iterator entries(folder, error);
    if (error) fail(folder, "cannot list it", error.value());
    param.set("SOCKETS", std::ranges::count_if(entries, [](const auto& entry) {
                return entry.path().filename().string().starts_with("pcmcia_socket");
              }));
  });
}

APIRET _export SOCKET_STATUS(Kwd_List& param) {
  return attempt(param, {"PRESENT"}, [&] {
    const std::string socket = socket_of(param);
    param.set("POWER", word_in(socket, "card_pm_state"));
    param.set("PRESENT", has_card(socket) ? 1 : 0);
  });
}

APIRET _export CARD_INFO(Kwd_List& param) {
  return attempt(param, {"CARD_TYPE", "VOLTAGE", "IS_16_BIT"}, [&] {
    const std::string socket = socket_of(param);
    const std::string type = word_in(socket, "card_type");
    param.set("CARD_TYPE", type);
    param.set("IS_16_BIT", type == "16-bit" ? 1 : 0);
    param.set("VOLTAGE", word_in(socket, "card_voltage"));
    param.set("VCC", word_in(socket, "card_vcc"));
    param.set("VPP", word_in(socket, "card_vpp"));
  });
}

APIRET _export INSERT_CARD(Kwd_List& param) { return request(param, "card_insert", true); }
APIRET _export EJECT_CARD(Kwd_List& param) { return request(param, "card_eject", false); }

APIRET _export READ_CIS(Kwd_List& param) {
  return attempt_read(param, {"TUPLES"}, [&] {
    into_buffer(param, [&] {
      const std::string socket = socket_of(param);
      std::string cis = attribute(socket, "cis");
      param.set("TUPLES", tuples_in(socket, cis).size());
      return cis;
    });
  });
}

APIRET _export GET_TUPLE(Kwd_List& param) {
  return attempt_read(param, {"CODE"}, [&] {
    into_buffer(param, [&] {
      const std::string socket = socket_of(param);
      const std::vector<Tuple> tuples = tuples_of(socket);
      const std::uint64_t index = param.getUnsigned("INDEX");
      param.set("NEXT", index + 1);
      if (index >= tuples.size()) fail(socket, "it has no such tuple", ENODATA);
      param.set("CODE", int{tuples[index].code});
      return tuples[index].data;
    });
  });
}

APIRET _export CARD_ID(Kwd_List& param) {
  return attempt(param, {"MANUFACTURER_ID", "CARD_ID", "PRODUCT"}, [&] {
    constexpr unsigned char version_1 = 0x15;
    constexpr unsigned char manufacturer = 0x20;
    for (const Tuple& tuple : tuples_of(socket_of(param))) {
      const std::string& data = tuple.data;
      const auto word = [&](std::size_t at) {
        return static_cast<unsigned char>(data[at]) +
               256 * static_cast<unsigned char>(data[at + 1]);
      };
      if (tuple.code == manufacturer && data.size() >= 4) {
        param.set("MANUFACTURER_ID", word(0));
        param.set("CARD_ID", word(2));
      } else if (tuple.code == version_1 && data.size() > 2) {
        // After two bytes of version come strings that end in NUL, and then 0xFF.
        std::string names = data.substr(2, data.find('\xFF', 2) - 2);
        std::ranges::replace(names, '\0', ' ');
        param.set("PRODUCT", names.erase(names.find_last_not_of(' ') + 1));
      }
    }
  });
}
