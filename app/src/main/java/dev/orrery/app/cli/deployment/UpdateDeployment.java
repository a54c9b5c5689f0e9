package dev.orrery.app.cli.deployment;

import dev.orrery.api.Accepted;
import dev.orrery.api.Deployments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.update.MaxUnavailable;
import dev.orrery.api.update.StartedUpdate;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.api.update.UpdateSettings;
import dev.orrery.app.cli.options.InputsOption;
import dev.orrery.app.cli.options.MainFileOption;
import dev.orrery.app.cli.options.RunOptions;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.progress.ExecutionFollower;
import dev.orrery.app.cli.session.progress.NextStepAdvice;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.rest.view.UpdateViews;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "update",
    description = {
      "Move a deployment to another blueprint or other inputs.",
      "After a failure, resume it or update again: the next update finishes what this one began."
    })
final class UpdateDeployment implements CliCommand {

  @Parameters(index = "0", paramLabel = "ID", description = "The deployment.")
  String id;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = MainFileOption.SOURCE_HELP)
  Optional<Path> file = Optional.empty();

  @Option(
      names = {"-b", "--blueprint-id"},
      paramLabel = "BLUEPRINT",
      description = "An uploaded blueprint; with FILE, the id to upload that as.")
  Optional<String> blueprint = Optional.empty();

  @Option(
      names = "--to-revision",
      paramLabel = "N",
      description =
          "Go back to the blueprint, inputs and files of this revision. See 'deployments history'.")
  Optional<Long> toRevision = Optional.empty();

  @Option(
      names = "--max-unavailable",
      paramLabel = "N",
      description =
          "How many of a node's instances may be down at once: a number, or a share such as 50%% (default: 25%%, and at least one).")
  Optional<String> maxUnavailable = Optional.empty();

  @Option(names = "--preview", description = "Only show what would be done, and why.")
  boolean preview;

  @Option(names = "--queue", description = "Wait for the deployment's other executions first.")
  boolean queue;

  @Mixin MainFileOption mainFile;
  @Mixin InputsOption inputs;
  @Mixin UpdateOptions switches;
  @Mixin RunOptions options;

  @Override
  public void run(CliSession session) {
    if (file.isEmpty() && mainFile.isGiven()) {
      throw CommandFailure.usage("--blueprint-filename needs a FILE");
    }
    options.applyTo(session);
    UpdateRequest plain =
        switches
            .applyTo(options.applyTo(UpdateRequest.of(id, session.user()), session))
            .withInputs(inputs.assignments().read(session));
    UpdateRequest request = blueprint.map(plain::withBlueprintId).orElse(plain);
    if (file.isEmpty()) {
      send(session, request, UnaryOperator.identity());
      return;
    }
    try (BlueprintSource source = mainFile.open(file.get())) {
      try {
        send(session, request.withFiles(session.bundleOf(source)), source::located);
      } catch (InvalidInput e) {
        throw CommandFailure.of(source.located(e.diagnostics()));
      }
    }
  }

  private UpdateSettings settings() {
    UpdateSettings settings = UpdateSettings.DEFAULT.withQueue(queue);
    settings = toRevision.map(settings::withToRevision).orElse(settings);
    settings =
        maxUnavailable
            .map(MaxUnavailable::parse)
            .map(settings::withMaxUnavailable)
            .orElse(settings);
    return options.timeLimit().map(settings::withTimeLimit).orElse(settings);
  }

  private void send(CliSession session, UpdateRequest request, UnaryOperator<Diagnostics> located) {
    Deployments deployments = session.engine().deployments();
    if (preview) {
      Accepted<UpdatePreview> accepted =
          session.await(deployments.previewUpdateWith(request, settings()));
      session.warn(located.apply(accepted.warnings()));
      session.results().changed(PreviewText.of(accepted.value()), UpdateViews.of(accepted.value()));
      return;
    }
    var unused = session.engine().warmUp();
    ExecutionFollower follower = new ExecutionFollower(session);

    AtomicReference<UpdatePreview> announced = new AtomicReference<>();
    ExecutionInfo ended =
        follower.run(
            id,
            () -> {
              Accepted<StartedUpdate> started =
                  session.awaitFully(deployments.updateWith(request, settings()));
              session.warn(located.apply(started.warnings()));
              announced.set(started.value().preview());
              session.terminal().note(PreviewText.of(started.value().preview()) + "\n");
              if (queue && started.value().execution().status() == ExecutionStatus.QUEUED) {
                session
                    .terminal()
                    .note(
                        "The update is queued. Its steps are worked out again when its turn comes.");
              }
              return CompletableFuture.completedStage(started.value().execution());
            });
    if (session.results().json()) {
      session.terminal().json(UpdateViews.of(Objects.requireNonNull(announced.get()), ended));
    }
    new NextStepAdvice(session).requireSuccess(ended);
  }
}
