#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int t, n, k;
    scanf("%d", &t);
    while (t--) {
        scanf("%d %d", &n, &k);
        std::vector<int> w(n);
        for (int &weight : w) scanf("%d", &weight);
        std::sort(w.begin(), w.end());
        long long pairs = 0;
        for (int light = 0, heavy = n - 1; light < heavy;) {
            if (w[light] + w[heavy] <= k) {
                pairs += heavy - light++;
            } else {
                heavy--;
            }
        }
        printf("%lld\n", pairs);
    }
}
