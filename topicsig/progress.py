"""How long jobs speak to their caller. The library itself prints nothing."""


class Progress:
    """Ignores everything. Subclass it to show or record progress."""

    def advance(self, task: str, done: int, total: int | None = None) -> None:
        """`done` units of `task` are finished, out of `total` where that is known."""

    def warn(self, message: str) -> None:
        """Something deserves attention, and the job goes on."""
