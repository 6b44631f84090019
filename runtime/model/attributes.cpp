// The attribute strings of properties, such as `T@"Name",C,V_name`.
#include "model/property.h"

namespace miniobjc {
namespace {

// Where the first attribute ends. A type may have commas of its own, inside quotes or brackets.
size_t attributeEnd(std::string_view text) {
  size_t depth = 0;
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    // A quote opens around a long name, a class's name or a field's name.
    if (character == '"' && (quoted || depth || at == 0 || text[at - 1] == '@'))
      quoted = !quoted;
    else if (quoted)
      continue;
    else if (character == '{' || character == '(' || character == '[')
      ++depth;
    else if (depth && (character == '}' || character == ')' || character == ']'))
      --depth;
    else if (!depth && character == ',')
      return at;
  }
  return text.size();
}

} // namespace

// A name is one letter, or any longer text in quotes.
String joinAttributes(const objc_property_attribute_t *attributes, unsigned count) {
  String text;
  for (const auto &[name, value] : std::span(attributes, attributes ? count : 0)) {
    if (!name || !*name || !value)
      continue;
    const char *quote = name[1] ? "\"" : "";
    text.append(text.empty() ? "" : ",").append(quote).append(name).append(quote).append(value);
  }
  return text;
}

Vector<Attribute> splitAttributes(std::string_view text) {
  Vector<Attribute> attributes;
  while (!text.empty()) {
    const std::string_view item = text.substr(0, attributeEnd(text));
    text.remove_prefix(std::min(item.size() + 1, text.size()));
    if (const size_t close = item.find('"', 1); item.starts_with('"') && close != item.npos)
      attributes.push_back({item.substr(1, close - 1), item.substr(close + 1)});
    else if (!item.empty())
      attributes.push_back({item.substr(0, 1), item.substr(1)});
  }
  return attributes;
}

} // namespace miniobjc
