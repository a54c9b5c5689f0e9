package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.builtin.MemberLookup;
import dev.orrery.plugins.template.value.BoundedOutput;
import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.LazyAttributes;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonCallable;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** One run of a {@code for}, which is also its variable {@code loop}. */
final class ForLoop implements LazyAttributes, PythonCallable, Iteration.Progress {
  private final Statement.For statement;
  private final VariableScope scope;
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

  ForLoop(Statement.For statement, VariableScope scope, Object items, int depth) {
    this.statement = statement;
    this.scope = scope;
    this.items = items;
    this.depth = depth;
    this.unread = Iteration.iterator(items);
  }

  void run(BoundedOutput out) {
    while (hasNext()) {
      index++;
      previous = current;
      current = ahead.removeFirst();
      VariableScope turn = scope.inner(statement.body());
      statement.target().assign(turn, current);
      turn.set("loop", this);
      ScopedBody.run(statement.body().statements(), turn, out);
    }
    if (index < 0) {
      ScopedBody.run(statement.otherwise().statements(), scope.inner(statement.otherwise()), out);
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
    VariableScope trial = scope.inner(ScopedBody.EMPTY);
    Object packed = repacked(statement.target(), item);
    statement.target().assign(trial, packed);
    if (statement.condition().get().holds(trial)) {
      ahead.add(packed);
    }
  }

  /** A loop with a condition passes on tuples, whatever it unpacked. */
  private static Object repacked(AssignmentTarget target, Object item) {
    if (!(target instanceof AssignmentTarget.Several several)) {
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
      case "index" -> NumberValues.of(index + 1L);
      case "index0" -> NumberValues.of(index);
      case "revindex" -> NumberValues.of(length() - (long) index);
      case "revindex0" -> NumberValues.of(length() - index - 1L);
      case "length" -> NumberValues.of(length());
      case "depth" -> NumberValues.of(depth + 1L);
      case "depth0" -> NumberValues.of(depth);
      case "first" -> index == 0;
      case "last" -> !hasNext();
      case "previtem" -> previous;
      case "nextitem" -> hasNext() ? ahead.getFirst() : new Undefined("there is no next item");
      case "cycle" -> (PythonCallable) this::cycle;
      case "changed" -> (PythonCallable) this::changed;
      default -> MemberLookup.missing(this, name);
    };
  }

  private Object cycle(CallArguments arguments) {
    if (arguments.positional().isEmpty()) {
      throw new TemplateException("'loop.cycle' takes one or more items");
    }
    return arguments.positional().get(index % arguments.positional().size());
  }

  private boolean changed(CallArguments arguments) {
    Object before = lastChange;
    lastChange = new Tuple(arguments.positional());
    return !Comparison.equal(before, lastChange);
  }

  @Override
  public Object call(CallArguments arguments) {
    if (!statement.recursive()) {
      throw new TemplateException("only a loop that is marked 'recursive' can be called");
    }
    Object inner = arguments.bind("loop", List.of("iterable")).get("iterable");
    return scope.budget().call(new ForLoop(statement, scope, inner, depth + 1)::run);
  }
}
