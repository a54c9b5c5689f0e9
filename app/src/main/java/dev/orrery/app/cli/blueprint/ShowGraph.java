package dev.orrery.app.cli.blueprint;

import dev.orrery.api.Deployments;
import dev.orrery.app.cli.options.MainFileOption;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.LocalCompiler;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "graph", description = "Draw a blueprint's nodes, or a deployment's instances.")
public final class ShowGraph implements CliCommand {
  @Parameters(paramLabel = "FILE", arity = "0..1", description = MainFileOption.SOURCE_HELP)
  Optional<Path> file = Optional.empty();

  @Option(
      names = {"-d", "--deployment-id"},
      paramLabel = "ID",
      description = "The deployment to draw, in place of a FILE.")
  Optional<String> deployment = Optional.empty();

  @Option(names = "--format", paramLabel = "FORMAT", description = "dot (the default) or mermaid.")
  Optional<DiagramFormat> format = Optional.empty();

  @Mixin MainFileOption mainFile;

  @Override
  public void run(CliSession session) {
    if (file.isPresent() == deployment.isPresent()) {
      throw CommandFailure.usage("graph needs either a FILE or -d ID");
    }
    if (session.results().json() && format.isPresent()) {
      throw CommandFailure.usage("choose between --json and --format");
    }
    Diagram graph = graph(session);
    if (session.results().json()) {
      session.terminal().json(graph.json());
    } else {
      format.orElse(DiagramFormat.DOT).lines(graph).forEach(session.terminal()::result);
    }
  }

  private Diagram graph(CliSession session) {
    if (deployment.isPresent()) {
      Deployments all = session.engine().deployments();
      return Diagram.of(
          session.await(all.instances(deployment.get())),
          LinkedDeployments.of(
              deployment.get(),
              session.await(all.dependencies()),
              session.await(all.list()),
              each ->
                  session.results().json()
                      ? each.state().label()
                      : session.await(all.health(each.id())).display(each.state())));
    }
    try (BlueprintSource source = mainFile.open(file.orElseThrow())) {
      return Diagram.of(new LocalCompiler(session, source).plan());
    }
  }
}
