package dev.orrery.engine.list;

import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedAct;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Principal;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.SealedAct;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the acts, and among them the requests that deployments journal as their own events. */
record ActProjection(Projections store, History history) implements Projection {
  private static final String KEY = "deployment_key";

  /**
   * A row.
   *
   * @param key the stream of the deployment that it is about, or empty
   * @param fromEvent whether it goes with that deployment's history
   */
  record ActEntry(ListedAct listed, String key, boolean fromEvent) {
    /**
     * A deployment's registration would repeat its creation. It is kept for the id that it gives a
     * key.
     */
    boolean isShown() {
      Act act = listed.act();
      return act.subject() != Act.Subject.DEPLOYMENT || act.action() != Act.Action.REGISTERED;
    }
  }

  static final Condition SHOWN = Condition.is("shown", "true");

  static final ProjectedTable<ActEntry> ACTS =
      ProjectedTable.ofJson(
          "listed_acts",
          ActEntry.class,
          ListFields.ACTS
              .via(ActEntry::listed)
              .with(KEY, ActEntry::key)
              .with("from_event", each -> String.valueOf(each.fromEvent()))
              .with("shown", each -> String.valueOf(each.isShown())),
          List.of("ordinal"),
          List.of(KEY, "created_by", "kind"),
          List.of(List.of("shown"), List.of("shown", "kind"), List.of("shown", "created_by")));

  static final DamageTable DAMAGE = new DamageTable("listed_act_damage");

  @Override
  public String name() {
    return "acts-1";
  }

  @Override
  public List<Projections.Table> tables() {
    return List.of(ACTS.table(), DAMAGE.table());
  }

  @Override
  public Batch begin(List<JournalRow> rows, List<Projections.NumberedLine> lines) {
    return new ActBatch();
  }

  private final class ActBatch implements Batch {
    private final List<ActEntry> added = new ArrayList<>();
    private final List<Projections.Removal> removals = new ArrayList<>();
    private final DamageTable.Batch damaged = DAMAGE.begin(store);

    @Override
    public void add(JournalRow row) {
      if (SealedAct.isActStream(row.stream())) {
        Act act = SealedAct.read(row).act();
        String key = act.deploymentId().map(StreamNames::ofDeployment).orElse("");
        if (act.action() == Act.Action.PURGED) {
          damaged.remove(key);
          dropRequests(key, Long.MAX_VALUE);
        }
        added.add(entryOf(row, act, key, false));
      } else if (JournalEntry.read(row).event() instanceof DeploymentEvent.Requested event) {
        String key = row.stream();
        if (event instanceof DeploymentEvent.HistoryArchived archived) {
          history
              .unchecked()
              .next(key, archived.archive().sequence())
              .ifPresent(first -> dropRequests(key, first.position() - 1));
        }
        RequestedActs.of(
                event,
                () -> latest(key, Optional.empty()).map(ListedAct::act),
                () ->
                    Stream.of("execution-started", "execution-resumed")
                        .flatMap(kind -> latest(key, Optional.of(kind)).stream())
                        .max(Comparator.comparingLong(ListedAct::position))
                        .map(ListedAct::act))
            .ifPresent(act -> added.add(entryOf(row, act, key, true)));
      }
    }

    /**
     * Those that were read from a deployment's events go with these, as they would in a rebuild.
     */
    private void dropRequests(String key, long upTo) {
      added.removeIf(
          each -> each.fromEvent() && each.key().equals(key) && each.listed().position() <= upTo);
      Condition old = Condition.of("ordinal", Condition.Operator.AT_MOST, ListedAct.textOf(upTo));
      removals.add(
          new Projections.Removal(
              ACTS.table(),
              List.of(Condition.is(KEY, key), Condition.is("from_event", "true"), old)));
    }

    @Override
    public void addUnreadable(JournalRow row, Refusal damage) {
      damaged.add(row, damage);
    }

    private static ActEntry entryOf(JournalRow row, Act act, String key, boolean fromEvent) {
      String user =
          Principal.named(act.requestedBy()) instanceof Principal.OfSchedule schedule
              ? schedule.createdBy()
              : act.requestedBy();
      return new ActEntry(new ListedAct(row.position(), act, user), key, fromEvent);
    }

    /** The latest act about a deployment, of any kind or of this one. */
    private Optional<ListedAct> latest(String key, Optional<String> kind) {
      for (int i = added.size() - 1; i >= 0; i--) {
        Act act = added.get(i).listed().act();
        if (added.get(i).key().equals(key) && kind.orElse(act.kind()).equals(act.kind())) {
          return Optional.of(added.get(i).listed());
        }
      }
      ListQuery last =
          new ListQuery(
              List.of(Condition.is(KEY, key)), List.of(ListQuery.Sort.parse("-ordinal")), 0, 1);
      return ACTS
          .select(store, kind.map(it -> last.and(Condition.is("kind", it))).orElse(last))
          .stream()
          .findFirst()
          .map(ActEntry::listed);
    }

    @Override
    public Projections.Changes changes() {
      return damaged.after(removals, added.stream().map(ACTS::rowOf).toList());
    }
  }
}
