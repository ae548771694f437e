// Wrong: the totals do not fit in 32 bits.
#include <algorithm>
#include <cstdio>

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    int rented = 0, skipped = 0;
    for (int i = 0; i < n; i++) {
        int coins;
        if (scanf("%d", &coins) != 1) return 1;
        int best = std::max(rented, skipped);
        rented = skipped + coins;
        skipped = best;
    }
    printf("%d\n", std::max(rented, skipped));
}
