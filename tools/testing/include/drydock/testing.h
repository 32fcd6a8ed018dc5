// drydock for GoogleTest. docs/googletest.md says how to use it.
#pragma once

#include "tools/testing/board.h"
#include "tools/testing/frames.h"
#include "tools/testing/peer.h"

// CMake's target says where the headers, the board and the built-in drivers are.
inline const bool kDrydockHasItsData = (drydock::data_folder() = DRYDOCK_DATA, true);
