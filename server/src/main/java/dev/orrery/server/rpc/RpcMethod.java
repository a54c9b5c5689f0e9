package dev.orrery.server.rpc;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.orrery.rest.access.Role;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.function.TriFunction;

/**
 * One call that a client may make. The compiler checks its parameters against its handler.
 *
 * @param role the least that may make it
 * @param name only its address, as {@code service/method}
 * @param waits whether it may take hours
 * @param handler gives the result, or a stage of it
 */
public record RpcMethod(
    Role role,
    String name,
    List<RpcParameter<?>> parameters,
    boolean waits,
    IOFunction<RpcParameter.Source, ?> handler) {
  interface Function4<A, B, C, D, R> {
    R apply(A a, B b, C c, D d);
  }

  interface Function5<A, B, C, D, E, R> {
    R apply(A a, B b, C c, D d, E e);
  }

  interface Function6<A, B, C, D, E, F, R> {
    R apply(A a, B b, C c, D d, E e, F f);
  }

  static RpcMethod call(Role role, String name, Supplier<?> handler) {
    return new RpcMethod(role, name, List.of(), false, in -> handler.get());
  }

  static <A> RpcMethod call(Role role, String name, RpcParameter<A> a, Function<A, ?> handler) {
    return new RpcMethod(role, name, List.of(a), false, in -> handler.apply(a.read(in)));
  }

  static <A, B> RpcMethod call(
      Role role, String name, RpcParameter<A> a, RpcParameter<B> b, BiFunction<A, B, ?> handler) {
    return new RpcMethod(
        role, name, List.of(a, b), false, in -> handler.apply(a.read(in), b.read(in)));
  }

  static <A, B, C> RpcMethod call(
      Role role,
      String name,
      RpcParameter<A> a,
      RpcParameter<B> b,
      RpcParameter<C> c,
      TriFunction<A, B, C, ?> handler) {
    return new RpcMethod(
        role,
        name,
        List.of(a, b, c),
        false,
        in -> handler.apply(a.read(in), b.read(in), c.read(in)));
  }

  static <A, B, C, D> RpcMethod call(
      Role role,
      String name,
      RpcParameter<A> a,
      RpcParameter<B> b,
      RpcParameter<C> c,
      RpcParameter<D> d,
      Function4<A, B, C, D, ?> handler) {
    return new RpcMethod(
        role,
        name,
        List.of(a, b, c, d),
        false,
        in -> handler.apply(a.read(in), b.read(in), c.read(in), d.read(in)));
  }

  static <A, B, C, D, E> RpcMethod call(
      Role role,
      String name,
      RpcParameter<A> a,
      RpcParameter<B> b,
      RpcParameter<C> c,
      RpcParameter<D> d,
      RpcParameter<E> e,
      Function5<A, B, C, D, E, ?> handler) {
    return new RpcMethod(
        role,
        name,
        List.of(a, b, c, d, e),
        false,
        in -> handler.apply(a.read(in), b.read(in), c.read(in), d.read(in), e.read(in)));
  }

  static <A, B, C, D, E, F> RpcMethod call(
      Role role,
      String name,
      RpcParameter<A> a,
      RpcParameter<B> b,
      RpcParameter<C> c,
      RpcParameter<D> d,
      RpcParameter<E> e,
      RpcParameter<F> f,
      Function6<A, B, C, D, E, F, ?> handler) {
    return new RpcMethod(
        role,
        name,
        List.of(a, b, c, d, e, f),
        false,
        in ->
            handler.apply(a.read(in), b.read(in), c.read(in), d.read(in), e.read(in), f.read(in)));
  }

  CompletionStage<?> run(RpcParameter.Source arguments) throws IOException {
    Object result = handler.apply(arguments);
    return result instanceof CompletionStage<?> stage ? stage : completedStage(result);
  }

  /** For a call that may take hours. Its client repeats it, so that must be safe. */
  RpcMethod waiting() {
    return new RpcMethod(role, name, parameters, true, handler);
  }

  /** The types of the arguments that a client sends. */
  public List<Class<?>> sent() {
    return parameters.stream()
        .<Class<?>>map(RpcParameter::sent)
        .filter(type -> type != Consumer.class)
        .toList();
  }

  /** Whether it gives its result item by item. */
  boolean streams() {
    return sent().size() < parameters.size();
  }

  public String path() {
    return RpcJson.pathOf(name, sent().size());
  }
}
