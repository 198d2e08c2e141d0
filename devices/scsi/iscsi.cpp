// SCSI commands over the network, through libiscsi.
#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "build_parts.hpp"
#include "scsi/transport.hpp"

#ifdef ASSAY_WITHOUT_ISCSI

// No Trouble, since a script could expect that, and pass.
std::unique_ptr<devices::Transport> devices::open_iscsi(const std::string& /*url*/, bool /*writes*/,
                                                        int /*timeout*/) {
  throw std::runtime_error(ASSAY_WITHOUT_ISCSI);
}

#else

#include <iscsi/iscsi.h>
#include <iscsi/scsi-lowlevel.h>
// libiscsi 1.20 defines it for C, in a way that breaks the standard headers that follow.
#undef static_assert

#include "support/claim.hpp"

namespace devices {
namespace {

// The kernel may have mounted what it has logged in to. Other machines' use cannot be seen.
void refuse_if_attached(const std::string& url, const std::string& target) {
  std::error_code ignored;
  for (const auto& session :
       std::filesystem::directory_iterator("/sys/class/iscsi_session", ignored)) {
    if (first_line_of(session.path() / "targetname") == target)
      fail(url, "this machine has it attached", EBUSY);
  }
}

class Iscsi final : public Transport {
 public:
  Iscsi(std::string url, bool writes, int timeout) : url_(std::move(url)) {
    iscsi_context* context = context_.get();
    const std::unique_ptr<iscsi_url, void (*)(iscsi_url*)> parts(
        iscsi_parse_full_url(context, url_.c_str()), iscsi_destroy_url);
    if (!parts) fail(url_, "expected iscsi://HOST[:PORT]/TARGET/LUN", EINVAL);
    if (writes) refuse_if_attached(url_, parts->target);
    lun_ = parts->lun;
    iscsi_set_targetname(context, parts->target);
    iscsi_set_session_type(context, ISCSI_SESSION_NORMAL);
    iscsi_set_noautoreconnect(context, 1);
    iscsi_set_timeout(context, timeout);
    iscsi_set_tcp_user_timeout(context, timeout * 1000);
    if (iscsi_full_connect_sync(context, parts->portal, lun_) != 0)
      give_up("cannot log in", ENOTCONN);
  }

  ~Iscsi() override {
    if (!lost_) iscsi_logout_sync(context_.get());
  }

  Reply send(Bytes cdb, Direction direction, std::span<unsigned char> data) override {
    if (lost_) fail(url_, "the connection was lost", ENOTCONN);
    const bool out = direction == Direction::out;
    task_.reset(scsi_create_task(static_cast<int>(cdb.size()), cdb.data(),
                                 data.empty() ? SCSI_XFER_NONE
                                 : out        ? SCSI_XFER_WRITE
                                              : SCSI_XFER_READ,
                                 static_cast<int>(data.size())));
    iscsi_data outgoing{data.size(), data.data()};
    // Above a byte, the status is libiscsi's own.
    if (iscsi_scsi_command_sync(context_.get(), lun_, task_.get(), out ? &outgoing : nullptr) ==
            nullptr ||
        task_->status > 0xFF || task_->status < 0) {
      give_up("the command got no answer", task_->status == SCSI_STATUS_TIMEOUT ? ETIMEDOUT : EIO);
    }
    const std::span<const unsigned char> answer(task_->datain.data, task_->datain.size);
    // Sense data comes in place of the data, after two bytes of length.
    if (task_->status != SCSI_STATUS_GOOD)
      return {task_->status, 0,
              answer.size() > 2 ? Bytes(answer.begin() + 2, answer.end()) : Bytes()};
    const std::size_t left =
        task_->residual_status == SCSI_RESIDUAL_UNDERFLOW ? task_->residual : 0;
    const std::size_t size =
        std::min(out ? data.size() : answer.size(), data.size() - std::min(left, data.size()));
    if (!out) std::ranges::copy(answer.first(size), data.begin());
    return {0, size};
  }

 private:
  [[noreturn]] void give_up(const std::string& what, int error) {
    lost_ = true;
    fail(url_, what + " (" + iscsi_get_error(context_.get()) + ")", error);
  }

  std::string url_;
  // It outlives the context, which still refers to a task that got no answer.
  std::unique_ptr<scsi_task, void (*)(scsi_task*)> task_{nullptr, scsi_free_scsi_task};
  std::unique_ptr<iscsi_context, int (*)(iscsi_context*)> context_{
      iscsi_create_context("iqn.2026-01.invalid.assay:ddtt"), iscsi_destroy_context};
  int lun_ = 0;
  bool lost_ = false;
};

}  // namespace

std::unique_ptr<Transport> open_iscsi(const std::string& url, bool writes, int timeout) {
  // libiscsi draws a session's id from rand(), unguarded, and a target drops the older of two
  // alike.
  static std::mutex one_login;
  const std::scoped_lock lock(one_login);
  return std::make_unique<Iscsi>(url, writes, timeout);
}

}  // namespace devices

#endif
