package dev.orrery.engine;

import dev.orrery.api.Orrery;
import dev.orrery.engine.execution.HeapBudget;
import dev.orrery.engine.instance.AttemptShutdown;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.operation.ConcurrencyLimiter;
import dev.orrery.engine.runtime.ActorHost;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.runtime.Placement;
import dev.orrery.engine.runtime.StateObserver;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.rest.RestApi;
import dev.orrery.spi.storage.Documents;
import java.time.InstantSource;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * What an engine has once, whatever it stores: the actor system, threads, limits and clock. Given
 * the same runtime, store and order of messages, an engine writes the same history.
 *
 * @param executionIds gives a new id each time
 * @param blocking runs what reads or writes the storage
 * @param callbacks runs users' code, which may block or close the engine: workflows, and the
 *     continuations of callers' stages
 * @param eventsPerSnapshot the fewest events between two stored snapshots of a deployment
 */
public record EngineRuntime(
    EngineSettings settings,
    WorkflowRegistry workflows,
    BiFunction<Orrery, Documents, RestApi> restApi,
    AttemptRunner runner,
    ActorHost actors,
    Placement placement,
    InstantSource clock,
    Supplier<String> executionIds,
    Executor blocking,
    Executor callbacks,
    int eventsPerSnapshot,
    StateObserver observer,
    ConcurrencyLimiter limiter,
    HeapBudget heap,
    AttemptShutdown shutdown) {}
