package dev.orrery.api.list;

import dev.orrery.api.ExecutionInfo;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * Pages of what a store holds. Each answer shows every change that was acknowledged before the
 * call. A deleted deployment is in none of them.
 */
public interface Lists {
  /** In order of id. */
  CompletionStage<ResultPage<ListedDeployment>> deployments(ListQuery query);

  /** Oldest first, with dry runs and each deployment's creation. */
  CompletionStage<ResultPage<ListedExecution>> executions(ListQuery query);

  /**
   * All of an execution or a dry run that a page has {@linkplain ListedExecution#abridged
   * abridged}.
   */
  CompletionStage<ExecutionInfo> whole(String executionId);

  /** In order of deployment, and then as in its plan. */
  CompletionStage<ResultPage<ListedNode>> nodes(ListQuery query);

  /** In order of deployment, and then as in its topology. */
  CompletionStage<ResultPage<ListedInstance>> instances(ListQuery query);

  /** Executions' events and log lines in Cloudify's words, oldest first. */
  CompletionStage<ResultPage<ListedEvent>> events(ListQuery query);

  /** The whole store's acts in the journal's order, also those of deleted deployments. */
  CompletionStage<ResultPage<ListedAct>> acts(ListQuery query);

  /** The keys of all deployments' labels, in order. */
  CompletionStage<List<String>> labelKeys();

  /** The values that one key has, in order. */
  CompletionStage<List<String>> labelValues(String key);

  /** Lists a simulated execution for as long as its deployment exists. */
  CompletionStage<Void> addDryRun(ExecutionInfo simulated);

  /** Makes all lists anew from the journal. */
  CompletionStage<Void> rebuild();
}
