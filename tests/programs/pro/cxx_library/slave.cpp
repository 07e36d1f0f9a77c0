/* Every core uses the standard library, with objects on its stack, in LDM and on the heap. */
#include <algorithm>
#include <crts.h>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <sstream>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

__thread_local char word[8];
static char *word_of_any_core;

static long use_containers(int id)
{
    std::vector<int> numbers;
    for (int i = 0; i < 100; i++) {
        numbers.push_back((i * 37 + id) % 100);
    }
    std::sort(numbers.begin(), numbers.end(), std::greater<int>());
    std::list<int> top(numbers.begin(), numbers.begin() + 3);
    top.reverse();
    std::map<int, int> ordered;
    std::unordered_map<int, int> hashed;
    for (int number : numbers) {
        ordered[number % 7] += number;
        hashed[number % 10]++;
    }
    std::function<long(long)> add = [&](long sum) { return sum + ordered.rbegin()->first + hashed[3]; };
    auto owned = std::make_shared<std::variant<int, double>>(2.0);
    return add(std::accumulate(numbers.begin(), numbers.end(), top.front())) +
           std::visit([](auto value) { return (long)sizeof value; }, *owned); /* 4950 + 97 + 6 + 10 + 8 */
}

static long use_strings(int id)
{
    std::string text = std::to_string(id);
    for (int i = 0; i < 20; i++) {
        text += " 1000";
    }
    /* The library allocates and frees these blocks, and this file's code fills them. */
    for (int round = 0; round < 3; round++) {
        std::string grown;
        for (int i = 0; i < 2500 + id; i++) {
            grown.push_back('a' + id % 26);
        }
    }
    std::istringstream in(text);
    long sum = 0;
    for (long number; in >> number;) {
        sum += number;
    }
    std::ostringstream out;
    out << word_of_any_core << '=' << sum;
    std::string result = out.str();
    if (id == 63) {
        std::cout << result << std::endl;
    }
    return sum + std::count(text.begin(), text.end(), ' ');
}

extern "C" void kernel(long *results)
{
    int id = CRTS_tid;
    snprintf(word, sizeof word, "c%d", id);
    if (id == 0) {
        word_of_any_core = word; /* the library must get each core's own address for it */
    }
    long sum = use_containers(id);
    CRTS_ssync_array();
    results[id] = sum + use_strings(id);
}
