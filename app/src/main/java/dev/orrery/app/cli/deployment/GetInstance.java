package dev.orrery.app.cli.deployment;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "get", description = "Show a node instance and its runtime properties.")
final class GetInstance implements CliCommand {
  @Parameters(paramLabel = "INSTANCE", description = "The node instance.")
  String id;

  @Mixin InstanceSearch search;

  @Override
  public void run(CliSession session) {
    InstanceSearch.Found instance =
        search
            .instances(session)
            .filter(each -> each.info().id().equals(id))
            .findFirst()
            .orElseThrow(() -> CommandFailure.because("there is no node instance '" + id + "'"));
    session.results().object(InstanceSearch.view(instance));
  }
}
