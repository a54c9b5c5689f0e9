package dev.orrery.app.cli.session;

import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.Lists;
import dev.orrery.api.list.ResultPage;
import dev.orrery.api.schedule.Timing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** The filters, sorts and limits that lists of deployments and executions share. */
public final class ListOptions {
  @Option(
      names = "--filter",
      paramLabel = "FIELD=VALUE",
      description = "Only those with this value. Repeat a field for any of several values.")
  List<String> filters = new ArrayList<>();

  @Option(
      names = "--search",
      paramLabel = "TEXT",
      description = "Only those whose id contains this.")
  Optional<String> search = Optional.empty();

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Only those created at or after this time.")
  Optional<String> since = Optional.empty();

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Only those created at or before this time.")
  Optional<String> until = Optional.empty();

  @Option(names = "--sort-by", paramLabel = "FIELD", description = "Sort by this field.")
  List<String> sorts = new ArrayList<>();

  @Option(names = "--descending", description = "Put the highest first.")
  boolean descending;

  @Option(
      names = {"--limit", "--pagination-size"},
      paramLabel = "N",
      description = "Show at most so many (default: all).")
  int size = Integer.MAX_VALUE;

  @Option(
      names = {"--offset", "--pagination-offset"},
      paramLabel = "N",
      description = "Leave out the first so many.")
  int offset;

  /** Whether they ask for anything but the whole list. */
  public boolean narrow() {
    return !query("id").equals(ListQuery.where());
  }

  /**
   * The query that they ask for.
   *
   * @param usualOrder the field that the list is sorted by anyway
   */
  public ListQuery query(String usualOrder) {
    if (size < 0 || offset < 0) {
      throw CommandFailure.usage("--limit and --offset cannot be negative");
    }
    List<Condition> conditions =
        anyOf(filters, "=", Condition.Operator.ANY_OF, "--filter reads FIELD=VALUE");
    search.ifPresent(text -> conditions.add(Condition.of("id", Condition.Operator.SEARCH, text)));
    since.ifPresent(time -> conditions.add(created(Condition.Operator.AT_LEAST, time)));
    until.ifPresent(time -> conditions.add(created(Condition.Operator.AT_MOST, time)));
    List<String> fields = sorts.isEmpty() && descending ? List.of(usualOrder) : sorts;
    return new ListQuery(
        conditions,
        fields.stream().map(field -> new ListQuery.Sort(field, descending)).toList(),
        offset,
        size);
  }

  /** One condition for each name among these pairs, with all its values. */
  public static List<Condition> anyOf(
      List<String> pairs, String separator, Condition.Operator operator, String usage) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    for (String pair : pairs) {
      String[] parts = pair.split(separator, 2);
      if (parts.length < 2) {
        throw CommandFailure.usage(usage + ", but found '" + pair + "'");
      }
      values.computeIfAbsent(parts[0], any -> new ArrayList<>()).add(parts[1]);
    }
    List<Condition> conditions = new ArrayList<>();
    values.forEach((name, any) -> conditions.add(new Condition(name, operator, any)));
    return conditions;
  }

  private static Condition created(Condition.Operator operator, String time) {
    return Condition.of(
        "created_at", operator, ListFields.textOf(Timing.timeOf(time, Instant.now())));
  }

  /** Gets a page, and tells people if there are more. */
  public static <T> List<T> fetch(
      CliSession session, Function<Lists, CompletionStage<ResultPage<T>>> query) {
    if (!session.hasData()) {
      return List.of();
    }
    ResultPage<T> page = session.await(query.apply(session.engine().lists()));
    if (page.total() > page.items().size() && !session.results().json()) {
      session.terminal().note("Showing %d of %d.".formatted(page.items().size(), page.total()));
    }
    return page.items();
  }
}
