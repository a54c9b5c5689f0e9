package dev.orrery.plugins.workflow;

import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.plan.GroupInstance;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.plugins.ctx.CtxException;
import dev.orrery.plugins.ctx.CtxReply;
import dev.orrery.plugins.ctx.ResourceFile;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.spi.workflow.WorkflowContext;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Answers what is the same in every run of the script, and so needs no memo. */
final class StableQueries {
  private final ResourceReader resources;
  private Layout layout;

  StableQueries(ResourceReader resources, Layout layout) {
    this.resources = resources;
    this.layout = layout;
  }

  /** The deployment as it was at the point that the script has reached. */
  Layout layout() {
    return layout;
  }

  void moveTo(Layout changed) {
    layout = changed;
  }

  static Value.Dict execution(WorkflowContext context) {
    return Value.Dict.EMPTY
        .with("execution_id", Value.of(context.executionId()))
        .with("workflow_id", Value.of(context.workflowId()))
        .with("deployment_id", Value.of(context.deploymentId()))
        .with("blueprint_id", Value.of(context.blueprint().id()))
        .with("max_retries", Value.of(context.maxRetries()))
        .with("retry_interval", Value.of(context.retryInterval().toMillis() / 1000.0));
  }

  CtxReply answer(String action, CtxArguments call, WorkflowContext context) {
    return switch (action) {
      case "resource" -> resource(call, context);
      default ->
          throw new CtxException(
              "this is an operation's ctx; a workflow has 'from cloudify.workflows import ctx'");
    };
  }

  private CtxReply resource(CtxArguments call, WorkflowContext context) {
    String path = call.text("path");
    Optional<String> target = call.optionalText("target");
    try {
      return target.isPresent()
          ? new CtxReply.Save(ResourceFile.at(path, resources, context), target.get())
          : new CtxReply.Print(resources.read(context, path));
    } catch (IOException e) {
      return new CtxReply.Fail(String.valueOf(e.getMessage()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new CtxReply.Fail("the download was interrupted");
    }
  }

  Value topology() {
    Topology topology = layout.topology();
    Value.Dict plan = CloudifyJson.of(topology.plan());
    Map<String, Value> counts = new LinkedHashMap<>();
    Stream.of(layout.plan().nodes().keySet(), layout.plan().scalingGroups().keySet())
        .flatMap(Set::stream)
        .forEach(name -> counts.put(name, Value.of(topology.count(name))));
    return Value.Dict.EMPTY
        .with("nodes", plan.get("nodes").orElseThrow())
        .with("scaling_groups", plan.get("scaling_groups").orElseThrow())
        .with("counts", new Value.Dict(counts))
        .with(
            "instances",
            Value.Items.of(topology.instances().stream().map(StableQueries::instance)));
  }

  private static Value instance(NodeInstance instance) {
    return Value.Dict.EMPTY
        .with("id", Value.of(instance.id()))
        .with("node_id", Value.of(instance.nodeId()))
        .with("index", Value.of(instance.index()))
        .with("host_id", instance.hostId().map(Value::of).orElse(Value.none()))
        .with("links", Value.Items.of(instance.links().stream().map(StableQueries::link)))
        .with(
            "scaling_groups",
            Value.Items.of(instance.scalingGroups().stream().map(StableQueries::group)));
  }

  private static Value link(Link link) {
    return new Value.Items(List.of(Value.of(link.relationship()), Value.of(link.targetId())));
  }

  private static Value group(GroupInstance group) {
    return Value.Dict.EMPTY.with("name", Value.of(group.name())).with("id", Value.of(group.id()));
  }
}
