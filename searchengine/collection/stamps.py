"""A file's stamp, which changes whenever its content may have."""

import os
import sys


def stamp_of(path: bytes, status: os.stat_result) -> str:
    """Photo programs can keep a file's size and modification time, but not its change time."""
    return f"{status.st_size}:{status.st_mtime_ns}:{_change_time(path, status)}"


def file_stamp(path: bytes) -> str | None:
    """None if the file is out of reach."""
    try:
        return stamp_of(path, os.stat(path))
    except OSError:
        return None


def size_in(stamp: str) -> str:
    return stamp.partition(":")[0]


if sys.platform == "win32":
    import _winapi
    import ctypes

    _READ_ATTRIBUTES, _SHARE_ALL, _FILE_BASIC_INFO = 0x80, 7, 0

    def _change_time(path: bytes, status: os.stat_result) -> int:
        """`st_ctime` is the creation time here. NTFS keeps a change time too; FAT gives 0."""
        try:
            handle = _winapi.CreateFile(
                os.fsdecode(path), _READ_ATTRIBUTES, _SHARE_ALL, 0, _winapi.OPEN_EXISTING, 0, 0
            )
        except OSError:
            return 0
        # When it was created, read, written and changed, and its attributes.
        info = (ctypes.c_int64 * 5)()
        ctypes.windll.kernel32.GetFileInformationByHandleEx(
            ctypes.c_void_p(handle), _FILE_BASIC_INFO, info, ctypes.sizeof(info)
        )
        _winapi.CloseHandle(handle)
        return int(info[3])

else:

    def _change_time(path: bytes, status: os.stat_result) -> int:
        return status.st_ctime_ns
