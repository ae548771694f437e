// Called as testlib's interactors are: the first argument is the test, and status 1 is a wrong answer.
#include <fstream>
#include <iostream>
#include <string>

int reject(const std::string &reason) {
    std::cerr << reason << '\n';
    return 1;
}

int main(int, char **argv) {
    long long n, leak;
    std::ifstream(argv[1]) >> n >> leak;
    std::cout << n << std::endl;
    for (int gauges = 30;; gauges--) {
        std::string kind;
        long long i;
        if (!(std::cin >> kind >> i) || (kind != "?" && kind != "!")) return reject("expected a question or an answer");
        if (i < 1 || i > n) return reject("there is no segment " + std::to_string(i));
        if (kind == "!" && i != leak) return reject("the leak is in segment " + std::to_string(leak));
        if (kind == "!") return std::cin >> kind ? reject("there is more after the answer") : 0;
        if (gauges == 0) return reject("no gauge is left");
        std::cout << (leak <= i ? "low" : "full") << std::endl;
    }
}
