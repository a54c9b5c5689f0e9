package dev.orrery.plugins.ctx;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxMember.Content;
import dev.orrery.plugins.ctx.CtxMember.Group;
import dev.orrery.plugins.template.Jinja;
import dev.orrery.plugins.text.PythonText;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.plugin.Subject;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The {@code ctx} object of one attempt. The shell command, the Python package and templates are
 * three views of it. It answers one call at a time.
 */
public final class CtxObject {
  private static final List<String> MESSAGE = List.of("message");
  private static final List<String> RETRY = List.of("message", "retry_after");
  private static final String PATH = "resource_path";
  private static final String TARGET = "target_path";
  private static final String VARIABLES = "template_variables";

  private final Invocation invocation;
  private final ResourceReader resources;
  private final MachineFolders folders;
  private final Map<String, Action> actions = new HashMap<>();
  private final RequestedOutcome requested = new RequestedOutcome();

  /** Something more that Python can ask for. */
  public interface Action {
    Value answer(CtxArguments request) throws IOException, InterruptedException;
  }

  /**
   * @param more by the name under which Python asks
   */
  public CtxObject(
      Invocation invocation,
      ResourceReader resources,
      MachineFolders folders,
      Map<String, Action> more) {
    actions.putAll(more);
    actions.put("list_resources", new ResourceListing(invocation));
    actions.put("download_folder", request -> Value.of(folders.forDownload()));
    actions.put("blueprint_folder", this::blueprintFolder);
    actions.put("rest", new OperationRestCalls(invocation));
    this.invocation = invocation;
    this.resources = resources;
    this.folders = folders;
  }

  /**
   * Answers a client.
   *
   * @param request {@code words} and the command's arguments, or {@code python} and a JSON object
   */
  public CtxReply answer(List<String> request) throws InterruptedException {
    try {
      if (request.size() == 2 && request.get(0).equals("python")) {
        return new PythonCalls(root(), invocation, requested, actions).answer(request.get(1));
      } else if (request.isEmpty() || !request.get(0).equals("words")) {
        throw new CtxException("this is no call of the ctx command or of the cloudify package");
      }
      CtxReply reply = CtxCommand.parse(request.subList(1, request.size())).run(root());
      // A shell script has no way to say that what it has written must outlast a crash.
      invocation.commitSoon();
      return reply;
    } catch (IOException | RuntimeException e) {
      return new CtxReply.Fail(Objects.requireNonNullElse(e.getMessage(), e.toString()));
    }
  }

  /** The attempt's outcome: what the script asked for, or else what its exit status says. */
  public Outcome outcome(Outcome ofExitStatus) {
    return requested.outcome(ofExitStatus);
  }

  private Group root() {
    return new TopologyMembers(invocation)
        .addTo(new Group("ctx"))
        .with("deployment", this::deployment)
        .with("blueprint", () -> new Group("blueprint").text("id", invocation::blueprintId))
        .text("execution_id", invocation::executionId)
        .text("workflow_id", invocation::workflowId)
        .data("workflow_parameters", this::workflowParameters)
        .text("task_id", invocation::idempotencyKey)
        .text("task_name", invocation::task)
        .data("task_target", this::taskTarget)
        .data("resume", () -> Value.of(invocation.followsInterruption()))
        .text("tenant_name", () -> "default_tenant")
        .data(
            "bootstrap_context",
            () -> invocation.providerContext().get("cloudify").orElse(Value.Dict.EMPTY))
        .data("provider_context", invocation::providerContext)
        .with("operation", this::operation)
        .with("plugin", this::plugin)
        .with("logger", this::logger)
        .function("send_event", MESSAGE, log(LogLevel.INFO))
        .function("get_resource", List.of(PATH), this::read)
        .function("get_resource_and_render", List.of(PATH, VARIABLES), this::render)
        .function("download_resource", List.of(PATH, TARGET), this::download)
        .function(
            "download_resource_and_render",
            List.of(PATH, TARGET, VARIABLES),
            call -> new CtxMember.Download(ResourceFile.of(render(call).bytes()), targetOf(call)))
        .function("abort_operation", MESSAGE, this::abort)
        .function("retry_operation", RETRY, this::retry)
        .function("returns", List.of("value"), this::returns);
  }

  private CtxMember deployment() {
    return new Group("deployment")
        .text("id", invocation::deploymentId)
        .data("resource_tags", invocation::resourceTags);
  }

  private Value workflowParameters() {
    try {
      ExecutionInfo execution =
          invocation
              .neighbourhood()
              .call(engine -> engine.executions().get(invocation.executionId()));
      return invocation.revealed(execution.parameters());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CtxException("the operation has ended");
    }
  }

  /** As Cloudify names the agent that runs the operation. */
  private Value taskTarget() {
    return Value.of(invocation.agentHost().map(InstanceHandle::id).orElse("cloudify.management"));
  }

  private Value relationshipSide() {
    return invocation.subject() instanceof Subject.OfRelationship link
        ? Value.of(link.side().name().toLowerCase(Locale.ROOT))
        : Value.none();
  }

  private CtxMember operation() {
    return new Group("operation")
        .text("name", invocation::operation)
        .data("relationship", this::relationshipSide)
        .data("retry_number", () -> Value.of(invocation.retryNumber()))
        .data("max_retries", () -> Value.of(invocation.maxRetries()))
        .function("retry", RETRY, this::retryAtEnd);
  }

  private CtxMember plugin() {
    Value.Dict declared =
        invocation.declaredPlugins().getOrDefault(invocation.plugin(), Value.Dict.EMPTY);
    return new Group("plugin")
        .text("name", invocation::plugin)
        .data("package_name", () -> declared.get("package_name").orElse(Value.none()))
        .data(
            "package_version",
            () -> installedVersion().or(() -> declared.get("package_version")).orElse(Value.none()))
        .data("properties", invocation::pluginProperties)
        .text("workdir", this::workdir);
  }

  private Optional<Value> installedVersion() {
    return invocation.codeOf(invocation.plugin()).flatMap(PluginCode::version).map(Value::of);
  }

  private Value blueprintFolder(CtxArguments request) throws IOException {
    String id = request.optionalText("id").orElseGet(invocation::blueprintId);
    return folders.forBlueprint(id).<Value>map(Value::of).orElse(Value.none());
  }

  private String workdir() {
    try {
      return folders.forDeployment();
    } catch (IOException e) {
      throw new CtxException("cannot open the working folder: " + e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CtxException("the operation has ended");
    }
  }

  private CtxMember logger() {
    return new Group("logger")
        .function("debug", MESSAGE, log(LogLevel.DEBUG))
        .function("info", MESSAGE, log(LogLevel.INFO))
        .function("warn", MESSAGE, log(LogLevel.WARNING))
        .function("warning", MESSAGE, log(LogLevel.WARNING))
        .function("error", MESSAGE, log(LogLevel.ERROR))
        .function("critical", MESSAGE, log(LogLevel.ERROR));
  }

  private CtxMember.Body log(LogLevel level) {
    return call -> {
      invocation.log(level, PythonText.str(call.required("message")));
      return CtxMember.nothing();
    };
  }

  private Content read(CtxArguments call) throws IOException, InterruptedException {
    return new Content(resources.read(invocation, call.text(PATH)));
  }

  private Content render(CtxArguments call) throws IOException, InterruptedException {
    String template = Utf8.decode(read(call).bytes());
    var variables = TemplateView.variables(root(), call.dict(VARIABLES));
    return new Content(
        Utf8.encode(Jinja.render(WebUrls.shown(call.text(PATH)), template, variables)));
  }

  private CtxMember download(CtxArguments call) throws IOException, InterruptedException {
    String target = targetOf(call);
    return new CtxMember.Download(ResourceFile.at(call.text(PATH), resources, invocation), target);
  }

  private String targetOf(CtxArguments call) throws IOException, InterruptedException {
    String target = call.optionalText(TARGET).orElse("");
    return target.isEmpty()
        ? folders.forDownload() + "/" + ResourceReader.fileName(call.text(PATH))
        : target;
  }

  private CtxMember abort(CtxArguments call) {
    String message = call.message("the script aborted the operation");
    requested.request(Outcome.aborted(message));
    return new CtxMember.Ending(message);
  }

  private CtxMember retry(CtxArguments call) {
    Outcome.Retry retry = retryOf(call);
    requested.request(retry);
    return new CtxMember.Ending(retry.message());
  }

  private CtxMember retryAtEnd(CtxArguments call) {
    requested.postpone(retryOf(call));
    return CtxMember.nothing();
  }

  private static Outcome.Retry retryOf(CtxArguments call) {
    return new Outcome.Retry(
        call.message("the script asked for a retry"), call.seconds("retry_after"));
  }

  private CtxMember returns(CtxArguments call) {
    requested.request(Outcome.done(call.required("value")));
    return CtxMember.nothing();
  }
}
