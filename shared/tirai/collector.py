"""Python's cycle collector, in the processes that are Tirai's own."""

import gc


def relax_collector() -> None:
    """Imports and batches make many thousands of objects, and no cycles worth looking for."""
    gc.set_threshold(200_000)
