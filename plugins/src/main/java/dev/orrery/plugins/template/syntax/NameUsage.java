package dev.orrery.plugins.template.syntax;

import dev.orrery.plugins.template.builtin.FunctionTable;
import dev.orrery.plugins.template.tree.ScopedBody;
import dev.orrery.plugins.template.tree.Statement;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Notes how each scope uses names while it is parsed, since Jinja's scoping rests on that. */
final class NameUsage {
  private final Deque<Usage> scopes = new ArrayDeque<>();
  private final List<String> reads = new ArrayList<>();
  private final List<TemplateException> unknown = new ArrayList<>();

  private static final class Usage {
    final Set<String> names = new HashSet<>();
    final Set<String> setFirst = new HashSet<>();
    int conditions;
  }

  /** How far parsing had come. */
  record Mark(int reads, int unknown) {}

  /** Parses statements that have their own scope, in which these variables are given. */
  ScopedBody scope(Stream<String> given, Supplier<List<Statement>> parser) {
    Usage usage = new Usage();
    given.forEach(usage.names::add);
    scopes.push(usage);
    List<Statement> statements = parser.get();
    scopes.pop();
    return new ScopedBody(statements, usage.names, usage.setFirst);
  }

  /** Parses expressions whose names do not count for the scope around them. */
  <T> T apart(Supplier<T> parser) {
    scopes.push(new Usage());
    T parsed = parser.get();
    scopes.pop();
    return parsed;
  }

  /** Parses what may not be run. */
  <T> T conditionally(Supplier<T> parser) {
    scopes.element().conditions++;
    T parsed = parser.get();
    scopes.element().conditions--;
    return parsed;
  }

  void read(String name) {
    scopes.element().names.add(name);
    reads.add(name);
  }

  void set(String name) {
    Usage usage = scopes.element();
    if (usage.names.add(name) && usage.conditions == 0) {
      usage.setFirst.add(name);
    }
  }

  /** An unknown filter or test is a mistake even if it is never run, unless an "if" guards it. */
  void use(FunctionTable<Object> functions, String name, int line) {
    if (!functions.has(name) && scopes.element().conditions == 0) {
      unknown.add(new TemplateException(line, functions.unknown(name)));
    }
  }

  Mark mark() {
    return new Mark(reads.size(), unknown.size());
  }

  List<String> readSince(Mark mark) {
    return reads.subList(mark.reads(), reads.size());
  }

  /** For the {@code a} of {@code a if b}, which turns out to be guarded once it has been read. */
  void guardedSince(Mark mark) {
    unknown.subList(mark.unknown(), unknown.size()).clear();
  }

  void refuseUnknown() {
    if (!unknown.isEmpty()) {
      throw unknown.get(0);
    }
  }
}
