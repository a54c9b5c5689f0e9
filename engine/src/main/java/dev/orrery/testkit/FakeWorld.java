package dev.orrery.testkit;

import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A stand-in for what operations act on, such as a cloud. Each run has its own, which its scripts
 * and checks share. It keeps what earlier workflows did to it, and a crash does not undo anything
 * in it.
 *
 * <pre>{@code
 * static final FakeWorld<List<String>> SERVERS = FakeWorld.of(ArrayList::new, ArrayList::new);
 * }</pre>
 *
 * <p>This object holds no state: it is the key by which a run finds its own world.
 *
 * @param <W> any mutable type of your own
 */
public final class FakeWorld<W> {
  /** Is told of each attempt when it has done its work. Its outcome may yet be lost in a crash. */
  public interface Observer<W> {
    void attempted(W world, Invocation invocation, Outcome outcome);
  }

  final Supplier<W> fresh;
  final UnaryOperator<W> copy;

  private FakeWorld(Supplier<W> fresh, UnaryOperator<W> copy) {
    this.fresh = fresh;
    this.copy = copy;
  }

  /**
   * A world that begins as {@code fresh} makes it.
   *
   * @param copy gives an equal world that shares nothing mutable with its argument. Runs that have
   *     a beginning in common each go on with a copy
   */
  public static <W> FakeWorld<W> of(Supplier<W> fresh, UnaryOperator<W> copy) {
    return new FakeWorld<>(fresh, copy);
  }
}
