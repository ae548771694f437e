n = int(input())
cables: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v, w = map(int, input().split())
    cables[u].append((v, w))
    cables[v].append((u, w))

distance = {1: 0}
pending = [1]
while pending:
    tower = pending.pop()
    for neighbour, length in cables[tower]:
        if neighbour not in distance:
            distance[neighbour] = distance[tower] + length
            pending.append(neighbour)
print(f"{sum(distance.values()) / n:.9f}")
