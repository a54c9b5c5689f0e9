package dev.orrery.app.cli.options;

import dev.orrery.api.DeploymentRequest;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.LabelText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options of the commands that make a deployment, as a mixin. */
public final class LabelOptions {
  @Option(
      names = "--labels",
      paramLabel = "KEY:VALUE,...",
      description = "Labels, beside those that the blueprint gives.")
  List<String> labels = new ArrayList<>();

  @Option(names = "--display-name", paramLabel = "NAME", description = "A name for people.")
  Optional<String> displayName = Optional.empty();

  public DeploymentRequest request(String id, CliSession session) {
    DeploymentRequest labelled =
        DeploymentRequest.of(id, session.user()).withLabels(LabelText.labels(labels));
    return displayName.map(labelled::withDisplayName).orElse(labelled);
  }
}
