#include <iostream>
#include <string>

int main() {
    int first = 1, last;
    std::cin >> last;
    while (first < last) {
        int middle = first + (last - first) / 2;
        std::cout << "? " << middle << std::endl;
        std::string pressure;
        std::cin >> pressure;
        if (pressure == "low") {
            last = middle;
        } else {
            first = middle + 1;
        }
    }
    std::cout << "! " << first << std::endl;
}
