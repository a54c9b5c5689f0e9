package dev.orrery.app.cli.blueprint;

import dev.orrery.api.Deployments;
import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.Session;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "graph", description = "Draw a blueprint's nodes, or a deployment's instances.")
public final class ShowGraph implements Action {
  @Parameters(paramLabel = "FILE", arity = "0..1", description = MainFileOption.SOURCE_HELP)
  Optional<Path> file = Optional.empty();

  @Option(
      names = {"-d", "--deployment-id"},
      paramLabel = "ID",
      description = "The deployment to draw, in place of a FILE.")
  Optional<String> deployment = Optional.empty();

  @Option(names = "--format", paramLabel = "FORMAT", description = "dot (the default) or mermaid.")
  Optional<GraphFormat> format = Optional.empty();

  @Mixin MainFileOption mainFile;

  @Override
  public void run(Session session) {
    if (file.isPresent() == deployment.isPresent()) {
      throw CommandFailure.usage("graph needs either a FILE or -d ID");
    }
    if (session.results().json() && format.isPresent()) {
      throw CommandFailure.usage("choose between --json and --format");
    }
    Graph graph = graph(session);
    if (session.results().json()) {
      session.console().json(graph.json());
    } else {
      format.orElse(GraphFormat.DOT).lines(graph).forEach(session.console()::result);
    }
  }

  private Graph graph(Session session) {
    if (deployment.isPresent()) {
      Deployments all = session.engine().deployments();
      return Graph.of(
          session.await(all.instances(deployment.get())),
          Neighbours.of(
              deployment.get(), session.await(all.dependencies()), session.await(all.list())));
    }
    try (BlueprintSource source = mainFile.open(file.orElseThrow())) {
      return Graph.of(new Compiling(session, source).plan());
    }
  }
}
