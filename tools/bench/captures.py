"""Writes captures of each kind of traffic, with as many items as are asked for."""

import struct
from collections.abc import Callable, Iterator
from pathlib import Path

BOARD_MAC, PEER_MAC = (bytes([2, 0, 0, 0, 0, last]) for last in (2, 1))
BOARD_IP = bytes([192, 0, 2, 2])
BOARD_IP6, PEER_IP6 = (bytes.fromhex("20010db8").ljust(15, b"\0") + bytes([last]) for last in (2, 1))
ICMP, TCP, UDP, ICMPV6 = 1, 6, 17, 58
FIN, SYN, ACK = 1, 2, 16
MORE_FRAGMENTS = 0x2000
WIRE_OVERHEAD = 24


def with_checksum(data: bytes, field: int, pseudo_header: bytes = b"") -> bytes:
    total = -int.from_bytes(pseudo_header + data, "big") % 0xFFFF or 0xFFFF
    return data[:field] + struct.pack("!H", total) + data[field + 2:]


def ipv4(peer: bytes, inbound: bool, protocol: int, message: bytes, fragment: int = 0) -> bytes:
    addresses = peer + BOARD_IP if inbound else BOARD_IP + peer
    if protocol != ICMP:
        pseudo_header = addresses + struct.pack("!HH", protocol, len(message))
        message = with_checksum(message, 16 if protocol == TCP else 6, pseudo_header)
    header = struct.pack("!BBHIBBH", 0x45, 0, 20 + len(message), fragment, 64, protocol, 0) + addresses
    link = BOARD_MAC + PEER_MAC if inbound else PEER_MAC + BOARD_MAC
    return link + b"\x08\x00" + with_checksum(header, 10) + message


def client(item: int) -> tuple[bytes, int]:
    return bytes([192, 0, 2, 10 + item % 100]), 1024 + item // 100 % 60_000


def udp_exchange(item: int) -> Iterator[bytes]:
    peer, port = client(item % 1000)
    for inbound, ports in (True, (port, 53)), (False, (53, port)):
        yield ipv4(peer, inbound, UDP, struct.pack("!HHHHQ", *ports, 56, 0, item) + bytes(40))


def tcp_flow(item: int) -> Iterator[bytes]:
    peer, port = client(item)
    sent = {True: 1000, False: 9000}
    for inbound, flags, size in ((True, SYN, 0), (False, SYN | ACK, 0), (True, ACK, 0), (True, ACK, 100),
                                 (False, ACK, 300), (True, FIN | ACK, 0), (False, FIN | ACK, 0),
                                 (True, ACK, 0)):
        header = struct.pack("!HHIIBBHI", *((port, 80) if inbound else (80, port)), sent[inbound],
                             sent[not inbound] if flags & ACK else 0, 5 << 4, flags, 65535, 0)
        yield ipv4(peer, inbound, TCP, header + bytes(size))
        sent[inbound] += size + bool(flags & (SYN | FIN))


def ping(item: int) -> Iterator[bytes]:
    """From a hundred hosts in turn, in all sizes."""
    message = struct.pack("!BBHI", 8, 0, 0, item) + bytes(18 + item * 74 % 1454)
    yield ipv4(client(item)[0], True, ICMP, with_checksum(message, 2))


def ipv6_echo(item: int) -> Iterator[bytes]:
    message = struct.pack("!BBHI", 128, 0, 0, item) + bytes(56)
    addresses = PEER_IP6 + BOARD_IP6
    yield (BOARD_MAC + PEER_MAC + struct.pack("!HIHBB", 0x86DD, 6 << 28, len(message), ICMPV6, 64) + addresses
           + with_checksum(message, 2, addresses + struct.pack("!HH", ICMPV6, len(message))))


def fragmented_echo(item: int) -> Iterator[bytes]:
    message = with_checksum(struct.pack("!BBHI", 8, 0, 0, item) + bytes(4000), 2)
    for at in range(0, len(message), 1480):
        more = MORE_FRAGMENTS if at + 1480 < len(message) else 0
        yield ipv4(client(0)[0], True, ICMP, message[at:at + 1480], item % 65536 << 16 | more | at // 8)


def write(path: Path, frames_of: Callable[[int], Iterator[bytes]], items: int, pause_ns: int = 0) -> Path:
    """The frames come at half of the wire's rate, with that pause after each item."""
    now = 0
    with path.open("wb") as file:
        file.write(struct.pack("<IHHIIII", 0xA1B23C4D, 2, 4, 0, 0, 65535, 1))
        for item in range(items):
            for frame in frames_of(item):
                file.write(struct.pack("<IIII", *divmod(now, 10**9), len(frame), len(frame)) + frame)
                now += 160 * (len(frame) + WIRE_OVERHEAD)
            now += pause_ns
    return path
