// Any text splits into attributes that lie within it, in order, and lose only punctuation.
#include "model/property.h"

using namespace miniobjc;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  const std::string_view text(data, size);
  size_t at = 0;
  const auto advanceTo = [&](size_t start, size_t length) {
    if (start < at || start > size || length > size - start ||
        text.find_first_not_of(",\"", at) < start)
      abort();
    at = start + length;
  };
  for (const auto &[name, value] : splitAttributes(text))
    for (const std::string_view part : {name, value})
      advanceTo(part.data() - data, part.size());
  advanceTo(size, 0);
  return 0;
}
