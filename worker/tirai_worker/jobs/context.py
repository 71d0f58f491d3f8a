"""What a job needs of the process that runs it."""

import threading
from queue import SimpleQueue

from tirai_worker.jobs.leases import Leases
from tirai_worker.store import Store


class Context:
    """With `scan_id`, the process works on that scan and leaves the others alone."""

    def __init__(self, store: Store, scan_id: int | None = None) -> None:
        self.store = store
        self.scan_id = scan_id
        self.leases = Leases(store)
        self.stopping = threading.Event()
        self.woken: SimpleQueue[str] = SimpleQueue()  # lanes that may have new work to hand out
        self.fault: Exception | None = None  # why the latest job failed

    def wake(self, work: str, *, live: bool = False) -> None:
        """Have a lane looked at now. Every lane is looked at a few times a second anyway."""
        self.woken.put(f"{work}-live" if live else work)

    def wait_for_judges(self) -> None:
        """Called by a collector that is too far ahead."""
        self.stopping.wait(0.2)
