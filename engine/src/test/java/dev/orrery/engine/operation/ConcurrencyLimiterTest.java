package dev.orrery.engine.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.engine.operation.ConcurrencyLimiter.Ticket;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConcurrencyLimiterTest {
  private static List<Ticket> ask(ConcurrencyLimiter limiter, String deployment, int count) {
    return Stream.generate(() -> limiter.request(deployment, () -> {})).limit(count).toList();
  }

  private static long granted(List<Ticket> tickets) {
    return tickets.stream().filter(Ticket::isGranted).count();
  }

  @Test
  void aNewcomerHasItsShareAtOnceAndTheTotalThenReturnsToTheLimit() {
    ConcurrencyLimiter limiter = new ConcurrencyLimiter(16);
    List<Ticket> first = ask(limiter, "first", 40);
    List<Ticket> second = ask(limiter, "second", 40);
    assertThat(List.of(granted(first), granted(second))).containsExactly(16L, 8L);

    first.subList(0, 12).forEach(Ticket::release);

    assertThat(List.of(granted(first), granted(second))).containsExactly(8L, 8L);
  }

  @Test
  void deploymentsThatHoldNoMoreThanTheirShareTakeTurnsWithinTheLimit() {
    ConcurrencyLimiter limiter = new ConcurrencyLimiter(1);
    List<Ticket> first = ask(limiter, "first", 1);
    List<Ticket> second = ask(limiter, "second", 3);
    List<Ticket> third = ask(limiter, "third", 1);
    assertThat(granted(second)).isZero();

    first.get(0).release();
    second.get(0).release();

    assertThat(List.of(granted(second), granted(third))).containsExactly(0L, 1L);
  }

  @Test
  void noSlotIsIdleAndNoMoreThanTwiceTheLimitAreHeld() {
    Random random = new Random(1);
    for (int limit = 1; limit <= 20; limit++) {
      ConcurrencyLimiter limiter = new ConcurrencyLimiter(limit);
      List<Ticket> open = new ArrayList<>();
      for (int step = 0; step < 1000; step++) {
        if (open.isEmpty() || random.nextInt(10) == 0) {
          open.addAll(ask(limiter, "d" + random.nextInt(8), 1 + random.nextInt(18)));
        } else {
          open.remove(random.nextInt(open.size())).release();
        }
        assertThat(granted(open)).isBetween((long) Math.min(limit, open.size()), 2L * limit);
      }
    }
  }
}
