#include <stdio.h>
#define int long long
int seen[32];
signed main(void) {
    int n, sum = 0;
    scanf("%lld", &n);
    do {
        int x;
        scanf("%lld", &x);
        if (x >= 0 && !seen[x % 16]++) sum += x;
    } while (--n > 0);
    printf("%lld\n", sum);
    return 0;
}
