"""Tries every pair: right, but fast enough only for the subtask "small"."""

from itertools import combinations

for _ in range(int(input())):
    _, k = map(int, input().split())
    weights = map(int, input().split())
    print(sum(a + b <= k for a, b in combinations(weights, 2)))
