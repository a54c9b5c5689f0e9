package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.builtin.Lookup;
import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Attributes;
import dev.orrery.plugins.template.value.Callable;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.Numbers;
import dev.orrery.plugins.template.value.Output;
import dev.orrery.plugins.template.value.Sequence.Tuple;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** One run of a {@code for}, which is also its variable {@code loop}. */
final class Loop implements Attributes, Callable, Iteration.Progress {
  private final Statement.For statement;
  private final Scope scope;
  private final Object items;
  private final int depth;
  private final Iterator<?> unread;
  // Items are read ahead only when the body asks, since the body may change the loop's condition.
  private final Deque<Object> ahead = new ArrayDeque<>();
  private int index = -1;
  private int length = -1;
  private Object current = new Undefined("there is no previous item");
  private Object previous = current;
  private Object lastChange = None.NONE;

  Loop(Statement.For statement, Scope scope, Object items, int depth) {
    this.statement = statement;
    this.scope = scope;
    this.items = items;
    this.depth = depth;
    this.unread = Iteration.iterator(items);
  }

  void run(Output out) {
    while (hasNext()) {
      index++;
      previous = current;
      current = ahead.removeFirst();
      Scope turn = scope.inner(statement.body());
      statement.target().assign(turn, current);
      turn.set("loop", this);
      Body.run(statement.body().statements(), turn, out);
    }
    if (index < 0) {
      Body.run(statement.otherwise().statements(), scope.inner(statement.otherwise()), out);
    }
  }

  private boolean hasNext() {
    while (ahead.isEmpty() && unread.hasNext()) {
      readOne();
    }
    return !ahead.isEmpty();
  }

  @Override
  public int length() {
    if (length < 0 && statement.condition().isEmpty() && Iteration.hasLength(items)) {
      length = Iteration.length(items);
    } else if (length < 0) {
      while (unread.hasNext()) {
        readOne();
      }
      length = index + 1 + ahead.size();
    }
    return length;
  }

  private void readOne() {
    scope.budget().step();
    Object item = unread.next();
    if (statement.condition().isEmpty()) {
      ahead.add(item);
      return;
    }
    Scope trial = scope.inner(Body.EMPTY);
    Object packed = repacked(statement.target(), item);
    statement.target().assign(trial, packed);
    if (statement.condition().get().holds(trial)) {
      ahead.add(packed);
    }
  }

  /** A loop with a condition passes on tuples, whatever it unpacked. */
  private static Object repacked(Target target, Object item) {
    if (!(target instanceof Target.Several several)) {
      return item;
    }
    List<Object> parts = Iteration.unpack(item, several.targets().size());
    return new Tuple(
        IntStream.range(0, parts.size())
            .mapToObj(i -> repacked(several.targets().get(i), parts.get(i)))
            .toList());
  }

  @Override
  public Object get(String name) {
    return switch (name) {
      case "index" -> Numbers.of(index + 1L);
      case "index0" -> Numbers.of(index);
      case "revindex" -> Numbers.of(length() - (long) index);
      case "revindex0" -> Numbers.of(length() - index - 1L);
      case "length" -> Numbers.of(length());
      case "depth" -> Numbers.of(depth + 1L);
      case "depth0" -> Numbers.of(depth);
      case "first" -> index == 0;
      case "last" -> !hasNext();
      case "previtem" -> previous;
      case "nextitem" -> hasNext() ? ahead.getFirst() : new Undefined("there is no next item");
      case "cycle" -> (Callable) this::cycle;
      case "changed" -> (Callable) this::changed;
      default -> Lookup.missing(this, name);
    };
  }

  private Object cycle(Arguments arguments) {
    if (arguments.positional().isEmpty()) {
      throw new TemplateException("'loop.cycle' takes one or more items");
    }
    return arguments.positional().get(index % arguments.positional().size());
  }

  private boolean changed(Arguments arguments) {
    Object before = lastChange;
    lastChange = new Tuple(arguments.positional());
    return !Comparison.equal(before, lastChange);
  }

  @Override
  public Object call(Arguments arguments) {
    if (!statement.recursive()) {
      throw new TemplateException("only a loop that is marked 'recursive' can be called");
    }
    Object inner = arguments.bind("loop", List.of("iterable")).get("iterable");
    return scope.budget().call(new Loop(statement, scope, inner, depth + 1)::run);
  }
}
