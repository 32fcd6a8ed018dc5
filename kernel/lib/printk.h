#pragma once

namespace drydock {

// Logs a line that is still waiting for its newline.
void flush_printk();

}  // namespace drydock
