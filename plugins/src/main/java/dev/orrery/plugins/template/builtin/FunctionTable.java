package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.PythonCallable;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table of filters, tests or methods, each of which works on a subject of type {@code T}. */
public final class FunctionTable<T> {
  private final String kind;
  private final Map<String, Body<T>> bodies = new HashMap<>();

  /** What a function does. */
  public interface Body<T> {
    Object apply(T subject, CallArguments arguments);
  }

  FunctionTable(String kind) {
    this.kind = kind;
  }

  /**
   * @param signature a name and its parameters, such as {@code "indent width first"}. A last {@code
   *     /} means that arguments cannot be named, and {@code *} that the body takes them as they
   *     come.
   */
  FunctionTable<T> add(String signature, Body<T> body) {
    List<String> words = List.of(signature.split(" ", -1));
    String name = words.get(0);
    boolean unnamed = words.contains("/");
    List<String> parameters = words.subList(1, words.size() - (unnamed ? 1 : 0));
    Body<T> binding =
        (subject, arguments) -> {
          if (unnamed && !arguments.named().isEmpty()) {
            throw new TemplateException("'%s' takes no named arguments".formatted(name));
          }
          return body.apply(subject, arguments.bind(name, parameters));
        };
    bodies.put(name, words.contains("*") ? body : binding);
    return this;
  }

  FunctionTable<T> alias(String name, String... others) {
    List.of(others).forEach(other -> bodies.put(other, get(name)));
    return this;
  }

  /** Adds names that Jinja2 knows, and that must not pass for misspelt or undefined ones. */
  FunctionTable<T> refuse(String... names) {
    for (String name : names) {
      bodies.put(
          name,
          (subject, arguments) -> {
            throw TemplateException.unsupported("the %s '%s'".formatted(kind, name));
          });
    }
    return this;
  }

  public boolean has(String name) {
    return bodies.containsKey(name);
  }

  public Body<T> get(String name) {
    Body<T> body = bodies.get(name);
    if (body == null) {
      throw new TemplateException(unknown(name));
    }
    return body;
  }

  public String unknown(String name) {
    return "there is no %s '%s'".formatted(kind, name);
  }

  Optional<PythonCallable> method(T subject, String name) {
    return Optional.ofNullable(bodies.get(name))
        .map(body -> arguments -> body.apply(subject, arguments));
  }
}
