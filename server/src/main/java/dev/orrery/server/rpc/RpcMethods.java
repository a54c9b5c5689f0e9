package dev.orrery.server.rpc;

import static dev.orrery.rest.access.Role.ADMIN;
import static dev.orrery.rest.access.Role.OPERATOR;
import static dev.orrery.rest.access.Role.VIEWER;
import static dev.orrery.server.rpc.RpcMethod.call;
import static dev.orrery.server.rpc.RpcParameter.items;
import static dev.orrery.server.rpc.RpcParameter.listOf;
import static dev.orrery.server.rpc.RpcParameter.sentAs;

import com.typesafe.config.Config;
import dev.orrery.api.Activities;
import dev.orrery.api.Arguments;
import dev.orrery.api.Blueprints;
import dev.orrery.api.Cancellation;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.Deployments;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.Executions;
import dev.orrery.api.Label;
import dev.orrery.api.Orrery;
import dev.orrery.api.Plugins;
import dev.orrery.api.Refusal;
import dev.orrery.api.Secrets;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.audit.AttemptInputs;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.audit.PropertyWrite;
import dev.orrery.api.feed.Feed;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.notification.WebhookRequest;
import dev.orrery.api.notification.Webhooks;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.api.update.UpdateSettings;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.HiddenSecrets;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.UserStore;
import dev.orrery.rest.cloudify.CloudifyApi;
import dev.orrery.rest.route.Routes;
import dev.orrery.rest.support.Futures;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.SealedAct;
import dev.orrery.spi.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The table of all calls, as one logged-in user makes them. What is not here cannot be called. */
public record RpcMethods(
    Orrery engine, Storage storage, UserStore users, Config settings, AuthenticatedUser who) {
  private static final RpcParameter<String> TEXT = sentAs(String.class);
  private static final RpcParameter<Boolean> FLAG = sentAs(Boolean.class);
  private static final RpcParameter<Long> NUMBER = sentAs(Long.class);
  private static final RpcParameter<Bundle> BUNDLE = sentAs(Bundle.class);
  private static final RpcParameter<List<Label>> LABELS = listOf(Label.class);
  private static final RpcParameter<Arguments> VALUES = sentAs(Arguments.class);
  private static final RpcParameter<Routine> ROUTINE = sentAs(Routine.class);
  private static final RpcParameter<ExecutionLimits> LIMITS = sentAs(ExecutionLimits.class);
  private static final RpcParameter<UpdateSettings> SETTINGS = sentAs(UpdateSettings.class);
  private static final RpcParameter<Moment> MOMENT = sentAs(Moment.class);

  /** The calls of any server. */
  public List<RpcMethod> all() {
    return Stream.of(
            blueprints(),
            deployments(),
            executions(),
            schedules(),
            secrets(),
            plugins(),
            webhooks(),
            administration(),
            feed(),
            RemoteJournal.methodsOn(storage),
            store(),
            audits())
        .flatMap(List::stream)
        .toList();
  }

  /** The further calls of a second command on a data folder, whose scripts get its environment. */
  public List<RpcMethod> withEnvironment() {
    Deployments deployments = engine.deployments();
    Executions executions = engine.executions();
    RpcParameter<CommandEnvironment> environment = sentAs(CommandEnvironment.class);
    return List.of(
        call(OPERATOR, "deployments/update", caller().update(), environment, deployments::update),
        call(
            OPERATOR,
            "deployments/updateWith",
            caller().update(),
            SETTINGS,
            environment,
            deployments::updateWith),
        call(OPERATOR, "executions/start", caller().execution(), environment, executions::start),
        call(OPERATOR, "executions/drive", TEXT, environment, executions::drive).waiting(),
        call(
            OPERATOR,
            "executions/resume",
            TEXT,
            FLAG,
            caller().name(),
            environment,
            executions::resume));
  }

  private List<RpcMethod> blueprints() {
    Blueprints blueprints = engine.blueprints();
    return List.of(
        call(VIEWER, "blueprints/list", blueprints::list),
        call(VIEWER, "blueprints/get", TEXT, blueprints::get),
        call(VIEWER, "blueprints/plan", TEXT, blueprints::plan),
        call(OPERATOR, "blueprints/upload", TEXT, BUNDLE, caller().name(), blueprints::upload),
        call(OPERATOR, "blueprints/validate", BUNDLE, blueprints::validate),
        call(OPERATOR, "blueprints/delete", TEXT, blueprints::delete));
  }

  private List<RpcMethod> deployments() {
    Deployments all = engine.deployments();
    return List.of(
        call(VIEWER, "deployments/list", all::list),
        call(VIEWER, "lists/deployments", sentAs(ListQuery.class), engine.lists()::deployments),
        call(VIEWER, "deployments/get", TEXT, all::get),
        call(VIEWER, "deployments/summaries", all::summaries),
        call(VIEWER, "deployments/summary", TEXT, all::summary),
        call(VIEWER, "deployments/health", TEXT, all::health),
        call(VIEWER, "deployments/topology", TEXT, all::topology),
        call(VIEWER, "deployments/outputs", TEXT, all::outputs),
        call(VIEWER, "deployments/capabilities", TEXT, all::capabilities),
        call(VIEWER, "deployments/instances", TEXT, all::instances),
        call(VIEWER, "deployments/instanceRevisions", TEXT, all::instanceRevisions),
        call(VIEWER, "deployments/revisions", TEXT, all::revisions),
        call(VIEWER, "deployments/dependencies", all::dependencies),
        call(OPERATOR, "deployments/create", TEXT, caller().deployment(), all::create),
        call(OPERATOR, "deployments/apply", BUNDLE, caller().deployment(), all::apply),
        call(OPERATOR, "deployments/addLabels", TEXT, LABELS, caller().name(), all::addLabels),
        call(
            OPERATOR, "deployments/removeLabels", TEXT, LABELS, caller().name(), all::removeLabels),
        call(
            OPERATOR,
            "deployments/replaceLabels",
            TEXT,
            LABELS,
            caller().name(),
            all::replaceLabels),
        call(OPERATOR, "deployments/previewUpdate", caller().update(), all::previewUpdate),
        call(
            OPERATOR,
            "deployments/previewUpdateWith",
            caller().update(),
            SETTINGS,
            all::previewUpdateWith),
        call(OPERATOR, "deployments/update", caller().update(), all::update),
        call(OPERATOR, "deployments/updateWith", caller().update(), SETTINGS, all::updateWith),
        call(OPERATOR, "deployments/edit", caller().edit(), all::edit),
        call(OPERATOR, "deployments/delete", TEXT, FLAG, caller().name(), all::delete),
        call(
                ADMIN,
                "deployments/recordArchive",
                TEXT,
                sentAs(Archive.class),
                caller().name(),
                all::recordArchive)
            .waiting(),
        call(ADMIN, "deployments/freeArchived", TEXT, all::freeArchived).waiting(),
        call(ADMIN, "deployments/purge", TEXT, caller().name(), all::purge));
  }

  private List<RpcMethod> executions() {
    Executions all = engine.executions();
    Activities activities = engine.activities();
    return List.of(
        call(VIEWER, "lists/executions", sentAs(ListQuery.class), engine.lists()::executions),
        call(VIEWER, "executions/get", TEXT, all::get),
        call(VIEWER, "executions/list", all::list),
        call(VIEWER, "executions/list", TEXT, all::list),
        call(VIEWER, "executions/unfinished", all::unfinished),
        call(VIEWER, "executions/isRunning", TEXT, all::isRunning),
        call(VIEWER, "executions/workflows", TEXT, all::workflows),
        call(VIEWER, "executions/resumability", TEXT, all::resumability),
        call(VIEWER, "executions/whenSettled", TEXT, all::whenSettled).waiting(),
        call(VIEWER, "activities/read", TEXT, items(), activities::read),
        call(VIEWER, "activities/readExecution", TEXT, items(), activities::readExecution),
        call(OPERATOR, "executions/start", caller().execution(), all::start),
        call(OPERATOR, "executions/drive", TEXT, all::drive).waiting(),
        call(
            OPERATOR,
            "executions/cancel",
            TEXT,
            sentAs(Cancellation.class),
            caller().name(),
            all::cancel),
        call(OPERATOR, "executions/resume", TEXT, FLAG, caller().name(), all::resume),
        call(OPERATOR, "executions/catchUp", all::catchUp).waiting());
  }

  private List<RpcMethod> schedules() {
    Schedules all = engine.schedules();

    return List.of(
        call(VIEWER, "schedules/get", TEXT, TEXT, all::get),
        call(VIEWER, "schedules/list", all::list),
        call(
            OPERATOR,
            "schedules/create",
            TEXT,
            TEXT,
            ROUTINE,
            VALUES,
            caller().name(),
            all::create),
        call(OPERATOR, "schedules/update", TEXT, TEXT, ROUTINE, all::update),
        call(VIEWER, "schedules/limits", TEXT, TEXT, all::limits),
        call(
            OPERATOR,
            "schedules/createWithLimits",
            TEXT,
            TEXT,
            ROUTINE,
            VALUES,
            LIMITS,
            caller().name(),
            all::createWithLimits),
        call(
            OPERATOR,
            "schedules/updateWithLimits",
            TEXT,
            TEXT,
            ROUTINE,
            LIMITS,
            all::updateWithLimits),
        call(OPERATOR, "schedules/delete", TEXT, TEXT, all::delete));
  }

  private List<RpcMethod> secrets() {
    Secrets secrets = engine.secrets();
    HiddenSecrets guarded = new HiddenSecrets(secrets, who);
    return List.of(
        call(VIEWER, "secrets/get", TEXT, secrets::get),
        call(VIEWER, "secrets/list", secrets::list),
        call(VIEWER, "secrets/users", TEXT, secrets::users),
        call(OPERATOR, "secrets/create", TEXT, TEXT, FLAG, caller().name(), secrets::create),
        call(OPERATOR, "secrets/update", TEXT, TEXT, FLAG, guarded::update),
        call(OPERATOR, "secrets/value", TEXT, guarded::value),
        call(OPERATOR, "secrets/delete", TEXT, guarded::delete),
        call(OPERATOR, "secrets/deleteUnused", TEXT, guarded::deleteUnused),
        call(ADMIN, "secrets/rotateKey", secrets::rotateKey));
  }

  private List<RpcMethod> plugins() {
    Plugins plugins = engine.plugins();
    return List.of(
        call(VIEWER, "plugins/list", plugins::list),
        call(VIEWER, "plugins/providerContext", plugins::providerContext),
        call(
            OPERATOR,
            "plugins/install",
            sentAs(PluginArchive.class),
            caller().name(),
            plugins::install),
        call(OPERATOR, "plugins/extensions", plugins::extensions),
        call(OPERATOR, "plugins/delete", TEXT, TEXT, FLAG, plugins::delete),
        call(
            ADMIN,
            "plugins/setProviderContext",
            sentAs(Value.Dict.class),
            plugins::setProviderContext));
  }

  private List<RpcMethod> webhooks() {
    Webhooks all = engine.webhooks();
    return List.of(
        call(ADMIN, "webhooks/create", sentAs(WebhookRequest.class), all::create),
        call(ADMIN, "webhooks/get", TEXT, all::get),
        call(ADMIN, "webhooks/list", all::list),
        call(ADMIN, "webhooks/delete", TEXT, all::delete));
  }

  private List<RpcMethod> feed() {
    Supplier<Feed> feed =
        () -> who.role().covers(ADMIN) ? engine.feed() : engine.feed().withoutActs();
    return List.of(
        call(VIEWER, "feed/position", () -> feed.get().position()),
        call(VIEWER, "feed/page", NUMBER, after -> feed.get().page(after)));
  }

  private List<RpcMethod> administration() {
    return List.of(
        call(VIEWER, "cluster/nodes", engine.cluster()::nodes),
        call(ADMIN, "users/create", TEXT, sentAs(Role.class), TEXT, users::create),
        call(ADMIN, "users/setPassword", TEXT, TEXT, users::setPassword),
        call(ADMIN, "lists/acts", sentAs(ListQuery.class), engine.lists()::acts),
        call(ADMIN, "users/list", users::list),
        call(ADMIN, "users/delete", TEXT, users::delete));
  }

  /**
   * For {@link RemoteStore}. Content is plans and files as they were written, so not a viewer's.
   */
  private List<RpcMethod> store() {
    return List.of(
        call(VIEWER, "store/readDeployment", TEXT, NUMBER, items(), this::readDeployment),
        call(VIEWER, "store/readStream", TEXT, NUMBER, items(), this::readStream),
        call(VIEWER, "store/givesContent", () -> who.role().covers(OPERATOR)),
        call(OPERATOR, "store/sensitiveNames", () -> CloudifyApi.sensitiveNamesIn(settings)),
        call(OPERATOR, "store/content", sentAs(Digest.class), NUMBER, this::content));
  }

  private CompletionStage<Void> readDeployment(String key, long after, Consumer<JournalRow> rows) {
    if (key.length() != History.KEY_LENGTH) {
      throw Refusal.invalid("that is no deployment's key");
    }
    return now(() -> storage.history().unchecked().readDeployment(key, after, rows));
  }

  private CompletionStage<Void> readStream(String stream, long after, Consumer<JournalRow> rows) {
    if (SealedAct.isActStream(stream)) {
      Routes.require(ADMIN, who);
    }
    return now(() -> storage.history().unchecked().readStream(stream, after, rows));
  }

  private Optional<byte[]> content(Digest digest, long offset) {
    return storage.blobs().getFile(digest).map(file -> RemoteStore.pieceOf(file, offset));
  }

  /** For {@link RemoteAudit}. The replay takes the request's thread, and none of the engine's. */
  private List<RpcMethod> audits() {
    RpcParameter<Audit> audit = TEXT.map(id -> Futures.await(engine.audit(id)));
    RpcParameter<Optional<Digest>> seal = listOf(Digest.class).map(all -> all.stream().findFirst());
    return List.of(
        call(
            VIEWER, "audits/events", audit, sentAs(EventFilter.class), items(), RpcMethods::events),
        call(VIEWER, "audits/state", audit, MOMENT, Audit::state),
        call(VIEWER, "audits/diff", audit, MOMENT, MOMENT, Audit::diff),
        call(
            VIEWER,
            "audits/compare",
            audit,
            MOMENT,
            MOMENT,
            (it, from, to) -> it.withoutTextOfFiles().compare(from, to)),
        call(
            VIEWER, "audits/inputs", audit, sentAs(EventFilter.class), items(), RpcMethods::inputs),
        call(VIEWER, "audits/why", audit, TEXT, sentAs(ValuePath.class), items(), RpcMethods::why),
        call(VIEWER, "audits/verify", audit, seal, Audit::verify),
        call(VIEWER, "audits/executions", audit, Audit::executions),
        call(VIEWER, "audits/timeline", audit, TEXT, Audit::timeline));
  }

  private static CompletionStage<Void> events(
      Audit audit, EventFilter filter, Consumer<AuditEvent> events) {
    return now(() -> audit.events(filter, events));
  }

  private static CompletionStage<Void> inputs(
      Audit audit, EventFilter filter, Consumer<AttemptInputs> inputs) {
    return now(() -> audit.inputs(filter, inputs));
  }

  private static CompletionStage<Void> why(
      Audit audit, String instance, ValuePath property, Consumer<PropertyWrite> writes) {
    return now(() -> audit.why(instance, property, writes));
  }

  private CallerParameters caller() {
    return new CallerParameters(who);
  }

  private static CompletionStage<Void> now(Runnable work) {
    return CompletableFuture.runAsync(work, Runnable::run);
  }
}
