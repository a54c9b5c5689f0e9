package dev.orrery.app.cli.audit;

import dev.orrery.api.Extensions;
import dev.orrery.app.cli.options.MainFileOption;
import dev.orrery.app.cli.options.StoredScriptsOption;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.LocalCompiler;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.spi.workflow.Departure;
import dev.orrery.testkit.ReplayResult;
import dev.orrery.testkit.WorkflowReplay;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    description = {
      "Say whether a workflow's code would carry the recorded executions on, and where it departs.",
      "No operation runs and nothing is stored. The workflow's own code really runs."
    })
final class ReplayExecutions implements CliCommand {
  @Mixin AuditTarget target;

  @Option(
      names = "--workflow-from",
      paramLabel = "PATH",
      description =
          "The changed code: a blueprint's file, folder or archive for Python workflows; a jar, or a folder of jars or classes, for Java ones. By default, today's code.")
  Optional<Path> source = Optional.empty();

  @Option(
      names = {"-e", "--execution-id", "--execution"},
      paramLabel = "EXECUTION",
      description = "Only this execution.")
  Optional<String> execution = Optional.empty();

  @Mixin MainFileOption mainFile;
  @Mixin StoredScriptsOption storedScripts;

  @Override
  public void run(CliSession session) {
    WorkflowReplay all =
        WorkflowReplay.of(target.open(session))
            .config(session.settings())
            .extensions(session.extensions());
    WorkflowReplay known =
        target.isExport() ? all : all.installed(session.await(session.engine().plugins().list()));
    boolean trusted =
        target.isExport() ? storedScripts.isGiven() : storedScripts.allowsThoseOfStore(session);
    WorkflowReplay allowed = trusted ? known.withStoredScripts() : known;
    WorkflowReplay replay = execution.map(allowed::execution).orElse(allowed);
    if (source.isEmpty()) {
      show(session.compute(replay::run), session);
    } else if (isJava(source.get())) {
      try (Extensions changed = Extensions.load(source.get(), session.settings())) {
        if (changed.workflows().isEmpty() && changed.plugins().isEmpty()) {
          throw CommandFailure.because(
              "'%s' lists no workflow and no plugin in META-INF/services".formatted(source.get()));
        }
        show(session.compute(replay.workflows(changed)::run), session);
      }
    } else {
      try (BlueprintSource blueprint = mainFile.open(source.get())) {
        show(
            session.compute(
                replay.blueprint(new LocalCompiler(session, blueprint).checkedBundle())::run),
            session);
      }
    }
  }

  /** A folder with a main file is a blueprint's, whatever else it holds. */
  private boolean isJava(Path path) {
    String[] names = path.toFile().list();
    if (names == null) {
      return path.toString().endsWith(".jar");
    }
    return !mainFile.isGiven()
        && !List.of(names).contains("blueprint.yaml")
        && Stream.of(names).anyMatch(name -> name.endsWith(".jar") || name.equals("META-INF"));
  }

  private static void show(List<ReplayResult> results, CliSession session) {
    if (session.results().json()) {
      session.terminal().json(Value.Items.of(results.stream().map(ReplayExecutions::json)));
    } else {
      results.stream()
          .flatMap(each -> each.lines().stream())
          .forEach(line -> session.terminal().result(PrintableText.line(line)));
    }
    long departing = count(results, ReplayResult.Verdict.DEPARTS);
    long unknown = count(results, ReplayResult.Verdict.UNKNOWN);
    if (departing > 0) {
      throw CommandFailure.because(
          "the code departs from %d of %d executions".formatted(departing, results.size()));
    } else if (unknown > 0) {
      throw new CommandFailure(
          CommandFailure.NOT_JUDGED,
          "error: %d of %d executions cannot be judged".formatted(unknown, results.size()));
    }
  }

  private static long count(List<ReplayResult> results, ReplayResult.Verdict verdict) {
    return results.stream().filter(each -> each.verdict() == verdict).count();
  }

  private static Value json(ReplayResult result) {
    return new JsonBuilder()
        .text("execution_id", result.execution().id())
        .text("workflow_id", result.execution().workflowId())
        .text("status", result.execution().status().label())
        .text("verdict", result.verdict().label())
        .value("departure", result.departure().map(ReplayExecutions::json))
        .value("fails_resume", Value.of(result.failsResume()))
        .text("reason", result.reason())
        .build();
  }

  private static Value json(Departure departure) {
    return new JsonBuilder()
        .number("phase", departure.phase())
        .text("recorded", departure.recorded())
        .text("asked", departure.asked())
        .build();
  }
}
