// The table from a keypad's rows and columns to its keys.
#include "linux/input/matrix_keypad.h"

#include <vector>

#include "kernel/lib/format.h"
#include "linux/input.h"

namespace drydock {

int matrix_keypad_parse_properties(device* dev, unsigned* rows, unsigned* columns) {
  *rows = *columns = 0;
  device_property_read_u32(dev, "keypad,num-rows", rows);
  device_property_read_u32(dev, "keypad,num-columns", columns);
  if (*rows && *columns) return 0;
  dev_err(dev, "needs 'keypad,num-rows' and 'keypad,num-columns'\n");
  return -EINVAL;
}

int matrix_keypad_build_keymap(const matrix_keymap_data* map, const char* name, unsigned rows,
                               unsigned columns, unsigned short* table, input_dev* input) {
  device* parent = input->dev.parent;
  if (WARN(!parent, "the input device has no parent") || rows > U8_MAX + 1 || columns > U8_MAX + 1)
    return -EINVAL;
  const int row_shift = order_base_2(columns);
  input->keycodesize = sizeof(*table);
  input->keycodemax = rows << row_shift;
  input->keycode =
      table ? table : devm_kcalloc(parent, input->keycodemax, sizeof(*table), GFP_KERNEL);
  if (!input->keycode) return -ENOMEM;

  std::vector<u32> keys;
  if (map) keys.assign(map->keymap, map->keymap + map->keymap_size);
  for (u32 key = 0; !map && !of_property_read_u32_index(
                                parent->of_node, name ? name : "linux,keymap", keys.size(), &key);)
    keys.push_back(key);
  if (!map && keys.empty()) return dev_err_probe(parent, -EINVAL, "has no keymap\n");
  for (const u32 key : keys) {
    if (KEY_ROW(key) >= rows || KEY_COL(key) >= columns || KEY_VAL(key) > KEY_MAX)
      return dev_err_probe(parent, -EINVAL, "the key %#x is out of range\n", key);
    static_cast<unsigned short*>(
        input->keycode)[MATRIX_SCAN_CODE(KEY_ROW(key), KEY_COL(key), row_shift)] = KEY_VAL(key);
    input_set_capability(input, EV_KEY, KEY_VAL(key));
  }
  clear_bit(KEY_RESERVED, input->keybit);
  return 0;
}

}  // namespace drydock
