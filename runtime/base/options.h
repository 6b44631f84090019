// Environment options. They are read once, at start-up, and ignored in setuid programs.
// options.cpp describes each of them for OBJC_HELP.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

namespace miniobjc {

// The variable's value; null if it is unset or empty.
const char *textOption(const char *variable);

// Which of `choices` the variable holds, in any letter case; nothing if it is unset or empty. "yes"
// and "no" have the usual synonyms. Any other value ends the program with a message that lists the
// choices.
std::optional<std::string_view> chooseOption(const char *variable,
                                             std::initializer_list<const char *> choices);

inline bool switchOption(const char *variable) {
  return chooseOption(variable, {"yes", "no"}) == "yes";
}

// Lists the options on standard error if OBJC_HELP asks for that.
void offerHelp();

} // namespace miniobjc
