#include <algorithm>
#include <cstdio>
#include <utility>
#define rep(i, n) for (int i = 0; i < (n); i++)
typedef long long ll;
const int weight[] = {1, 2};
constexpr int twice(int x) { return x * 2; }
static_assert(twice(0) == 0, "");

int main() {
    int n;
    scanf("%d", &n);
    ll sum = 0;
    std::pair<int, int> range{9, 0};
    rep(i, n) {
        int x;
        scanf("%d", &x);
        if (x < 0) goto next;
        else if (x % 2) sum += twice(x);
        else switch (x) { case 2: { int y = x - 1; sum += y; } break; default: sum += [&] { return x * weight[i & 1]; }(); }
        range = {std::min(range.first, x), std::max(range.second, x)};
    next:;
    }
    const int *first = &range.first;
    printf("%lld %d %d\n", sum, *(first + 0), int(&range.second - first) * range.second);
}
