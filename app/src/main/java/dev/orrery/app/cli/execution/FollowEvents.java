package dev.orrery.app.cli.execution;

import dev.orrery.api.Refusal;
import dev.orrery.api.feed.FeedEvent;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.ActivityLines;
import dev.orrery.app.terminal.Terminal;
import dev.orrery.rest.view.FeedViews;
import dev.orrery.rest.view.FieldTable;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "follow",
    description = "Print every event of the store as it happens, until Ctrl-C.")
final class FollowEvents implements CliCommand {
  @Option(
      names = "--after",
      paramLabel = "POSITION",
      description = "Begin after this position, and not now. 0 gives all events.")
  Optional<Long> after = Optional.empty();

  @Override
  public void run(CliSession session) {
    Terminal terminal = session.terminal();
    long position = after.orElseGet(() -> session.await(session.engine().feed().position()));
    List<FeedEvent> page = session.await(session.engine().feed().page(position));
    terminal.note("Following the events after position " + position + ".");
    FieldTable<FeedEvent> fields = FeedViews.event();
    while (true) {
      for (FeedEvent event : page) {
        if (session.results().json()) {
          terminal.json(fields.of(event));
        } else {
          terminal.result(ActivityLines.of(event));
        }
        position = event.position();
      }
      if (!terminal.flush()) {
        return;
      }
      if (page.isEmpty()) {
        session.releaseOtherCommand();
        session.pause();
      }
      page = pageAfter(position, session);
    }
  }

  /** Waits while the server or the database is away. */
  private static List<FeedEvent> pageAfter(long position, CliSession session) {
    for (boolean first = true; ; first = false) {
      try {
        return session.await(session.engine().feed().page(position));
      } catch (Refusal e) {
        // A refusal with no cause is an answer, such as that the login has expired.
        if (e.reason() != Refusal.Reason.UNAVAILABLE || e.getCause() == null) {
          session.terminal().note("To go on from here, pass --after " + position + ".");
          throw e;
        }
        if (first) {
          session.terminal().note("warning: " + e.getMessage() + "; waiting, and trying again");
        }
        session.releaseOtherCommand();
        session.pause();
      }
    }
  }
}
