#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rocksbench {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// The pieces between separators, trimmed. Empty text has none.
std::vector<std::string> Split(std::string_view text, char separator);

// "Did you mean 'x'?" for the known word nearest to `word`; when none is near, the choices if they
// are few, and otherwise nothing. It opens with a space, to follow a sentence.
std::string Suggest(std::string_view word, const std::vector<std::string>& known);

// Throws InputError unless `word` is known. `what` names its kind: "metric".
void RequireKnown(std::string_view what, std::string_view word,
                  const std::vector<std::string>& known);

// Throws InputError for a flag or a benchmark that the driver does not have.
[[noreturn]] void RefuseDriverName(std::string_view what, std::string_view word,
                                   const std::vector<std::string>& known);

// One line that a shell splits into these words again.
std::string ShellCommand(std::vector<std::string> words);

// The same on every machine and in every release, as seeds and stored keys need.
uint64_t StableHash(std::string_view text);
// The same, as 16 hexadecimal digits.
std::string HashText(std::string_view text);

}  // namespace rocksbench
