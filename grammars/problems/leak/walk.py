"""Tries the segments in turn, so it has enough gauges only for the subtask "short"."""

for i in range(1, int(input()) + 1):
    print("?", i, flush=True)
    if input() == "low":
        print("!", i, flush=True)
        break
