#pragma once

#include "plan/chain.h"

namespace rocksbench {

// The plan's databases, each known by its content, so that arms which shape one alike share it.
class RecipeBook {
 public:
  RecipeBook(Catalog& catalog, std::optional<Source> source)
      : catalog_(catalog), source_(std::move(source)) {}

  // The tasks of a chain's measured links, in order. `assessments` has every link's.
  std::vector<Task> TasksOf(const std::vector<Link>& chain, const Arm& arm,
                            const std::map<Invocation, Assessment>& assessments);
  const std::vector<RecipePtr>& recipes() const { return recipes_; }

 private:
  RecipePtr Enter(Recipe recipe, const std::string& key);
  RecipePtr Aged(const Work& step);
  void GoSteady(Task& task, Ageing ageing);

  Catalog& catalog_;
  std::optional<Source> source_;
  std::vector<RecipePtr> recipes_;
  std::map<std::string, RecipePtr> by_id_;
};

}  // namespace rocksbench
