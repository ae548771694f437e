// Lists the sums of each half of the stones, and looks for two that add up to k.
#include <algorithm>
#include <iostream>
#include <vector>

std::vector<long long> sorted_sums(int stones) {
    std::vector<long long> sums{0};
    for (long long weight; stones-- > 0 && std::cin >> weight;) {
        size_t before = sums.size();
        for (size_t i = 0; i < before; i++) sums.push_back(sums[i] + weight);
        std::inplace_merge(sums.begin(), sums.begin() + before, sums.end());
    }
    return sums;
}

int main() {
    int n;
    long long k;
    std::cin >> n >> k;
    auto left = sorted_sums(n / 2);
    auto right = sorted_sums(n - n / 2);
    bool found = std::any_of(left.begin(), left.end(),
                             [&](long long sum) { return std::binary_search(right.begin(), right.end(), k - sum); });
    std::cout << (found ? "YES" : "NO") << "\n";
}
