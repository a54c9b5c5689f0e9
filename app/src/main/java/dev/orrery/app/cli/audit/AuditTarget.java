package dev.orrery.app.cli.audit;

import dev.orrery.api.audit.Audit;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.cloudify.CloudifyApi;
import java.io.File;
import java.nio.file.Path;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The first argument of every audit command, as a mixin: a deployment's id, or an export. */
final class AuditTarget {
  static final String DESCRIPTION = "The deployment, or a file that 'audit export' wrote.";

  @Parameters(index = "0", paramLabel = "ID", description = DESCRIPTION)
  String name;

  @Mixin ArchiveFiles archives;

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  Audit open(CliSession session) {
    requireNoFilter(command, session);
    return archives.before(open(name, session), session);
  }

  static void requireNoFilter(CommandSpec command, CliSession session) {
    if (command.parent().userObject() instanceof AuditCommands parent && parent.hasArguments()) {
      throw AuditCommands.wrongUsage(
          "'" + command.name() + "' comes straight after 'audit', and takes no filter", session);
    }
  }

  /** An export needs no data folder, so none is opened for it. */
  static Audit open(String name, CliSession session) {
    return isExport(name)
        ? Audit.ofExport(Path.of(name)).masking(CloudifyApi.secrecyOf(session.settings()))
        : session.await(session.engine().audit(name));
  }

  boolean isExport() {
    return isExport(name);
  }

  private static boolean isExport(String name) {
    return new File(name).isFile() || name.contains("/");
  }
}
