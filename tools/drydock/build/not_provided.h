// Tells what drydock lacks from what the user got wrong. A name that the compiler cannot find is
// ours to answer for if Linux has it and our headers do not.
#pragma once

#include <map>
#include <set>

#include "tools/drydock/build/compiler.h"

namespace drydock {

class ModuleFile;

class NotProvided {
 public:
  // Notes what a file that failed to compile is missing, and returns the rest of the messages.
  std::string sift(const Compilation& compilation, const std::string& messages);
  void add(const std::string& name, const std::string& place) { places_.try_emplace(name, place); }

  // The list, or "" if there is nothing in it.
  std::string text() const;

 private:
  void stub_missing_headers(const Compilation& compilation, std::string& messages,
                            const fs::path& stubs);

  std::map<std::string, std::string> places_;
};

// Says what the modules need from others. Throws a Failure if only Linux could supply some of it.
void report_foreign_imports(const std::vector<ModuleFile>& modules);

}  // namespace drydock
