#include <fmt/format.h>

#include <regex>

#include "run_fixture.h"

namespace rocksbench::test {
namespace {

// The commands of these programs among the lines, each on one line.
Args CommandsIn(const std::string& lines) {
  static const std::regex kOurs(R"((.*\| )?(build/bin/)?rocksbench(-driver)? .*)");
  Args commands;
  for (std::string line : Split(std::regex_replace(lines, std::regex(R"(\\\n)"), ""), '\n')) {
    line.erase(0, line.find_first_not_of(' '));
    if (std::regex_match(line, kOurs)) commands.push_back(line);
  }
  return commands;
}

Args CommandsOnPage(const fs::path& page) {
  const std::string text = ReadFile(page);
  std::string blocks;
  for (size_t at = 0; (at = text.find("```sh\n", at)) != std::string::npos; ++at)
    blocks += text.substr(at, text.find("\n```", at) + 1 - at);
  return CommandsIn(blocks);
}

std::vector<fs::path> Pages() {
  std::vector<fs::path> pages = {SourceDir() / "README.md"};
  for (const auto& file : fs::directory_iterator(SourceDir() / "docs")) {
    if (file.path().extension() == ".md") pages.push_back(file.path());
  }
  return pages;
}

class Manual : public RunTest {
 protected:
  // Runs each in the files that manual.sh makes, and returns what those that failed have said.
  std::string FailuresOf(const Args& commands) const {
    WriteFile(dir_ / "commands", fmt::format("{}\n", fmt::join(commands, "\n")));
    const Ran ran = Execute({"env", "-C", dir_.path(), SourceDir() / "tests/run/manual.sh",
                             Program(""), dir_ / "commands"});
    EXPECT_THAT(ran.out, HasSubstr(fmt::format("tried {} commands", commands.size()))) << ran.err;
    return ran.err;
  }
};

TEST_F(Manual, ItsCommandsRun) {
  Args commands;
  for (const fs::path& page : Pages()) {
    // That page's workload does not exist until the reader has added it.
    if (page.filename() != "adding-a-workload.md") commands = commands + CommandsOnPage(page);
  }
  ASSERT_GT(commands.size(), 50U);
  EXPECT_EQ(FailuresOf(commands), "");
}

TEST_F(Manual, EveryHelpHasExamplesThatRun) {
  Args commands, waiting = {""};
  const auto add_examples = [&](const std::string& help) {
    const size_t start = help.find("Examples:\n");
    ASSERT_NE(start, std::string::npos) << help;
    commands = commands + CommandsIn(help.substr(start, help.find("\n\n", start) - start));
  };
  while (!waiting.empty()) {
    const std::string words = waiting.back();
    waiting.pop_back();
    const std::string help = Execute(Rocksbench(Split(words + "--help", ' '))).out;
    add_examples(help);
    const size_t list = help.find("Subcommands:\n");
    if (list == std::string::npos) continue;
    for (const std::string& line : Split(help.substr(list, help.find("\n\n", list) - list), '\n')) {
      std::smatch name;
      if (std::regex_search(line, name, std::regex("^([a-z]+)  ")))
        waiting.push_back(words + name[1].str() + ' ');
    }
  }
  add_examples(Execute({Program("rocksbench-driver"), "--help"}).out);
  ASSERT_GT(commands.size(), 40U);
  EXPECT_EQ(FailuresOf(commands), "");
}

TEST_F(Manual, ACommandThatIsWrongIsNoticed) {
  EXPECT_THAT(FailuresOf({"rocksbench run --vary bloom_bit=0,10"}), HasSubstr("bloom_bits"));
}

TEST_F(Manual, ItsLinksLeadToFilesAndHeadings) {
  const std::regex link(R"(\]\(([^):#]*)(#[^)]*)?\))");
  int links = 0;
  for (const fs::path& page : Pages()) {
    for (const std::string& line : Split(ReadFile(page), '\n')) {
      for (std::sregex_iterator it(line.begin(), line.end(), link), end; it != end; ++it, ++links) {
        const fs::path target = it->length(1) > 0 ? page.parent_path() / it->str(1) : page;
        ASSERT_TRUE(exists(target)) << page << ": " << it->str();
        if (it->length(2) == 0) continue;
        Args anchors;
        for (const std::string& heading : Split(ReadFile(target), '\n')) {
          if (!heading.starts_with('#') || !heading.contains(' ')) continue;
          std::string& anchor = anchors.emplace_back("#");
          for (const unsigned char letter : heading.substr(heading.find(' ') + 1)) {
            if (std::isalnum(letter) != 0 || letter == ' ' || letter == '-' || letter == '_')
              anchor += letter == ' ' ? '-' : static_cast<char>(std::tolower(letter));
          }
        }
        EXPECT_THAT(anchors, testing::Contains(it->str(2))) << page;
      }
    }
  }
  EXPECT_GT(links, 50);
}

}  // namespace
}  // namespace rocksbench::test
