#!/usr/bin/env python3
"""Writes the capture that tools/demo replays, and says what is in it: demo_capture.py OUT"""

import struct
import sys
from pathlib import Path

BOARD_MAC, PEER_MAC, OTHER_MAC = (bytes([2, 0, 0, 0, 0, last]) for last in (2, 1, 9))
BOARD_IP, PEER_IP = bytes([192, 0, 2, 2]), bytes([192, 0, 2, 1])


def with_checksum(data: bytes, field: int) -> bytes:
    total: int = sum(struct.unpack(f"!{len(data) // 2}H", data))
    return data[:field] + struct.pack("!H", -total % 0xFFFF) + data[field + 2:]


def ipv4(protocol: int, payload: bytes, to: bytes = BOARD_MAC) -> bytes:
    header = struct.pack("!BBHIBBH", 0x45, 0, 20 + len(payload), 0, 64, protocol, 0) + PEER_IP + BOARD_IP
    return to + PEER_MAC + b"\x08\x00" + with_checksum(header, 10) + payload


def ping(sequence: int, to: bytes = BOARD_MAC) -> bytes:
    return ipv4(1, with_checksum(struct.pack("!BBHHH", 8, 0, 0, 1, sequence) + bytes(range(56)), 2), to)


def main(path: Path) -> None:
    who_has = b"\xff" * 6 + PEER_MAC + bytes.fromhex("0806 0001 0800 0604 0001")
    contents = {
        "ARP request for 192.0.2.2": [who_has + PEER_MAC + PEER_IP + bytes(6) + BOARD_IP],
        "pings": [ping(sequence) for sequence in range(5)],
        "ping with a damaged byte": [ping(5)[:-1] + b"\xff"],
        "ping to another station": [ping(6, OTHER_MAC)],
        "UDP datagram to a closed port": [ipv4(17, struct.pack("!HHHH", 40000, 9, 14, 0) + b"hello!")],
    }
    print(f"{path} holds:")
    data = struct.pack("<IHHIIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1)
    for second, (what, frames) in enumerate(contents.items()):
        print(f"  {len(frames)}  {what}")
        for index, frame in enumerate(frames):
            data += struct.pack("<IIII", 1_700_000_000 + second, 1000 * index, len(frame), len(frame)) + frame
    path.write_bytes(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
