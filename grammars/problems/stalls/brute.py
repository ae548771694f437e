"""Right, but it tries every choice, so it is too slow past about 30 stalls."""


def best(coins: list[int]) -> int:
    if not coins:
        return 0
    return max(best(coins[1:]), coins[0] + best(coins[2:]))


input()
print(best([int(word) for word in input().split()]))
