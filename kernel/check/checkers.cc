#include "kernel/check/checkers.h"

namespace drydock {

void start_checkers() {
  // An ordinary module always consults the shadow, so that much is needed regardless.
  watch_accesses();
  catch_crashes();
  if (!checks_on) return;
  watch_mappings();
  watch_descriptors();
  watch_callbacks();
  watch_heap();
  watch_references();
  watch_resources();
  watch_locks();
}

void stop_checkers() { stop_catching_crashes(); }

}  // namespace drydock
