package dev.orrery.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.Test;

class VirtualSystemTest {
  @Test
  void watchedChildrenStopInTheSameOrderInEveryRunOfASeed() {
    try (VirtualSystem system = new VirtualSystem()) {
      assertThat(orderOfStops(system)).hasSize(12).isEqualTo(orderOfStops(system));
    }
  }

  private static List<Integer> orderOfStops(VirtualSystem system) {
    EventLoop loop = system.begin(7, EventLoop.EPOCH);
    List<Integer> stops = new ArrayList<>();
    Behavior<String> parent =
        Behaviors.setup(
            context -> {
              for (int child = 0; child < 12; child++) {
                context.watchWith(context.spawnAnonymous(notingItsStop(child, stops)), "stopped");
              }
              return Behaviors.receiveMessage(any -> Behaviors.stopped());
            });
    var actor = system.newHost().spawn(parent);
    loop.settle();
    actor.tell("stop");
    loop.settle();
    return stops;
  }

  private static Behavior<String> notingItsStop(int number, List<Integer> stops) {
    return Behaviors.receive(String.class)
        .onSignal(
            PostStop.class,
            stop -> {
              stops.add(number);
              return Behaviors.same();
            })
        .build();
  }
}
