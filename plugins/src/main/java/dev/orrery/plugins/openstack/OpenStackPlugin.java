package dev.orrery.plugins.openstack;

import com.typesafe.config.Config;
import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InheritedEnvironment;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.Account;
import dev.orrery.plugins.openstack.client.AccountResolver;
import dev.orrery.plugins.openstack.client.CloudFault;
import dev.orrery.plugins.openstack.client.CloudSessions;
import dev.orrery.plugins.openstack.compute.PrivateKeyFile;
import dev.orrery.plugins.openstack.resource.NotReady;
import dev.orrery.plugins.openstack.resource.OutOfScope;
import dev.orrery.plugins.openstack.resource.PluginGeneration;
import dev.orrery.plugins.openstack.resource.ResourceInstance;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import dev.orrery.plugins.openstack.resource.UnhealthyResource;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the tasks of cloudify-openstack-plugin, and turns the cloud's faults into outcomes. */
public final class OpenStackPlugin implements Plugin {
  private static final int LONGEST_BACKOFF_SECONDS = 30;

  /** How long a resource may be busy before that counts as a retry. It may be so for good. */
  private static final Duration WHILE_BUSY = Duration.ofSeconds(30);

  /** Loaded when first used, which most commands never do. */
  private static final class LazyTasks {
    static final OpenStackTasks TASKS = new OpenStackTasks();
  }

  private final CloudSessions clouds;
  private final ResourceReader resources;
  private final Duration longestWait;

  public OpenStackPlugin(Config settings, ResourceReader resources) {
    this.clouds =
        new CloudSessions(
            settings.getDuration("orrery.openstack.request-timeout"), InstantSource.system());
    this.longestWait = settings.getDuration("orrery.openstack.patience");
    this.resources = resources;
  }

  @Override
  public String name() {
    return "openstack";
  }

  @Override
  public Optional<String> refusal(String task) {
    return LazyTasks.TASKS.named(task).isPresent()
        ? Optional.empty()
        : Optional.of("the task '%s' of the OpenStack plugin is not supported".formatted(task));
  }

  @Override
  public void prepare(Invocation call) throws IOException {
    PrivateKeyFile.restoreAll(call);
  }

  @Override
  public Outcome run(Invocation call) throws IOException, InterruptedException {
    try {
      return attempt(call);
    } catch (UnhealthyResource found) {
      return Outcome.aborted(String.valueOf(found.getMessage()));
    } catch (OutOfScope | BadInput unasked) {
      String message = String.valueOf(unasked.getMessage());
      return isStatusCheck(call) ? unknownStatus(call, message) : Outcome.aborted(message);
    }
  }

  private Outcome attempt(Invocation call) throws IOException, InterruptedException {
    OpenStackTasks.Task task = LazyTasks.TASKS.named(call.task()).orElseThrow();
    Account account = accountOf(call);
    var unused = call.revealed(Sensitives.mark(account.secrets()));
    ResourceSpec spec =
        new ResourceSpec(
            call,
            PluginGeneration.of(call),
            clouds.of(account, InheritedEnvironment.networkOf(call), call::confirmTurn),
            resources);
    try {
      task.work().run(spec);
      return call.task().endsWith(".get_state") ? Outcome.done(Value.of(true)) : Outcome.done();
    } catch (NotReady waiting) {
      return waiting.outcome(call.waited(), longestWait);
    } catch (CloudFault fault) {
      return outcomeOf(fault, spec, task, account);
    }
  }

  /** A relationship has its source's account, or its target's if the source states none. */
  private Account accountOf(Invocation call) {
    InputMap inputs = InputMap.inputsOf(call);
    List<ResourceInstance> ends = ResourceInstance.endsOf(call.subject());
    Stream<Account> stated = ends.stream().map(ResourceInstance::account);
    Account first =
        stated.filter(each -> !each.equals(Account.NONE)).findFirst().orElse(Account.NONE);
    Account given =
        first
            .under(Account.in(inputs.map("openstack_config")))
            .under(Account.in(inputs.map("client_config")));
    Account account = new AccountResolver(InheritedEnvironment.by(call)).complete(given);
    return ends.stream()
        .flatMap(end -> end.scope().stream())
        .findFirst()
        .map(account::near)
        .orElse(account);
  }

  private static boolean isStatusCheck(Invocation call) {
    return call.task().endsWith("." + OpenStackTasks.CHECK_STATUS);
  }

  /** A failed check makes heal delete the resource, which a cloud that cannot be asked must not. */
  private static Outcome unknownStatus(Invocation call, String why) {
    call.log(LogLevel.WARNING, "the status is unknown, and counts as good: " + why);
    return Outcome.done(Value.of("unknown"));
  }

  private Outcome outcomeOf(
      CloudFault fault, ResourceSpec spec, OpenStackTasks.Task task, Account account) {
    Invocation call = spec.call();
    String message = String.valueOf(fault.getMessage()).replaceFirst("\\.$", "");
    boolean mayRetry =
        fault.remedy() == CloudFault.Remedy.RETRY
            && (call.maxRetries() < 0 || call.retryNumber() < call.maxRetries());
    if (isStatusCheck(call) && !mayRetry) {
      return unknownStatus(call, message);
    }
    Duration backoff =
        Duration.ofSeconds(Math.min(LONGEST_BACKOFF_SECONDS, 1 << Math.min(call.retryNumber(), 5)));
    return switch (fault.remedy()) {
      case RETRY -> Outcome.retry(message, fault.retryAfter().orElse(backoff));
      case WAIT -> new NotReady(message).outcome(call.waited(), WHILE_BUSY);
      case RAISE_QUOTA ->
          Outcome.aborted(
              message + ". Free some, have the quota raised, or set use_external_resource");
      case CORRECT_LOGIN ->
          Outcome.aborted(
              "%s. It was %s: check auth_url, username, password, project_name and the domains in %s"
                  .formatted(message, account, spec.generation().loginProperty()));
      case CORRECT_REQUEST ->
          Outcome.aborted(
              message
                  + task.type()
                      .map(type -> ". Check the property '%s'".formatted(spec.propertyOf(type)))
                      .orElse(""));
    };
  }

  @Override
  public void close() {
    clouds.forget();
  }
}
