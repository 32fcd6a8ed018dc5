// Findings that tell of more than one place.
#pragma once

#include "kernel/check/findings.h"
#include "kernel/check/site.h"

namespace drydock {

struct Note {
  const char* what;  // Such as "freed here".
  Site site;         // The note is left out if this has no line.
};

using Notes = std::initializer_list<Note>;

// Blames the driver line that led to the present call or, if there is none, the first note's.
[[gnu::cold]] __printf(3, 4) void report(Kind kind, Notes notes, const char* format, ...);
// Blames an earlier call.
[[gnu::cold]] __printf(4, 5) void report_at(const Site& site, Kind kind, Notes notes,
                                            const char* format, ...);

}  // namespace drydock
