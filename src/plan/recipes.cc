#include "plan/recipes.h"

#include <algorithm>

#include "base/text.h"
#include "study/sweep.h"

namespace rocksbench {

RecipePtr RecipeBook::Enter(Recipe recipe, const std::string& key) {
  const Work& maker = recipe.maker;
  const std::string start =
      recipe.source ? fmt::format("{} {}", recipe.source->fingerprint, recipe.source->copied)
      : maker.start ? maker.start->id
                    : "";
  recipe.id =
      HashText(fmt::format("{} {} {} {} {} {}", maker.release, catalog_.BuildId(maker.release),
                           start, maker.method, recipe.ending, key));
  recipe.varies =
      recipe.aged() || !maker.assessment.repeatable || (maker.start && maker.start->varies);
  RecipePtr& known = by_id_[recipe.id];
  if (!known) known = recipes_.emplace_back(std::make_shared<Recipe>(std::move(recipe)));
  return known;
}

RecipePtr RecipeBook::Aged(const Work& step) {
  const SteadyRoute& route = *step.assessment.steady;
  if (step.start->aged() && step.start->maker.assessment.steady->ageing_key == route.ageing_key)
    return step.start;
  Work maker{step.release, route.ageing, step.assessment, step.start, Method::kAge};
  maker.assessment.seconds = route.ageing_seconds;
  maker.assessment.rewrites = true;
  return Enter({.maker = std::move(maker), .ending = Ending::kAsItStands},
               fmt::format("{} {}", route.ageing_key, route.turnover_ops));
}

void RecipeBook::GoSteady(Task& task, Ageing ageing) {
  if (ageing == Ageing::kNone) task.assessment.never_steady.reset();
  if (ageing == Ageing::kNone || !task.assessment.steady) return;
  const SteadyRoute& route = *task.assessment.steady;
  // The user's tree is aged already, but not by a writer at full speed, whose debt must build up.
  const bool runs_up = route.writing == Writing::kFullSpeed;
  if (ageing == Ageing::kAgeFirst || runs_up) {
    Work step = task;
    if (ageing == Ageing::kGoOn) step.assessment.steady->turnover_ops = 0;
    task.start = Aged(step);
  }
  task.method = Method::kSteady;
  task.running_tree = HashText(task.start->id + route.trials_key);
  task.assessment.rewrites = true;
  task.assessment.seconds = route.trial_seconds;
}

std::vector<Task> RecipeBook::TasksOf(const std::vector<Link>& chain, const Arm& arm,
                                      const std::map<Invocation, Assessment>& assessments) {
  std::vector<Task> tasks;
  std::vector<RecipePtr> left(chain.size());
  for (size_t i = 0; i < chain.size(); ++i) {
    const Link& link = chain[i];
    Task task{{arm.release, link.invocation, assessments.at(link.invocation),
               link.start ? left[*link.start] : nullptr},
              arm};
    task.invocation.flags = Overlay(task.invocation.flags, task.assessment.defaults);
    if (source_) task.assessment.disk_bytes = source_->bytes;
    const bool pasted = link.invocation.purpose == Purpose::kPasted;
    // No driver makes this one: it is the user's files as they are.
    if (pasted && link.imports) {
      const Work cloning{.release = arm.release,
                         .assessment = {.disk_bytes = source_->bytes, .repeatable = true}};
      task.start = Enter({.maker = cloning, .source = source_}, "");
    }
    GoSteady(task, link.ageing);
    if (task.method == Method::kSteady) {
      left[i] = task.start;
    } else if (std::ranges::contains(chain, i, &Link::start)) {
      left[i] = task.leaves = Enter(
          {.maker = task, .ending = link.ending, .source = link.imports ? source_ : std::nullopt},
          task.assessment.files_key);
    }
    if (pasted || link.invocation.purpose == Purpose::kMeasure) tasks.push_back(std::move(task));
  }
  return tasks;
}

}  // namespace rocksbench
