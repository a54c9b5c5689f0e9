package dev.orrery.plugins.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.imports.AllowedUrls;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Neighbourhood;
import dev.orrery.spi.plugin.PluginCode;
import dev.orrery.spi.plugin.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An attempt in memory. */
public final class TestInvocation implements Invocation {
  private record Line(LogLevel level, String message) {}

  final TestInstance instance = new TestInstance("app");
  final List<Value.Dict> checkpoints = new ArrayList<>();
  public Subject subject = new Subject.OfNode(instance);

  private final Map<String, byte[]> files = new HashMap<>();
  private final List<Line> log = new ArrayList<>();
  private Value.Dict inputs = Value.Dict.EMPTY;

  static TestInvocation shell(String body) {
    return script("op.sh", "#!/bin/sh\n" + body);
  }

  static TestInvocation python(String body) {
    return script("op.py", "from cloudify import ctx\n" + body);
  }

  static TestInvocation script(String path, String text) {
    return new TestInvocation().file(path, text).input("script_path", path);
  }

  /** JSON, with single quotes for double ones. */
  public static Value.Dict dict(String json) {
    return (Value.Dict) ValueJson.parse(json.replace('\'', '"'));
  }

  TestInvocation file(String path, String text) {
    return file(path, text.getBytes(UTF_8));
  }

  TestInvocation file(String path, byte[] content) {
    files.put(path, content);
    return this;
  }

  TestInvocation input(String name, Object text) {
    inputs = inputs.with(name, Value.of(text.toString()));
    return this;
  }

  TestInvocation withInputs(String json) {
    inputs = inputs.withAll(dict(json));
    return this;
  }

  synchronized List<String> logged(LogLevel level) {
    return log.stream().filter(line -> line.level() == level).map(Line::message).toList();
  }

  List<String> out() {
    return logged(LogLevel.INFO);
  }

  List<String> err() {
    return logged(LogLevel.WARNING);
  }

  synchronized String awaitFirstLine() throws InterruptedException {
    while (out().isEmpty()) {
      wait();
    }
    return out().get(0);
  }

  @Override
  public synchronized void log(LogLevel level, String message) {
    log.add(new Line(level, message));
    notifyAll();
  }

  @Override
  public String operation() {
    return "cloudify.interfaces.lifecycle.create";
  }

  @Override
  public String task() {
    return "script_runner.tasks.run";
  }

  @Override
  public Value.Dict inputs() {
    return inputs;
  }

  @Override
  public Subject subject() {
    return subject;
  }

  @Override
  public String deploymentId() {
    return "shop";
  }

  @Override
  public String blueprintId() {
    return "plan";
  }

  @Override
  public String executionId() {
    return "run-1";
  }

  @Override
  public String workflowId() {
    return "install";
  }

  @Override
  public int retryNumber() {
    return 0;
  }

  @Override
  public int maxRetries() {
    return 5;
  }

  @Override
  public String idempotencyKey() {
    return "key";
  }

  @Override
  public Value marked(Value value) {
    return value;
  }

  @Override
  public Duration waited() {
    return Duration.ZERO;
  }

  @Override
  public Neighbourhood neighbourhood() {
    throw new UnsupportedOperationException("there is no engine here");
  }

  @Override
  public boolean followsInterruption() {
    return false;
  }

  @Override
  public Optional<byte[]> resource(String path) {
    return Optional.ofNullable(files.get(path));
  }

  @Override
  public void checkpoint() {
    checkpoints.add(instance.runtime);
  }

  @Override
  public AllowedUrls allowedUrls() {
    return AllowedUrls.ANY;
  }

  @Override
  public void confirmTurn() {}

  @Override
  public String plugin() {
    return "script";
  }

  @Override
  public Map<String, Value.Dict> declaredPlugins() {
    return Map.of();
  }

  @Override
  public Optional<PluginCode> codeOf(String plugin) {
    return Optional.empty();
  }

  @Override
  public Optional<InstanceHandle> agentHost() {
    return Optional.empty();
  }

  @Override
  public Value.Dict providerContext() {
    return Value.Dict.EMPTY;
  }

  @Override
  public Value revealed(Value value) {
    return value;
  }

  @Override
  public List<InstanceHandle> instancesOfType(String type) {
    return List.of();
  }
}
