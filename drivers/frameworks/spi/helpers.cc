// Two layers over plain transfers: operations on memories, and controllers that shift a word at a
// time.
#include <bit>

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/spi/spi.h"
#include "kernel/sched/scheduler.h"
#include "linux/spi/spi-mem.h"
#include "linux/spi/spi_bitbang.h"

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

spi_bitbang& bitbang_of(const spi_device* spi) {
  return *static_cast<spi_bitbang*>(spi_controller_get_devdata(spi->controller));
}

int shift_words(spi_device* spi, spi_transfer* transfer) {
  spi_bitbang& bitbang = bitbang_of(spi);
  const unsigned size = std::bit_ceil(DIV_ROUND_UP(transfer->bits_per_word, 8U));
  unsigned flags = 0;
  if (spi->mode & SPI_3WIRE) flags = transfer->tx_buf ? SPI_CONTROLLER_NO_RX : SPI_CONTROLLER_NO_TX;
  if (const int error =
          bitbang.set_line_direction ? bitbang.set_line_direction(spi, transfer->tx_buf) : 0)
    return error;
  const unsigned half_period = transfer->speed_hz ? NSEC_PER_SEC / 2 / transfer->speed_hz : 0;
  for (unsigned at = 0; at < transfer->len; at += size) {
    u32 word = spi->mode & SPI_MOSI_IDLE_HIGH ? ~0U : 0;
    if (transfer->tx_buf)
      linux_memcpy(&(word = 0), static_cast<const u8*>(transfer->tx_buf) + at, size);
    word = bitbang.txrx_word[spi->mode & SPI_MODE_X_MASK](spi, half_period, word,
                                                          transfer->bits_per_word, flags);
    if (transfer->rx_buf) linux_memcpy(static_cast<u8*>(transfer->rx_buf) + at, &word, size);
  }
  return static_cast<int>(transfer->len);
}

int run_bitbang(spi_controller* /*host*/, spi_device* spi, spi_transfer* transfer) {
  spi_bitbang& bitbang = bitbang_of(spi);
  if (const int error = bitbang.setup_transfer ? bitbang.setup_transfer(spi, transfer) : 0)
    return error;
  const int moved = bitbang.txrx_bufs(spi, transfer);
  if (bitbang.set_mosi_idle) bitbang.set_mosi_idle(spi);
  return moved < 0 ? moved : moved == static_cast<int>(transfer->len) ? 0 : -EREMOTEIO;
}

template <bool kBusy>
int mark_busy(spi_controller* host) {
  static_cast<spi_bitbang*>(spi_controller_get_devdata(host))->busy = kBusy;
  return 0;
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

int spi_bitbang_init(spi_bitbang* bitbang) {
  spi_controller* host = bitbang->ctlr;
  if (!host || host->transfer || host->transfer_one_message) return -EINVAL;
  const bool selects = !host->use_gpio_descriptors || host->flags & SPI_CONTROLLER_GPIO_SS;
  if (selects && !bitbang->chipselect) return -EINVAL;
  mutex_init(&bitbang->lock);
  if (!host->mode_bits) host->mode_bits = SPI_MODE_3 | bitbang->flags;
  host->prepare_transfer_hardware = mark_busy<true>;
  host->unprepare_transfer_hardware = mark_busy<false>;
  host->transfer_one = run_bitbang;
  if (selects)
    host->set_cs = [](spi_device* spi, bool level) {
      bitbang_of(spi).chipselect(spi, level == !!(spi->mode & SPI_CS_HIGH));
    };
  if (bitbang->txrx_bufs) return 0;
  bitbang->txrx_bufs = shift_words;
  if (!host->setup) host->setup = spi_bitbang_setup;
  return 0;
}

int spi_bitbang_start(spi_bitbang* bitbang) {
  if (const int error = spi_bitbang_init(bitbang)) return error;
  const int error = spi_register_controller(bitbang->ctlr);
  // The driver keeps its own reference past spi_bitbang_stop().
  if (!error && !bitbang->ctlr->devm_allocated) spi_controller_get(bitbang->ctlr);
  return error;
}

void spi_bitbang_stop(spi_bitbang* bitbang) { spi_unregister_controller(bitbang->ctlr); }

int spi_bitbang_setup_transfer(spi_device* spi, spi_transfer* transfer) {
  const u8 bits =
      transfer && transfer->bits_per_word ? transfer->bits_per_word : spi->bits_per_word;
  return bits > 32 ? -EINVAL : 0;
}

int spi_bitbang_setup(spi_device* spi) {
  const spi_bitbang& bitbang = bitbang_of(spi);
  if (!bitbang.txrx_word[spi->mode & SPI_MODE_X_MASK]) return -EINVAL;
  return (bitbang.setup_transfer ? bitbang.setup_transfer : spi_bitbang_setup_transfer)(spi,
                                                                                        nullptr);
}

void spi_bitbang_cleanup(spi_device* spi) { kfree(std::exchange(spi->controller_state, nullptr)); }

}  // namespace drydock
