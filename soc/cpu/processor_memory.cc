// From the processor's addresses to the bus, and keeping translated code true to memory.
#include "soc/cpu/processor.h"

namespace drydock::soc::arm {
namespace {

uint32_t page_of(uint32_t address) { return address & -kPageSize; }

}  // namespace

bool Processor::access(uint64_t address, std::span<uint8_t> bytes, Use use) {
  try {
    return reach(address, bytes, use);
  } catch (...) {
    thrown_ = std::current_exception();
    return false;
  }
}

bool Processor::reach(uint32_t address, MutableBytes bytes, Use use) {
  const Translation found = mmu_.translate(bus_, address, use, is_privileged());
  const SystemBus::Memory memory =
      found.fault ? SystemBus::Memory{} : bus_.memory_at(found.address);
  const auto code = code_words_.find(page_of(raw(found.address)));
  const size_t offset = address % kPageSize;
  if (memory.bytes && use == Use::kExecute) {
    note_code(address, found.address);
  } else if (memory.bytes) {
    const bool holds_code = code != code_words_.end();
    // The store is made again once the old code has been forgotten.
    for (size_t word = offset / 4;
         holds_code && use == Use::kWrite && word * 4 < offset + bytes.size(); ++word) {
      if ((overwrites_code_ = code->second[word])) return false;
    }
    core_->map(address, memory.bytes - offset, memory.writable && found.writable && !holds_code);
  }
  const bool done = !found.fault && (memory.bytes || use != Use::kExecute) &&
                    bus_.access(found.address, bytes, use == Use::kWrite);
  if (!done) fault_ = found.fault ? found.fault : +kExternalAbort;
  return done;
}

void Processor::note_code(uint32_t address, PhysAddr physical) {
  code_pages_[page_of(address)] = page_of(raw(physical));
  const auto [words, is_new] = code_words_.try_emplace(page_of(raw(physical)));
  words->second.set(address % kPageSize / 4);
  if (is_new) core_->unmap_all();
}

void Processor::forget_all_code() {
  core_->forget_code(0, uint64_t{1} << 32);
  code_pages_.clear();
  code_words_.clear();
}

void Processor::flush_tlb() {
  core_->unmap_all();
  std::erase_if(code_pages_, [this](const auto& page) {
    const Translation found = mmu_.translate(bus_, page.first, Use::kExecute, is_privileged());
    const bool stale = found.fault || raw(found.address) != page.second;
    if (stale) core_->forget_code(page.first, kPageSize);
    return stale;
  });
}

// Reading a register could change it, so only memory is in reach.
uint8_t* Processor::byte_for_debugger(uint32_t address) {
  try {
    const Translation found = mmu_.translate(bus_, address, Use::kRead, true);
    return found.fault ? nullptr : bus_.memory_at(found.address).bytes;
  } catch (const BusHang&) {
    return nullptr;
  }
}

bool Processor::peek(uint64_t address, std::span<uint8_t> bytes) {
  for (uint8_t& byte : bytes) {
    const uint8_t* own = byte_for_debugger(address++);
    if (!own) return false;
    byte = *own;
  }
  return true;
}

bool Processor::poke(uint64_t address, std::span<const uint8_t> bytes) {
  forget_all_code();
  for (const uint8_t byte : bytes) {
    uint8_t* own = byte_for_debugger(address++);
    if (!own) return false;
    *own = byte;
  }
  return true;
}

}  // namespace drydock::soc::arm
