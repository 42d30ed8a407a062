"""A number of a task or a learner that `--set` can change."""


class Setting:
    def __init__(self, default: float, low: float, high: float, help: str = "") -> None:
        self.default, self.low, self.high, self.help = default, low, high, help
