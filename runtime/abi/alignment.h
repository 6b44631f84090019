// No compiler records an ivar's `aligned` attribute. It shows only as padding that nothing else
// explains, so each loader looks for such padding in its own metadata.
#pragma once

#include <bit>
#include <cstddef>

namespace miniobjc {

// The safe guess where there is such padding: the largest alignment that `offset` allows.
constexpr size_t guessAlignment(size_t offset) {
  constexpr size_t largestGuess = 4096;
  return size_t{1} << std::countr_zero(offset | largestGuess);
}

} // namespace miniobjc
