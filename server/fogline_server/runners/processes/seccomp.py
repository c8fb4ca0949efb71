"""The system calls that a sandbox lacks, as the BPF program that bubblewrap takes."""

import errno
import platform
import struct

_MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
#: By machine, in that order. Each takes memory that no process is seen to hold, or, with a key,
#: keeps something beyond the match.
_DENIED = {
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "io_uring_setup": (425, 425),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
}
_LOAD, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE = 0, 4
_ALLOW, _DENY = 0x7FFF0000, 0x00050000 | errno.ENOSYS
#: The x32 ABI numbers the same calls from here.
_X32 = 0x40000000


def filter_program() -> bytes | None:
    """None on a machine whose calls are not listed here."""
    if (machine := platform.machine()) not in _MACHINES:
        return None
    deny = (_RETURN, 0, 0, _DENY)
    program = [(_LOAD, 0, 0, _ARCHITECTURE), (_JUMP_IF_EQUAL, 1, 0, _MACHINES[machine]), deny]
    program += [(_LOAD, 0, 0, _NUMBER), (_JUMP_IF_AT_LEAST, 0, 1, _X32), deny]
    for numbers in _DENIED.values():
        program += [(_JUMP_IF_EQUAL, 0, 1, numbers[list(_MACHINES).index(machine)]), deny]
    program.append((_RETURN, 0, 0, _ALLOW))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
