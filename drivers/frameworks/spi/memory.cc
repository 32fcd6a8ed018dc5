// Operations on memories, run by the controller or else as plain transfers.
#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/spi/spi.h"
#include "kernel/sched/scheduler.h"
#include "linux/spi/spi-mem.h"

namespace drydock {
namespace {

bool allows(const spi_device& spi, unsigned bytes, unsigned wires, bool sends) {
  const u32 wide = wires == 8   ? (sends ? SPI_TX_OCTAL : SPI_RX_OCTAL)
                   : wires == 4 ? (sends ? SPI_TX_OCTAL | SPI_TX_QUAD : SPI_RX_OCTAL | SPI_RX_QUAD)
                   : wires == 2 ? (sends ? SPI_TX_OCTAL | SPI_TX_QUAD | SPI_TX_DUAL
                                         : SPI_RX_OCTAL | SPI_RX_QUAD | SPI_RX_DUAL)
                                : 0;
  return !bytes || wires == 1 || spi.mode & wide;
}

unsigned head_size(const spi_mem_op& op) {
  return op.cmd.nbytes + op.addr.nbytes + op.dummy.nbytes;
}

int run_as_transfers(spi_device& spi, const spi_mem_op& op) {
  u8* head = allocate<u8>(head_size(op));
  if (!head) return -ENOMEM;
  spi_transfer transfers[4]{};
  unsigned count = 0;
  u8* next = head;
  const auto add_phase = [&](unsigned bytes, unsigned wires, u64 value) {
    if (bytes)
      transfers[count++] = {
          .tx_buf = next, .len = bytes, .speed_hz = op.max_freq, .tx_nbits = wires & 0xf};
    while (bytes--) *next++ = bytes < sizeof(value) ? value >> 8 * bytes : value;
  };
  add_phase(op.cmd.nbytes, op.cmd.buswidth, op.cmd.opcode);
  add_phase(op.addr.nbytes, op.addr.buswidth, op.addr.val);
  add_phase(op.dummy.nbytes, op.dummy.buswidth, ~0ULL);
  if (const bool reads = op.data.dir == SPI_MEM_DATA_IN; op.data.nbytes) {
    transfers[count++] = {.tx_buf = reads ? nullptr : op.data.buf.out,
                          .rx_buf = reads ? op.data.buf.in : nullptr,
                          .len = op.data.nbytes,
                          .speed_hz = op.max_freq,
                          .tx_nbits = op.data.buswidth & 0xfU,
                          .rx_nbits = op.data.buswidth & 0xfU};
  }
  const int error = spi_sync_transfer(&spi, transfers, count);
  kfree(head);
  return error;
}

}  // namespace

bool spi_mem_default_supports_op(spi_mem* mem, const spi_mem_op* op) {
  const spi_device& spi = *mem->spi;
  const spi_controller_mem_caps caps =
      spi.controller->mem_caps ? *spi.controller->mem_caps : spi_controller_mem_caps{};
  const bool double_rate = op->cmd.dtr || op->addr.dtr || op->dummy.dtr || op->data.dtr;
  return op->cmd.nbytes == 1 + double_rate && (caps.dtr || !double_rate) &&
         (caps.ecc || !op->data.ecc) && (caps.swap16 || !op->data.swap16) &&
         allows(spi, op->cmd.nbytes, op->cmd.buswidth, true) &&
         allows(spi, op->addr.nbytes, op->addr.buswidth, true) &&
         allows(spi, op->dummy.nbytes, op->dummy.buswidth, true) &&
         allows(spi, op->data.nbytes, op->data.buswidth, op->data.dir == SPI_MEM_DATA_OUT);
}

bool spi_mem_supports_op(spi_mem* mem, const spi_mem_op* op) {
  const spi_controller_mem_ops* ops = mem->spi->controller->mem_ops;
  return (ops && ops->supports_op ? ops->supports_op : spi_mem_default_supports_op)(mem, op);
}

int spi_mem_adjust_op_size(spi_mem* mem, spi_mem_op* op) {
  const spi_controller_mem_ops* ops = mem->spi->controller->mem_ops;
  if (ops && ops->adjust_op_size) return ops->adjust_op_size(mem, op);
  if (ops && ops->exec_op) return 0;
  if (head_size(*op) >= spi_max_transfer_size(mem->spi)) return -EINVAL;
  op->data.nbytes = std::min({size_t{op->data.nbytes}, spi_max_transfer_size(mem->spi),
                              spi_max_message_size(mem->spi) - head_size(*op)});
  return 0;
}

int spi_mem_exec_op(spi_mem* mem, const spi_mem_op* asked) {
  spi_device& spi = *mem->spi;
  spi_mem_op op = *asked;
  if (!op.max_freq || op.max_freq > spi.max_speed_hz) op.max_freq = spi.max_speed_hz;
  if (!spi_mem_supports_op(mem, &op)) return -EOPNOTSUPP;
  if (const spi_controller_mem_ops* ops = spi.controller->mem_ops;
      ops && ops->exec_op && !spi.cs_gpiod[0]) {
    const MutexLock lock(spi.controller->bus_lock_mutex);
    const ControllerInUse in_use(*spi.controller);
    const int result = in_use.error() ? in_use.error() : ops->exec_op(mem, &op);
    if (result != -ENOTSUPP && result != -EOPNOTSUPP) return result;
  }
  return run_as_transfers(spi, op);
}

}  // namespace drydock
