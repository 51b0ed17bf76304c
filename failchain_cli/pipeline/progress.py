"""The way for long work to tell its user what is going on."""


class Progress:
    """Says nothing. The command line has one that does."""

    def advance(self, task: str, done: int, total: int) -> None:
        pass

    def warn(self, message: str) -> None:
        pass
