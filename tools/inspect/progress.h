// What the miniobjc command wants to know once a program has ended. Each process appends these to
// the memory file that OBJC_PROGRESS_FILE leads to.
#pragma once

namespace miniobjc {

enum class Progress : char { Started = 's', Exited = 'e', LayoutShown = 'l' };

constexpr const char *progressFileName = "miniobjc-progress";

} // namespace miniobjc
