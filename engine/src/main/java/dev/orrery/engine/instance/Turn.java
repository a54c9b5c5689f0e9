package dev.orrery.engine.instance;

import dev.orrery.dsl.api.value.ValuePath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An instance's one turn, and the queue for it. The first claim holds it. */
public final class Turn {
  /**
   * An attempt that wants the turn.
   *
   * @param runnerId the instance that will run it: this one, or the other end of a relationship
   * @param guarded the paths that nobody else may write while it holds the turn
   */
  public record Claim(AttemptId attempt, String runnerId, List<ValuePath> guarded) {}

  private final Map<AttemptId, Claim> claims = new LinkedHashMap<>();
  private Optional<Claim> told = Optional.empty();

  Turn() {}

  /** Queues the claim, and says whether it is new. */
  boolean claim(Claim claim) {
    return claims.putIfAbsent(claim.attempt(), claim) == null;
  }

  void release(AttemptId attempt) {
    claims.remove(attempt);
  }

  Optional<Claim> holder() {
    return claims.isEmpty() ? Optional.empty() : Optional.of(claims.values().iterator().next());
  }

  boolean isHeldBy(AttemptId attempt) {
    return holder().filter(holder -> holder.attempt().equals(attempt)).isPresent();
  }

  /** The holder, the first time that this is asked since it got the turn. */
  Optional<Claim> holderToTell() {
    Optional<Claim> before = told;
    told = holder();
    return told.equals(before) ? Optional.empty() : told;
  }

  void tellHolderAgain() {
    told = Optional.empty();
  }
}
