package dev.orrery.rest.cloudify;

import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListedExecution;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.support.Futures;
import java.time.Instant;

/**
 * Executions as Cloudify has them. Beside the real ones, its clients look for one that made each
 * deployment and one that uploaded each blueprint, and expect a dry run to be listed.
 */
record CloudifyExecutions(Orrery engine, CloudifyBlueprints uploads) {
  static ListedExecution of(CloudifyBlueprints.Upload upload, Role reader) {
    CloudifyBlueprints.Note note = upload.note();
    return ListedExecution.notional(
        "upload_blueprint",
        "",
        note.id(),
        note.errorFor(reader),
        note.createdBy(),
        note.createdAt());
  }

  ListedExecution noteDryRun(ExecutionInfo simulated, String by) {
    ListedExecution noted = ListedExecution.dryRun(simulated, by, Instant.now());
    await(engine.lists().addDryRun(noted.execution()));
    return noted;
  }

  /** All but uploads. */
  ListSource<ListedExecution> listed() {
    return ListSource.of(ListFields.EXECUTIONS, engine.lists()::executions);
  }

  Value parametersOf(ListedExecution listed) {
    ExecutionInfo execution = listed.execution();
    return (listed.abridged() ? await(engine.lists().whole(execution.id())) : execution)
        .parameters();
  }

  ListedExecution get(String id, Role reader) {
    return Futures.find(engine.executions().get(id))
        .map(ListedExecution::real)
        .or(() -> listed().first(Condition.is("id", id)))
        .or(
            () ->
                uploads
                    .all()
                    .map(upload -> of(upload, reader))
                    .filter(each -> each.execution().id().equals(id))
                    .findFirst())
        .orElseThrow(() -> ApiError.notFound("there is no execution '%s'".formatted(id)));
  }
}
