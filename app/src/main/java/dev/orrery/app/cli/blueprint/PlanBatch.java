package dev.orrery.app.cli.blueprint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.LocalCompiler;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.JsonViews;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compiles many blueprints in one process. Every request gets an answer, whatever goes wrong. */
final class PlanBatch {
  private PlanBatch() {}

  static void serve(CliSession session) {
    session.goOffline();
    BlueprintCompiler compiler = session.compiler();
    new BufferedReader(new InputStreamReader(session.in(), UTF_8))
        .lines()
        .filter(line -> !line.isBlank())
        .forEach(
            line -> {
              session.terminal().json(answer(line, compiler));
              session.terminal().flush();
            });
  }

  private static Value answer(String line, BlueprintCompiler compiler) {
    JsonBuilder answer = new JsonBuilder().value("id", Value.none());
    try {
      Value.Dict request = dict(ValueJson.parse(line), "a request");
      answer.value("id", field(request, "id"));
      Compilation<Value.Dict> compiled = compile(request, compiler);
      return compiled.result().isPresent()
          ? answer.flag("ok", true).value("plan", compiled.result().get()).build()
          : refused(answer, compiled.diagnostics().errors());
    } catch (IllegalArgumentException e) {
      return refused(answer, List.of(Diagnostic.error("bad-request", "" + e.getMessage())));
    } catch (RuntimeException | StackOverflowError e) {
      return refused(answer, List.of(Diagnostic.error("unexpected", e.toString())));
    }
  }

  private static Compilation<Value.Dict> compile(Value.Dict request, BlueprintCompiler compiler) {
    Map<String, Path> importMap = new LinkedHashMap<>();
    dict(field(request, "import_map").orElse(Value.Dict.EMPTY), "'import_map'")
        .entries()
        .forEach((key, file) -> importMap.put(key, path(file, "each value of 'import_map'")));
    Path blueprint = path(field(request, "blueprint").orElseGet(Value::none), "'blueprint'");
    Optional<Value.Dict> inputs = field(request, "inputs").map(value -> dict(value, "'inputs'"));

    Compilation<Plan> plan = compiler.withImportMap(importMap).compile(blueprint);
    if (plan.result().isEmpty() || inputs.isEmpty()) {
      return plan.map(CloudifyJson::of);
    }
    Compilation<Topology> topology =
        BlueprintCompiler.instantiate(
            plan.result().get(), inputs.get(), LocalCompiler.countedIds());
    return topology.map(CloudifyJson::of);
  }

  private static Value refused(JsonBuilder answer, List<Diagnostic> errors) {
    return answer.flag("ok", false).list("errors", errors, JsonViews::of).build();
  }

  private static Optional<Value> field(Value.Dict request, String name) {
    return request.get(name).filter(value -> !(value instanceof Value.Null));
  }

  private static Value.Dict dict(Value value, String what) {
    if (value instanceof Value.Dict dict) {
      return dict;
    }
    throw new IllegalArgumentException(what + " must be a JSON object");
  }

  private static Path path(Value value, String what) {
    if (value instanceof Value.Text text) {
      return Path.of(text.value());
    }
    throw new IllegalArgumentException(what + " must be the path of a file");
  }
}
