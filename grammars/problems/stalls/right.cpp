#include <algorithm>
#include <cstdio>

int main() {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    long long rented = 0, skipped = 0;  // the best totals so far, by what became of the last stall
    for (int i = 0; i < n; i++) {
        int coins;
        if (scanf("%d", &coins) != 1) return 1;
        long long best = std::max(rented, skipped);
        rented = skipped + coins;
        skipped = best;
    }
    printf("%lld\n", std::max(rented, skipped));
}
