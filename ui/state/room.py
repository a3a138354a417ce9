"""Sharing the server's memory between visitors. Only sizes are kept here, never a table."""

from threading import Lock
from weakref import WeakSet

from core import limits
from core.errors import InputError

# A table may take a third of what is free. The rest is for the copies that a page makes for a moment,
# and leaves room for a small table however many large ones there are.
_SHARE = 1 / 3


class Reservation:
    """The megabytes that one visitor's largest table holds. They are free again when the session goes."""

    def __init__(self) -> None:
        self.megabytes = 0.0

    def grow(self, megabytes: float) -> None:
        if megabytes <= self.megabytes:
            return
        with _LOCK:
            free = limits.MEMORY.room - sum(other.megabytes for other in _HELD if other is not self)
            if megabytes > _SHARE * free:
                raise InputError(
                    "Other visitors' tables fill this server's memory just now. Try again in a few "
                    "minutes, or with a smaller table."
                )
            self.megabytes = megabytes
            _HELD.add(self)

    def shrink(self, megabytes: float) -> None:
        self.megabytes = min(self.megabytes, megabytes)


_HELD: WeakSet[Reservation] = WeakSet()
_LOCK = Lock()
