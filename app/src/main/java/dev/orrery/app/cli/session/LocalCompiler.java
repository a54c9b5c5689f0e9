package dev.orrery.app.cli.session;

import dev.orrery.api.Accepted;
import dev.orrery.api.Arguments;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Runs the compiler on a blueprint on disk, and shows what it has to say. */
public record LocalCompiler(CliSession session, BlueprintSource source) {
  /** Makes instance ids that only have to differ within one plan. */
  public static UnaryOperator<String> countedIds() {
    AtomicLong count = new AtomicLong();
    return node -> node + "_" + count.incrementAndGet();
  }

  public Plan plan() {
    return session.require(located(compile())).plan();
  }

  /** The blueprint's files with its imports, once it and these inputs have been checked. */
  public Bundle checkedBundle(Arguments inputs) {
    Compiled compiled = session.require(located(compile()));
    session.require(located(instantiate(compiled.plan(), inputs)));
    return session.bundleOf(source).reusing(compiled.sources());
  }

  /** The same for a blueprint whose inputs do not matter. */
  public Bundle checkedBundle() {
    return session.bundleOf(source).reusing(session.require(located(compile())).sources());
  }

  public Topology topology(Arguments inputs) {
    return session.require(located(instantiate(plan(), inputs)));
  }

  /**
   * Gives the blueprint to the engine. Where that would make a data folder, a wrong blueprint or
   * wrong inputs are turned away first.
   */
  public <T> T store(
      Optional<Arguments> inputs,
      BiFunction<Orrery, Bundle, CompletionStage<Accepted<T>>> request) {
    Bundle bundle = session.bundleOf(source);
    if (!session.hasData()) {
      Compiled compiled = checked(compile());
      inputs.ifPresent(given -> checked(instantiate(compiled.plan(), given)));
      bundle = bundle.reusing(compiled.sources());
    }
    try {
      Accepted<T> accepted = session.await(request.apply(session.engineForNewData(), bundle));
      session.warn(source.located(accepted.warnings()));
      return accepted.value();
    } catch (InvalidInput e) {
      throw CommandFailure.of(source.located(e.diagnostics()));
    }
  }

  private Compilation<Compiled> compile() {
    return session.compiler().within(source.within()).compileWithSources(source.mainFile());
  }

  private static Compilation<Topology> instantiate(Plan plan, Arguments inputs) {
    return BlueprintCompiler.instantiate(plan, inputs.typedBy(plan.inputs(), plan), countedIds());
  }

  /** Warnings are left for the engine to give. */
  private <T> T checked(Compilation<T> compilation) {
    return compilation
        .result()
        .orElseThrow(() -> CommandFailure.of(source.located(compilation.diagnostics())));
  }

  private <T> Compilation<T> located(Compilation<T> compilation) {
    return new Compilation<>(compilation.result(), source.located(compilation.diagnostics()));
  }
}
