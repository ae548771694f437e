// Wrong: rents every other stall, though it can pay to skip two in a row.
#include <algorithm>
#include <cstdio>

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    long long total[2] = {0, 0};
    for (int i = 0; i < n; i++) {
        int coins;
        if (scanf("%d", &coins) != 1) return 1;
        total[i % 2] += coins;
    }
    printf("%lld\n", std::max(total[0], total[1]));
}
