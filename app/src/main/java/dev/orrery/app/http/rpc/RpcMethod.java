package dev.orrery.app.http.rpc;

import dev.orrery.api.Activities;
import dev.orrery.api.Blueprints;
import dev.orrery.api.Cluster;
import dev.orrery.api.Deployments;
import dev.orrery.api.Executions;
import dev.orrery.api.Orrery;
import dev.orrery.api.Plugins;
import dev.orrery.api.Secrets;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.app.access.AuthenticatedUser;
import dev.orrery.app.access.HiddenSecrets;
import dev.orrery.app.access.Role;
import dev.orrery.app.access.UserStore;
import dev.orrery.spi.storage.Storage;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A method of the facade that can be called from afar, and the least role that may. */
public record RpcMethod(String service, Object target, Method method, Role role) {
  /** A method that is not named here cannot be called. */
  public static List<RpcMethod> all(Orrery engine, Storage storage, UserStore users) {
    return Stream.of(
            of(
                "blueprints",
                Blueprints.class,
                engine.blueprints(),
                "list get plan",
                "upload validate delete",
                ""),
            of(
                "deployments",
                Deployments.class,
                engine.deployments(),
                "list get summaries summary topology outputs capabilities instances dependencies",
                "create apply addLabels removeLabels replaceLabels previewUpdate update edit delete",
                "purge"),
            of(
                "executions",
                Executions.class,
                engine.executions(),
                "get list unfinished workflows resumability whenSettled",
                "start drive cancel resume catchUp",
                ""),
            of("activities", Activities.class, engine.activities(), "read readExecution", "", ""),
            of(
                "schedules",
                Schedules.class,
                engine.schedules(),
                "get list",
                "create update delete",
                ""),
            of(
                "secrets",
                Secrets.class,
                engine.secrets(),
                "get list",
                "create update value delete",
                "rotateKey"),
            of(
                "plugins",
                Plugins.class,
                engine.plugins(),
                "list providerContext",
                "install delete",
                "setProviderContext"),
            of("cluster", Cluster.class, engine.cluster(), "nodes", "", ""),
            of(
                "store",
                RawStore.class,
                new RawStore.Local(storage, Role.NOBODY),
                "readDeployment readStream givesContent",
                "content contentAt",
                ""),
            of(
                "audits",
                AuditCalls.class,
                new AuditCalls.Local(engine),
                "events state diff why verify executions timeline",
                "",
                ""),
            of("users", UserStore.class, users, "", "", "create setPassword list delete"))
        .flatMap(each -> each)
        .toList();
  }

  private static <T> Stream<RpcMethod> of(
      String service, Class<T> type, T target, String viewer, String operator, String admin) {
    return Map.of(Role.VIEWER, viewer, Role.OPERATOR, operator, Role.ADMIN, admin)
        .entrySet()
        .stream()
        .flatMap(
            names ->
                Stream.of(type.getMethods())
                    .filter(
                        method ->
                            !method.isDefault()
                                && List.of(names.getValue().split(" ")).contains(method.getName()))
                    .map(method -> new RpcMethod(service, target, method, names.getKey())));
  }

  public String path() {
    return service + "/" + RpcJson.nameOf(method);
  }

  /** What the method is called on in this person's name. */
  Object targetFor(AuthenticatedUser who) {
    if (target instanceof RawStore.Local store) {
      return new RawStore.Local(store.storage(), who.role());
    }
    return target instanceof Secrets secrets ? new HiddenSecrets(secrets, who) : target;
  }

  /** Whether it may take hours. Each such method is safe to call again. */
  boolean waits() {
    return Set.of("drive", "whenSettled", "catchUp").contains(method.getName());
  }
}
