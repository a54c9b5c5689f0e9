package dev.orrery.app.cli.deployment;

import dev.orrery.api.update.UpdateOption;
import dev.orrery.api.update.UpdateRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that steer an update, under the names that {@code cfy} gives them. */
final class UpdateOptions {

  @Option(names = "--skip-install", description = "Do not install or establish what is added.")
  boolean skipInstall;

  @Option(names = "--skip-uninstall", description = "Forget what is removed, and leave it running.")
  boolean skipUninstall;

  @Option(names = "--skip-reinstall", description = "Reinstall only what --reinstall-list names.")
  boolean skipReinstall;

  @Option(
      names = "--skip-drift-check",
      description = "Run no check_drift: what changed has drifted.")
  boolean skipDriftCheck;

  @Option(
      names = "--skip-heal",
      description = "Run no check_status or heal, not even after a batch.")
  boolean skipHeal;

  @Option(names = "--force-reinstall", description = "Reinstall what could be updated in place.")
  boolean forceReinstall;

  @Option(names = "--ignore-failure", description = "Go on uninstalling after a failed operation.")
  boolean ignoreFailure;

  @Option(
      names = "--rollback-on-failure",
      description = "If the update fails, go back to the blueprint and inputs from before it.")
  boolean rollbackOnFailure;

  @Option(
      names = {"-r", "--reinstall-list"},
      paramLabel = "INSTANCE",
      split = ",",
      description = "Reinstall this node instance too. May be repeated.")
  List<String> reinstallList = new ArrayList<>();

  UpdateRequest applyTo(UpdateRequest request) {
    return request
        .withOptions(
            Stream.of(UpdateOption.values()).filter(this::isOn).toArray(UpdateOption[]::new))
        .withReinstallList(reinstallList);
  }

  private boolean isOn(UpdateOption option) {
    return switch (option) {
      case SKIP_INSTALL -> skipInstall;
      case SKIP_UNINSTALL -> skipUninstall;
      case SKIP_REINSTALL -> skipReinstall;
      case SKIP_DRIFT_CHECK -> skipDriftCheck;
      case SKIP_HEAL -> skipHeal;
      case FORCE_REINSTALL -> forceReinstall;
      case IGNORE_FAILURE -> ignoreFailure;
      case ROLLBACK_ON_FAILURE -> rollbackOnFailure;
    };
  }
}
