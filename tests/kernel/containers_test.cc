// The containers of the library, each against a plain model.
#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "linux/idr.h"
#include "linux/rbtree.h"
#include "linux/sort.h"
#include "tools/testing/board.h"

namespace drydock::test {
namespace {

struct Item : rb_node {
  unsigned key = 0;
};

// The number of black nodes on every path down, or -1 if the tree breaks a rule.
int black_height(const rb_node* node, const rb_node* parent) {
  if (!node) return 0;
  const bool black = node->__rb_parent_color & 1;
  const int left = black_height(node->rb_left, node);
  const bool sound =
      rb_parent(node) == parent && (black || (parent && parent->__rb_parent_color & 1));
  return sound && left >= 0 && left == black_height(node->rb_right, node) ? left + black : -1;
}

TEST(Rbtree, StaysBalancedAndInOrder) {
  std::mt19937 random(5);
  std::map<unsigned, std::unique_ptr<Item>> model;
  rb_root root = RB_ROOT;
  for (int step = 0; step < 3000; ++step) {
    auto item = std::make_unique<Item>();
    const unsigned key = item->key = random() % (step < 100 ? 3 : 200);
    rb_node* found = rb_find(&key, &root, [](const void* wanted, const rb_node* node) {
      return static_cast<int>(*static_cast<const unsigned*>(wanted) -
                              static_cast<const Item*>(node)->key);
    });
    ASSERT_EQ(found != nullptr, model.contains(key));
    if (found && random() % 3) {
      rb_erase(found, &root);
      model.erase(key);
    } else {
      found ? rb_replace_node(found, item.get(), &root)
            : rb_add(item.get(), &root, [](rb_node* a, const rb_node* b) {
                return static_cast<Item*>(a)->key < static_cast<const Item*>(b)->key;
              });
      model[key] = std::move(item);
    }
    ASSERT_GE(black_height(root.rb_node, nullptr), 0);
    const rb_node* at = rb_first(&root);
    for (const auto& each : model) ASSERT_EQ(std::exchange(at, rb_next(at)), each.second.get());
    ASSERT_EQ(at, nullptr);
  }
  std::set<const rb_node*> freed{nullptr};
  for (const rb_node* at = rb_first_postorder(&root); at; at = rb_next_postorder(at)) {
    EXPECT_TRUE(freed.contains(at->rb_left) && freed.contains(at->rb_right));
    freed.insert(at);
  }
  EXPECT_EQ(freed.size(), model.size() + 1);
}

TEST(Ida, AlwaysGivesTheLeastFreeNumber) {
  on_board([] {
    std::mt19937 random(6);
    std::set<int> taken;
    DEFINE_IDA(numbers);
    for (int step = 0; step < 20'000; ++step) {
      int expected = random() % 60;
      if (random() % 2 && taken.erase(expected)) {
        ida_free(&numbers, expected);
        continue;
      }
      const int id = ida_alloc_range(&numbers, expected, 59, GFP_KERNEL);
      while (taken.contains(expected)) ++expected;
      ASSERT_EQ(id, expected < 60 ? expected : -ENOSPC);
      if (id >= 0) taken.insert(id);
    }
  });
}

TEST(Sort, PermutesByExchangesAlone) {
  std::mt19937 random(7);
  for (size_t size = 0; size < 40; ++size) {
    std::vector<int> values(size);
    for (int& value : values) value = random() % 20;
    std::vector<int> expected = values;
    std::ranges::sort(expected);
    sort(
        values.data(), size, sizeof(int),
        [](const void* a, const void* b) {
          return *static_cast<const int*>(a) - *static_cast<const int*>(b);
        },
        size % 2 ? nullptr
                 : +[](void* a, void* b,
                       int) { std::swap(*static_cast<int*>(a), *static_cast<int*>(b)); });
    EXPECT_EQ(values, expected);
  }
}

}  // namespace
}  // namespace drydock::test
