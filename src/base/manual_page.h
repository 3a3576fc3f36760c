#pragma once

#include <string>
#include <string_view>

namespace rocksbench {

// Writes a section 1 man page in roff. All arguments are plain text.
class ManualPage {
 public:
  ManualPage(const std::string& program, const std::string& summary)
      : roff_(".TH " + program + " 1 \"\" rocksbench\n.nh\n.ad l\n") {
    Section("NAME");
    Line(program + " - " + summary);
  }

  void Section(std::string_view title) { Macro(".SH", title); }
  void Subsection(std::string_view title) { Macro(".SS", title); }
  void Paragraph(std::string_view text) { Macro(".PP", text); }
  void Item(std::string_view term, std::string_view text) {
    Macro(".TP\n.B", term);
    Line(text);
  }

  const std::string& roff() const { return roff_; }

 private:
  void Macro(std::string_view macro, std::string_view text) {
    roff_.append(macro).push_back('\n');
    Line(text);
  }

  void Line(std::string_view text) {
    roff_ += "\\&";  // Or a leading dot or apostrophe would be a request.
    for (const char c : text) {
      if (c == '\\') {
        roff_ += "\\e";
      } else if (c == '-') {
        roff_ += "\\-";
      } else {
        roff_ += c == '\n' ? ' ' : c;
      }
    }
    roff_ += '\n';
  }

  std::string roff_;
};

}  // namespace rocksbench
