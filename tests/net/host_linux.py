"""Tries the board against the host's Linux. Run it only in a new, empty network namespace.

  host_linux.py DRYDOCK transfer MEGABYTES [OPTION...]
  host_linux.py DRYDOCK odd-frames
  host_linux.py DRYDOCK awkward-devices
"""
import concurrent.futures
import fcntl
import os
import pathlib
import random
import select
import socket
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator

BOARD_MAC, FAR_MAC = bytes.fromhex("020000000002"), bytes.fromhex("020000000001")
BOARD = {4: "192.0.2.2", 6: "2001:db8::2"}
FAMILY = {4: socket.AF_INET, 6: socket.AF_INET6}


def ip(*commands: str) -> None:
    subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


def open_tap() -> int:
    tap = os.open("/dev/net/tun", os.O_RDWR)
    tunsetiff, iff_tap_without_info = 0x400454CA, 0x1002
    fcntl.ioctl(tap, tunsetiff, struct.pack("16sH22x", b"tap0", iff_tap_without_info))
    return tap


def checksum(data: bytes) -> bytes:
    return struct.pack("!H", -int.from_bytes(data + bytes(len(data) % 2), "big") % 0xFFFF)


def ping(version: int, size: int) -> None:
    request, reply, protocol = (8, 0, 1) if version == 4 else (128, 129, 58)
    body = random.randbytes(size)
    with socket.socket(FAMILY[version], socket.SOCK_RAW, protocol) as raw:
        for _ in range(20):
            kind = bytes([request, 0])
            raw.sendto(kind + checksum(kind + body) + body, (BOARD[version], 0))
            while select.select([raw], [], [], 0.5)[0]:
                message = raw.recv(65536)[20 if version == 4 else 0:]
                if message[0] == reply and message[4:] == body:
                    return
    sys.exit(f"no answer to an IPv{version} ping of {size} bytes")


def transfer(drydock: str, megabytes: str, *options: str) -> None:
    """The data goes to the board over IPv4 and comes back over IPv6."""
    ip("tuntap add tap0 mode tap", "address add 192.0.2.1/24 dev tap0",
       "address add 2001:db8::1/64 dev tap0 nodad", "link set tap0 up")
    socket.setdefaulttimeout(300)
    source = socket.create_server(("", 5001))
    sink = socket.create_server(("", 5002), family=socket.AF_INET6)
    source.settimeout(10)
    script = ("ip address add 2001:db8::2/64 dev eth0; "
              "true | nc -w 60 192.0.2.1 5001 | nc -w 60 2001:db8::1 5002")
    data = random.randbytes(int(megabytes) * 1_000_000)
    with subprocess.Popen([drydock, "run", "--tap", "tap0", *options, "-c", script]) as board:
        with source.accept()[0] as out, sink.accept()[0] as back:
            for version in FAMILY:
                ping(version, 64)
                ping(version, 4000)
            returned = concurrent.futures.ThreadPoolExecutor().submit(back.makefile("rb").read)
            out.sendall(data)
            out.shutdown(socket.SHUT_WR)
            assert returned.result() == data, "the data came back changed"
    assert board.returncode == 0


def awkward_devices(drydock: str) -> None:
    """One still has its last user's offloads, and is then deleted under the board."""
    tap = open_tap()
    tunsetpersist, tunsetoffload, checksums_and_tso = 0x400454CB, 0x400454D0, 3
    fcntl.ioctl(tap, tunsetoffload, checksums_and_tso)
    fcntl.ioctl(tap, tunsetpersist, 1)
    os.close(tap)
    ip("address add 192.0.2.1/24 dev tap0", "link set tap0 up")
    socket.setdefaulttimeout(10)
    server = socket.create_server(("", 5001))
    with subprocess.Popen([drydock, "run", "--tap", "tap0", "-c", "nc -w 2 192.0.2.1 5001 < /dev/null"],
                          stderr=subprocess.PIPE, text=True) as board, server.accept()[0]:
        ip("link delete tap0")
        assert "the TAP device has gone" in board.communicate()[1]
    for name, why in [("tap%d", "must not have a %"), ("lo", "no TAP")]:
        result = subprocess.run([drydock, "run", "--tap", name, "-c", "true"], capture_output=True, text=True)
        assert result.returncode == 2 and why in result.stderr, result.stderr


def odd_options() -> bytes:
    """Routes, timestamps and others, of which many are malformed."""
    options = b""
    for _ in range(random.choice([1, 1, 2])):
        kind, size = random.choice([7, 7, 68, 68, 131, 148, 30]), random.choice([3, 4, 7, 8, 12, 12])
        options += bytes([kind, random.choice([size] * 9 + [1, 50]), random.choice([3, 4, 5, 5, 9, 13]),
                          random.choice([0, 1, 3, 0xF0])]).ljust(size, b"\0")[:size]
        if kind == 131:  # Linux reverses a source route to report a later fault, and the board does not.
            break
    return options + bytes(-len(options) % 4)


def odd_frame(version: int, number: int) -> bytes:
    """Each comes from an address of its own, which tells the replies apart."""
    source = (bytes([10, 1]) if version == 4 else bytes([0x20, 1] + [7] * 12)) + number.to_bytes(2, "big")
    addresses = source + socket.inet_pton(FAMILY[version], BOARD[version])
    icmp = 1 if version == 4 else 58
    protocol, field, sound = random.choice([
        (icmp, 2, bytes([8 if version == 4 else 128]) + bytes(27)),
        (icmp, 2, bytes([random.choice([0, 1, 3, 13, 17, 100, 129, 200])]) + bytes(27)),
        (17, 6, struct.pack("!4H", 1000, 9, 28, 0) + bytes(20)),
        (6, 16, struct.pack("!HHIIBBHI", 1000, 9, 5, 7, 0x50, random.randrange(64), 999, 0) + bytes(8)),
        (253, 2, bytes(28))])
    message = bytearray(sound)
    if random.random() < 0.4:
        message[random.randrange(1, 20)] = random.randrange(256)
    if random.random() < 0.2:
        del message[random.randrange(28):]
    if random.random() < 0.9 and len(message) >= field + 2:
        pseudo = b"" if protocol == 1 else addresses + struct.pack("!HH", protocol, len(message))
        message[field:field + 2] = bytes(2)
        message[field:field + 2] = checksum(pseudo + message)
    header = bytearray(struct.pack("!BBHIBBH", 0x45, 0, 20 + len(message), 0, 64, protocol, 0) if version == 4
                       else struct.pack("!IHBB", 6 << 28, len(message), protocol, 64))
    if random.random() < 0.3:
        header[random.choice([1, 3, 4, 6, 8] if version == 4 else [0, 1, 5, 7])] = random.randrange(256)
    options = odd_options() if version == 4 and random.random() < 0.25 else b""
    if options:
        header[0] += len(options) // 4
        header[3] = (header[3] + len(options)) % 256
    if version == 4 and random.random() < 0.95:
        header[10:] = checksum(bytes(header) + addresses + options)
    ether_type = b"\x08\x00" if version == 4 else b"\x86\xdd"
    return (BOARD_MAC + FAR_MAC + ether_type + header + addresses + options + message).ljust(60, b"\0")


def kinds(replies: Iterator[bytes]) -> dict[int, tuple[int, str]]:
    """Maps a request's number to the reply's protocol, and its flags or its type and code."""
    found = {}
    for frame in replies:
        if frame[12:14] == b"\x08\x00":
            protocol, to, message = frame[23], frame[32:34], frame[14 + frame[14] % 16 * 4:]
        elif frame[12:14] == b"\x86\xdd" and frame[38] != 0xFF and frame[54] != 135:
            protocol, to, message = frame[20], frame[52:54], frame[54:]
        else:
            continue
        is_parameter_problem = protocol == 1 and message[0] == 12
        kind = message[4:14] if protocol == 6 else message[:2] + message[4:5] * is_parameter_problem
        found[int.from_bytes(to, "big")] = (protocol, kind.hex())
    return found


def replies_of_board(drydock: str, version: int, frames: list[bytes]) -> Iterator[bytes]:
    capture = struct.pack("<IHH4I", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1) + b"".join(
        struct.pack("<4I", 0, 500 * i, len(frame), len(frame)) + frame
        for i, frame in enumerate(frames))
    with tempfile.NamedTemporaryFile("w") as script:
        print("sleep 100", file=script, flush=True)  # In place of the stand-in, which would open ports.
        output = subprocess.run(
            [drydock, "replay", "-", "-o", "-", "--verbatim", "--ip", BOARD[version],
             "--script", script.name],
            input=capture, capture_output=True, check=True).stdout[24:]
    while output:
        end = 16 + struct.unpack_from("<I", output, 8)[0]
        yield output[16:end]
        output = output[end:]


def replies_of_linux(tap: int, frames: list[bytes]) -> Iterator[bytes]:
    for frame in frames:
        os.write(tap, frame)
        while select.select([tap], [], [], 0.1 if frame is frames[-1] else 0)[0]:
            yield os.read(tap, 2048)


def odd_frames(drydock: str) -> None:
    tap = open_tap()
    ip("link set tap0 address 02:00:00:00:00:02 up", "address add 192.0.2.2/24 dev tap0",
       "address add 2001:db8::2/64 dev tap0 nodad")
    for hop in ["192.0.2.1", "2001:db8::1"]:
        ip(f"neighbour add {hop} lladdr 02:00:00:00:00:01 dev tap0", f"route add default via {hop}")
    pathlib.Path("/proc/sys/net/ipv4/icmp_ratemask").write_text("0\n")
    pathlib.Path("/proc/sys/net/ipv6/icmp/ratemask").write_text("255\n")
    differences = []
    for version in FAMILY:
        frames = [odd_frame(version, number) for number in range(1000)]
        ours, theirs = kinds(replies_of_board(drydock, version, frames)), kinds(replies_of_linux(tap, frames))
        assert len(theirs) > 200, "Linux answered too few for this to mean anything"
        differences += [f"{frame[14:].hex()}: board {ours.get(i)}, Linux {theirs.get(i)}"
                        for i, frame in enumerate(frames) if ours.get(i) != theirs.get(i)]
    sys.exit("\n".join(differences) or 0)


if __name__ == "__main__":
    assert not subprocess.check_output(["ip", "route"]), "this namespace is in use"
    random.seed(1)
    if sys.argv[2] == "transfer":
        transfer(sys.argv[1], *sys.argv[3:])
    elif sys.argv[2] == "awkward-devices":
        awkward_devices(sys.argv[1])
    else:
        odd_frames(sys.argv[1])
