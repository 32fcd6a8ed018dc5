// A lesson, and a learner's copy of it.
#pragma once

#include "tools/drydock/board/boot.h"

namespace drydock {

struct Lesson {
  int number;
  std::string title;
  fs::path source;  // With the solution, and the checks in its folder "check".
  fs::path folder;  // The learner's.
};

// Runs the learner's work and prints how it did. Gives the exit status.
int check_lesson(const Lesson& lesson, const RecordingOptions& recording);

}  // namespace drydock
