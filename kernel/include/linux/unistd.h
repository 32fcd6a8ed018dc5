/* Old drivers include this, and use nothing from it: it has only the numbers of system calls. */
#pragma once
