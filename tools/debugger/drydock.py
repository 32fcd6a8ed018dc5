"""gdb commands for drydock. `drydock ... --gdb` loads them; `help user-defined` lists them."""

from collections.abc import Callable, Iterator
from typing import Any

import gdb  # type: ignore[import]

STATES = {0: "running", 1: "sleeping", 2: "blocked"}
IDLE = 0x400
BYTES_SHOWN = 128


def command(action: Callable[[str], None]) -> None:
    def invoke(_self: object, argument: str, _from_terminal: bool) -> None:
        action(argument)

    members = {"invoke": invoke, "__doc__": action.__doc__}
    type("Command", (gdb.Command,), members)(action.__name__.replace("_", "-"), gdb.COMMAND_USER)


def kernel() -> Any:
    return gdb.lookup_static_symbol("drydock_kernel").value()


def tasks() -> Iterator[Any]:
    task = first = kernel()["first_task"]
    offset = int(first["tasks"].address) - int(first)
    while True:
        yield task
        task = gdb.Value(int(task["tasks"]["next"]) - offset).cast(first.type)
        if task == first:
            return


@command
def drydock_run(_argument: str) -> None:
    """Runs until the first finding, and selects the driver's frame."""
    gdb.execute("handle SIGSEGV SIGBUS SIGFPE SIGILL nostop noprint pass", to_string=True)
    gdb.Breakpoint("drydock_finding", internal=True)
    gdb.execute("run")
    frame = gdb.newest_frame() if gdb.selected_inferior().pid else None
    while frame:
        source = frame.find_sal().symtab
        if source and source.filename.endswith(".c") and source.objfile != gdb.objfiles()[0]:
            frame.select()
            gdb.execute("frame")
            return
        frame = frame.older()


@command
def drydock_tasks(_argument: str) -> None:
    """Lists the kernel's tasks. The one that has the CPU is starred."""
    for task in tasks():
        state = int(task["__state"])
        star = "*" if task == kernel()["running"].dereference() else " "
        print(f"{star}{int(task['pid']):5}  {'idle' if state & IDLE else STATES.get(state & 3):9}"
              f"{task['comm'].string(errors='replace')}")


@command
def drydock_bt(argument: str) -> None:
    """drydock-bt PID: shows where a task is sleeping."""
    task = next((each for each in tasks() if str(each["pid"]) == argument), None)
    if task is None:
        raise gdb.GdbError("expected the number of a task that drydock-tasks lists")
    if task == kernel()["running"].dereference():
        gdb.execute("backtrace")
        return
    frame = int(task["thread"]["fiber"]["frame_"])
    if not frame:
        raise gdb.GdbError("that task has not run yet")
    selected = gdb.selected_frame().level()
    gdb.newest_frame().select()
    saved = {name: int(gdb.parse_and_eval(f"(long) ${name}")) for name in ("rbp", "rip", "rsp")}
    caller = {"rbp": f"*(long *) {frame}", "rip": f"*(long *) {frame + 8}", "rsp": frame + 16}
    try:
        for name, value in caller.items():
            gdb.execute(f"set ${name} = {value}")
        gdb.execute("backtrace -frame-arguments presence")
    finally:
        for name, value in saved.items():
            gdb.execute(f"set ${name} = {value}")
        gdb.execute(f"select-frame level {selected}")


@command
def drydock_skb(argument: str) -> None:
    """drydock-skb POINTER: shows an sk_buff's layout and first bytes."""
    skb = gdb.Value(int(gdb.parse_and_eval(argument))).cast(kernel()["skb"].type)
    head, data, tail, end = (int(skb[name]) for name in ("head", "data", "tail", "end"))
    shared = skb["end"].cast(kernel()["shared_info"].type)
    protocol = int.from_bytes(int(skb["protocol"]).to_bytes(2, "little"), "big")
    print(f"len {skb['len']}, protocol {protocol:#06x}, users {skb['users']['refs']['counter']}\n"
          f"headroom {data - head}, linear {tail - data}, tailroom {end - tail}, "
          f"{skb['data_len']} in {int(shared['nr_frags'])} fragments")
    shown = bytes(gdb.selected_inferior().read_memory(data, min(tail - data, BYTES_SHOWN)))
    for at in range(0, len(shown), 16):
        print(f"{at:04x}  {shown[at:at + 16].hex(' ')}")
