/* What is provided of this header is in net/page_pool/helpers.h. */
#pragma once

#include "net/page_pool/helpers.h"
