"""Amounts in words, as the terminal and every page give them."""


def in_seconds(seconds: float) -> str:
    return f"{seconds:,.{1 if seconds < 10 else 0}f} s"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
