#pragma once

#include <boost/core/demangle.hpp>

#include "analysis/analysis.h"
#include "base/json.h"
#include "history/history.h"
#include "logs/log_summary.h"
#include "parse/parse.h"
#include "records/conclusion.h"

namespace rocksbench::test {

// Derives docs/rocksbench.schema.json from the records' lists of fields.
class SchemaBuilder {
 public:
  static Json Build() {
    SchemaBuilder builder;
    builder.AddStored<Context, TimelinePoint, Manifest, Measurement, Overhead, CellDetail,
                      TimelineEntry, Profile>();
    builder.AddParsed<ParseWarning>("warning");
    builder.AddParsed<ParsedOption>("option");
    builder.AddParsed<CompactionStats>("compaction_stats");
    builder.AddParsed<DbStats>("db_stats");
    builder.AddParsed<Job>("job");
    builder.AddParsed<Stall>("stall");
    builder.AddParsed<BlockCache>("block_cache");
    builder.AddParsed<ParsedStatistics>("statistics");
    builder.AddParsed<ParsedHistogram>("histogram");
    builder.AddParsed<ParsedInterval>("progress");
    builder.AddParsed<ParsedSource>("document");
    builder.AddStored<Result, History, Explanation, Bisection, Capacity, Tuning, Reproduction>();
    builder.AddReport();
    const Json document = builder.Of<ParsedDocument>();
    builder.Constrain();
    Json cases = Json::array();
    Json types = Json::array();
    for (const auto& [type, schema] : builder.by_type_) {
      types.push_back(type);
      cases.push_back({{"if", {{"properties", {{"type", {{"const", type}}}}}}}, {"then", schema}});
    }
    return {{"$schema", "http://json-schema.org/draft-07/schema#"},
            {"title", "rocksbench"},
            {"description",
             "One record from the driver, a result folder, `rocksbench report` or `rocksbench "
             "parse`. Units are in the names, and what was not measured is null."},
            {"type", "object"},
            {"required", {"schema"}},
            {"properties", {{"schema", {{"const", kSchemaVersion}}}, {"type", {{"enum", types}}}}},
            {"if", {{"required", {"type"}}}},
            {"then", {{"allOf", cases}}},
            {"else", document},
            {"definitions", builder.definitions_}};
  }

 private:
  template <class T>
  Json Of() {
    if constexpr (Record<T>) {
      const std::string full = boost::core::demangle(typeid(T).name());
      const std::string name = full.substr(full.rfind(':') + 1);
      if (!definitions_.contains(name)) {
        Json object = {{"type", "object"}};
        const T blank{};
        ForEachField(blank, [&]<class M>(std::string_view field, const M&) {
          Require(object, field, Of<M>());
        });
        definitions_[name] = object;
      }
      return {{"$ref", "#/definitions/" + name}};
    } else if constexpr (Worded<T>) {
      return {{"enum", Words<T>()}};
    } else if constexpr (std::is_same_v<T, bool>) {
      return {{"type", "boolean"}};
    } else if constexpr (std::is_arithmetic_v<T>) {
      return {{"type", std::is_integral_v<T> ? "integer" : "number"}};
    } else if constexpr (std::is_same_v<T, std::string>) {
      return {{"type", "string"}};
    } else if constexpr (requires(T value) { value.has_value(); }) {
      const Json inner = Of<typename T::value_type>();
      if (inner.contains("type")) return {{"type", {inner["type"], "null"}}};
      return {{"anyOf", {inner, {{"type", "null"}}}}};
    } else if constexpr (requires { typename T::mapped_type; }) {
      return {{"type", "object"}, {"additionalProperties", Of<typename T::mapped_type>()}};
    } else {
      return {{"type", "array"}, {"items", Of<typename T::value_type>()}};
    }
  }

  static void Require(Json& object, std::string_view field, const Json& schema) {
    object["properties"][std::string(field)] = schema;
    object["required"].push_back(field);
  }

  template <class... T>
  void AddStored() {
    ((by_type_[std::string(T::kType)] = Of<T>()), ...);
  }

  template <class T>
  void AddParsed(const std::string& type) {
    by_type_[type] = Of<T>();
  }

  void AddReport() {
    const Json cells = Of<std::vector<Cell>>();
    Require(definitions_["Cell"], "schedule", {{"enum", {"turns", "whole", nullptr}}});
    Extend<std::vector<std::string>>("Cell", "also_differs");
    for (const FigureInfo& figure : Figures()) Extend<Real>("Cell", figure.name);
    Extend<std::map<std::string, double>>("Cell", "counters");
    Extend<std::vector<LevelFigures>>("Cell", "levels");
    const Json capacity = Of<std::optional<RateEstimate>>();
    definitions_["Cell"]["properties"]["capacity"] = capacity;
    const Json recommendation = Of<std::optional<Recommendation>>();
    definitions_["Analysis"]["properties"]["recommendation"] = recommendation;
    by_type_["report"] = Of<Analysis>();
    const Json searched = {{"culprits", Of<std::vector<Culprit>>()},
                           {"builds", Of<int64_t>()},
                           {"bisection", Of<Bisection>()}};
    definitions_["Analysis"]["properties"].update(searched);
    Extend<std::vector<std::string>>("Analysis", "answer");
    Extend<std::vector<LogSummary>>("Analysis", "logs");
    Require(definitions_["Analysis"], "cells", cells);
  }

  template <class T>
  void Extend(const std::string& name, std::string_view field) {
    const Json schema = Of<T>();
    Require(definitions_[name], field, schema);
  }

  void Constrain() {
    const auto one_of = [&](const char* name, const char* field, const Json& values) {
      definitions_[name]["properties"][field] = {{"enum", values}};
    };
    one_of("Manifest", "metric", AllMetricNames());
    one_of("ParsedDocument", "kind", {"log", "db_bench", "report"});
    one_of("Job", "kind", {"flush", "compaction"});
  }

  std::map<std::string, Json> definitions_, by_type_;
};

}  // namespace rocksbench::test
