"""Runs a command as a person would.

  drive.py gdb ELF 'GDB-COMMAND;...' COMMAND...     COMMAND must say on which port it waits.
  drive.py terminal 'AWAITED|TYPED|...' COMMAND...
"""

import os
import pty
import re
import signal
import subprocess
import sys

PATIENCE = 20


def debug(elf: str, script: str, *command: str) -> int:
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as target:
        assert target.stderr
        remote = re.search("target remote .*", target.stderr.readline())
        assert remote
        steps = [word for step in [remote[0], *script.split(";")] for word in ("-ex", step)]
        try:
            subprocess.run(["gdb-multiarch", "-nx", "-batch", elf, *steps], timeout=PATIENCE)
            return target.wait(PATIENCE)
        finally:
            target.kill()


def converse(dialogue: str, *command: str) -> int:
    pid, terminal = pty.fork()
    if not pid:
        os.execv(command[0], command)
    signal.alarm(PATIENCE)  # That ends this script, and the command then gets a hang-up.
    turns = dialogue.encode().split(b"|")
    for awaited, typed in zip(turns[::2], turns[1::2]):
        seen = b""
        while awaited not in seen:
            seen += os.read(terminal, 1)
            os.write(1, seen[-1:])
        os.write(terminal, typed)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


sys.exit(debug(*sys.argv[2:]) if sys.argv[1] == "gdb" else converse(*sys.argv[2:]))
