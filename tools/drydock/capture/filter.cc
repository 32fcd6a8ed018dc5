#include "tools/drydock/capture/filter.h"

#include <fmt/core.h>
#include <pcap/pcap.h>

#include <algorithm>

#include "soc/error.h"
#include "tools/drydock/capture/format.h"

namespace drydock {
namespace {

// Linux's SKF_AD_OFF. libpcap compiles for a live socket, and off line such a load matches nothing.
constexpr uint32_t kFirstAncillaryOffset = -0x1000U;

bool asks_the_kernel(const bpf_insn& step) {
  return BPF_CLASS(step.code) == BPF_LD && BPF_MODE(step.code) == BPF_ABS &&
         step.k >= kFirstAncillaryOffset;
}

void destroy(bpf_program* program) {
  pcap_freecode(program);
  delete program;
}

}  // namespace

Filter::Filter(const std::string& text) : program_(new bpf_program{}, destroy) {
  const std::unique_ptr<pcap_t, void (*)(pcap_t*)> pcap(
      pcap_open_dead(DLT_EN10MB, kLongestCapturedFrame), pcap_close);
  if (pcap_compile(pcap.get(), program_.get(), text.c_str(), 1, PCAP_NETMASK_UNKNOWN))
    throw InputError(fmt::format("--filter {}: {}", text, pcap_geterr(pcap.get())));
  if (std::ranges::any_of(std::span(program_->bf_insns, program_->bf_len), asks_the_kernel)) {
    throw InputError(
        fmt::format("--filter {}: inbound, outbound and ifindex need a live interface", text));
  }
}

bool Filter::matches(soc::Bytes frame) const {
  const auto size = static_cast<uint32_t>(frame.size());
  const pcap_pkthdr header{{}, size, size};
  return pcap_offline_filter(program_.get(), &header, frame.data());
}

}  // namespace drydock
