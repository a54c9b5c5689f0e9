package dev.orrery.server;

import dev.orrery.api.DeploymentHealth;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedDeployment;
import dev.orrery.api.list.Lists;
import dev.orrery.rest.support.Futures;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToIntFunction;

/** The gauges of the last verdicts. Only a deployment with a bad one has a series of its own. */
final class HealthGauges {
  private static final List<String> STATUSES = List.of("good", "in_progress", "requires_attention");

  private record Verdict(
      String field,
      ToIntFunction<DeploymentHealth> count,
      AtomicLong total,
      MultiGauge byDeployment) {}

  private final MultiGauge byStatus;
  private final List<Verdict> verdicts;

  HealthGauges(MeterRegistry registry) {
    byStatus = MultiGauge.builder("orrery.deployments.by.status").register(registry);
    verdicts =
        List.of(
            verdict("unavailable", DeploymentHealth::unavailable, registry),
            verdict("drifted", DeploymentHealth::drifted, registry));
  }

  private static Verdict verdict(
      String word, ToIntFunction<DeploymentHealth> count, MeterRegistry registry) {
    AtomicLong total = new AtomicLong();
    Gauge.builder("orrery.instances." + word, total::get).register(registry);
    return new Verdict(
        word + "_instances",
        count,
        total,
        MultiGauge.builder("orrery.deployment.instances." + word).register(registry));
  }

  /** It blocks. */
  void refresh(Lists lists) {
    List<MultiGauge.Row<?>> statuses = new ArrayList<>();
    for (String status : STATUSES) {
      ListQuery count = ListQuery.where(Condition.is("deployment_status", status)).page(0, 0);
      statuses.add(
          MultiGauge.Row.of(
              Tags.of("status", status), Futures.await(lists.deployments(count)).total()));
    }
    byStatus.register(statuses, true);
    verdicts.forEach(each -> refresh(each, lists));
  }

  private static void refresh(Verdict verdict, Lists lists) {
    // Sorted by the count, the query reads only a part of that one's index.
    ListQuery affected =
        new ListQuery(
            List.of(Condition.of(verdict.field(), Condition.Operator.ABOVE, "0")),
            List.of(ListQuery.Sort.parse(verdict.field())),
            0,
            Integer.MAX_VALUE);
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    long total = 0;
    for (ListedDeployment each : Futures.await(lists.deployments(affected)).items()) {
      int count = verdict.count().applyAsInt(each.health());
      rows.add(MultiGauge.Row.of(Tags.of("deployment", each.info().id()), count));
      total += count;
    }
    verdict.byDeployment().register(rows, true);
    verdict.total().set(total);
  }
}
