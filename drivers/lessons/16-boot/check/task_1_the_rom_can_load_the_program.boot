(rom) jumps to
The ROM should reach the program's first instruction. It said:
