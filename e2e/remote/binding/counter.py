def reset(counts: list[int]) -> None:
    counts.clear()
