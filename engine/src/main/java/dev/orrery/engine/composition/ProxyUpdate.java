package dev.orrery.engine.composition;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.deployment.Subscription;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a consumer must journal to catch up with one producer.
 *
 * @param subscriptions those whose values have changed, with the new ones
 * @param schedule sets the properties that mirror them
 * @param followers the workflows to queue after that
 */
record ProxyUpdate(List<Subscription> subscriptions, Schedule schedule, Set<String> followers) {
  static ProxyUpdate of(
      DeploymentReplay consumer, String producerId, ProducerReader.Reading producer) {
    List<Subscription> changed = new ArrayList<>();
    Set<String> followers = new LinkedHashSet<>();
    Map<String, Value.Dict> written = new LinkedHashMap<>();
    for (Subscription each : consumer.deployment().subscriptions()) {
      if (!each.producerId().equals(producerId)) {
        continue;
      }
      List<Value> values = each.mirrors().stream().map(producer::valueOf).toList();
      if (!values.equals(each.values())) {
        changed.add(each.given(values, producer.seal()));
        // A value that only became sensitive is stored anew, but has not changed.
        if (!inClear(values, producer).equals(inClear(each.values(), producer))) {
          each.onChange().ifPresent(followers::add);
        }
        String holder = each.holders().get(0);
        Value.Dict present = consumer.instance(holder).properties();
        written.put(
            holder, writes(each, values, present, written.getOrDefault(holder, Value.Dict.EMPTY)));
      }
    }
    Schedule.Builder schedule = Schedule.builder();
    written.forEach(
        (id, values) -> schedule.add(id, List.of(new Step.SetProperties(values, List.of()))));
    return new ProxyUpdate(changed, schedule.build(), followers);
  }

  private static Value inClear(List<Value> values, ProducerReader.Reading producer) {
    return Sensitives.reveal(producer.consumers().decrypt(new Value.Items(values)));
  }

  /**
   * Only what the producer has changed is written, so an operation's own value stands until then.
   */
  private static Value.Dict writes(
      Subscription was, List<Value> values, Value.Dict present, Value.Dict soFar) {
    Value.Dict writes = soFar;
    for (int i = 0; i < values.size(); i++) {
      if (!values.get(i).equals(was.values().get(i))) {
        ValuePath path = was.mirrors().get(i).property();
        String key = path.steps().get(0).display();
        Value.Dict after;
        try {
          after = path.set(present.withAll(writes), values.get(i));
        } catch (IllegalArgumentException overwritten) {
          after = path.set(Value.Dict.EMPTY, values.get(i));
        }
        writes = writes.with(key, after.get(key).orElseThrow());
      }
    }
    return writes;
  }
}
