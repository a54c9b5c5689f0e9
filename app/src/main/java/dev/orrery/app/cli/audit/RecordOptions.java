package dev.orrery.app.cli.audit;

import dev.orrery.api.audit.Act;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedAct;
import dev.orrery.api.list.Lists;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.app.terminal.StreamingPrinter;
import dev.orrery.rest.view.AuditViews;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** {@code audit --all}: the options that only it takes, and its list. */
final class RecordOptions {
  private static final int PAGE = 5000;

  @Option(names = "--all", description = "List the acts and executions of the whole store.")
  boolean all;

  @Option(names = "--by", paramLabel = "USER", description = "With --all: only this user's.")
  Optional<String> by = Optional.empty();

  @Option(
      names = "--kind",
      split = ",",
      paramLabel = "KIND",
      description = "With --all: only these, such as secret or secret-read.")
  List<String> kinds = new ArrayList<>();

  boolean hasFilter() {
    return by.isPresent() || !kinds.isEmpty();
  }

  void list(Optional<Instant> since, Optional<Instant> until, CliSession session) {
    List<Condition> conditions = new ArrayList<>();
    by.ifPresent(name -> conditions.add(Condition.is("created_by", name)));
    since.ifPresent(
        time ->
            conditions.add(
                Condition.of("created_at", Condition.Operator.AT_LEAST, ListFields.textOf(time))));
    until.ifPresent(
        time ->
            conditions.add(
                Condition.of("created_at", Condition.Operator.AT_MOST, ListFields.textOf(time))));
    if (!kinds.isEmpty()) {
      conditions.add(
          new Condition(
              "kind",
              Condition.Operator.ANY_OF,
              kinds.stream().flatMap(typed -> kindsCalled(typed).stream()).toList()));
    }
    TimeText times = TimeText.local();
    var printer =
        new StreamingPrinter<ListedAct>(
            session.results(), AuditViews.act()::of, each -> line(each, times));
    ListQuery first = new ListQuery(conditions, List.of(), 0, PAGE);
    Lists lists = session.engine().lists();
    List<ListedAct> page = session.await(lists.acts(first)).items();
    page.forEach(printer);
    while (page.size() == PAGE) {
      Condition later =
          Condition.of(
              "ordinal", Condition.Operator.ABOVE, ListedAct.textOf(page.get(PAGE - 1).position()));
      page = session.await(lists.acts(first.and(later))).items();
      page.forEach(printer);
    }
    printer.end("No act matches.");
  }

  private static List<String> kindsCalled(String typed) {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    List<String> found = new ArrayList<>();
    for (Act.Subject subject : Act.Subject.values()) {
      Stream.of(Act.Action.values())
          .map(action -> subject.label() + "-" + action.label())
          .filter(kind -> kind.equals(name) || subject.label().equals(name))
          .forEach(found::add);
    }
    if (found.isEmpty()) {
      String subjects =
          Stream.of(Act.Subject.values()).map(Act.Subject::label).collect(Collectors.joining(", "));
      throw CommandFailure.usage(
          "'%s' is no kind of act; give one such as secret-updated, or a subject: %s"
              .formatted(typed, subjects));
    }
    return found;
  }

  private static String line(ListedAct listed, TimeText times) {
    Act act = listed.act();
    String deployment =
        act.deploymentId()
            .filter(any -> act.subject() == Act.Subject.EXECUTION)
            .map(" on "::concat)
            .orElse("");
    String what =
        (act.kind() + " " + act.id()).strip()
            + act.detail().map(text -> " (" + text + deployment + ")").orElse("");
    return "%6d  %s  %s"
        .formatted(
            listed.position(),
            times.show(act.at()),
            PrintableText.line(
                what + " by " + act.requestedBy() + act.reason().map(": "::concat).orElse("")));
  }
}
