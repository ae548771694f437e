"""Wrong: takes the heaviest stone that still fits."""

_, missing = map(int, input().split())
for weight in sorted(map(int, input().split()), reverse=True):
    if weight <= missing:
        missing -= weight
print("NO" if missing else "YES")
