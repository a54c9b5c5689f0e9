package dev.orrery.app.cli.session;

import dev.orrery.api.ExtensionInfo;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The jars of an engine in another process. It runs executions with those, while a command
 * simulates with its own.
 */
public final class ServerExtensions {
  private ServerExtensions() {}

  /** Says so if this command has a jar that the other process has not loaded. */
  public static void warnIfDifferent(CliSession session) {
    if (session.isConnectedElsewhere() && !session.extensions().jars().isEmpty()) {
      Set<String> theirs =
          jarsOf(session).stream().map(ExtensionInfo::sha256).collect(Collectors.toSet());
      for (ExtensionInfo own : session.extensions().jars()) {
        if (!theirs.contains(own.sha256())) {
          session
              .terminal()
              .note(
                  "warning: executions run in another process, which has not loaded '%s' as it is now"
                      .formatted(own.jar()));
        }
      }
    }
  }

  /**
   * A refusal in place of each workflow that only the other process has. A simulation would
   * otherwise deny that it exists, or run a blueprint's workflow of its name.
   */
  static List<Workflow> absentHere(CliSession session) {
    List<Workflow> absent = new ArrayList<>();
    Set<String> own =
        session.extensions().workflows().stream().map(Workflow::name).collect(Collectors.toSet());
    for (ExtensionInfo jar : jarsOf(session)) {
      jar.workflows().stream()
          .filter(name -> !own.contains(name))
          .forEach(name -> absent.add(new Absent(name, jar.jar())));
    }
    return absent;
  }

  private static List<ExtensionInfo> jarsOf(CliSession session) {
    return session.await(session.engine().plugins().extensions());
  }

  private record Absent(String name, String jar) implements Workflow {
    @Override
    public Map<String, Parameter> parameters() {
      throw refusal();
    }

    @Override
    public Next next(WorkflowContext context) {
      throw refusal();
    }

    private Refusal refusal() {
      return Refusal.unsupported(
          ("the server has the workflow '%s' from '%s', but this command simulates with its own extensions."
                  + " Name a folder with that jar in its setting orrery.extensions.folder")
              .formatted(name, jar));
    }
  }
}
