n, *values = map(int, open(0).read().split())
total = 0
while n > 0:
    n -= 1
    if values[n] > 1000000:
        total = -total
    total += values[n]
print(total)
