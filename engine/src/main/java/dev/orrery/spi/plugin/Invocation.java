package dev.orrery.spi.plugin;

import dev.orrery.api.LogLevel;
import dev.orrery.api.Plugins;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One attempt at one operation. It may be used from any thread, until the attempt ends. */
public interface Invocation extends BlueprintResources {
  /** The operation's full name, such as {@code cloudify.interfaces.lifecycle.create}. */
  String operation();

  /** What the blueprint calls the operation's plugin. */
  String plugin();

  /** The fields of each plugin that the blueprint declares, by what it calls them. */
  Map<String, Value.Dict> declaredPlugins();

  /**
   * The fields of each property that the operation's plugin declares. Those that its import has set
   * have a {@code value}, which is evaluated.
   */
  default Value.Dict pluginProperties() {
    return Value.Dict.EMPTY;
  }

  /** The blueprint's {@code resource_tags}, evaluated. */
  default Value.Dict resourceTags() {
    return Value.Dict.EMPTY;
  }

  /** What the blueprint maps the operation to, without the plugin's name. */
  String task();

  /** The operation's inputs, evaluated for this attempt. */
  Value.Dict inputs();

  /** What the operation is about. */
  Subject subject();

  /** The host that the operation is to run on; none if it runs where the engine does. */
  Optional<InstanceHandle> agentHost();

  /** The deployment's instances of a node type and of those that derive from it, for reading. */
  List<InstanceHandle> instancesOfType(String type);

  /** As {@link Plugins#providerContext} gives it, in clear. */
  Value.Dict providerContext();

  String deploymentId();

  String blueprintId();

  String executionId();

  String workflowId();

  /** How many retries came before this attempt; 0 for the first. */
  int retryNumber();

  /** The most retries there will be; -1 for no limit. */
  int maxRetries();

  /** The same for every attempt at this step, until its execution ends, and for nothing else. */
  String idempotencyKey();

  /** Whether the attempt before this one was cut off, so that its work may be partly done. */
  boolean followsInterruption();

  /** How long it is since the first {@link Outcome.Await} of this try. A retry begins at zero. */
  Duration waited();

  Neighbourhood neighbourhood();

  /**
   * This machine's copy of the deployment's private folder. Its changes are stored before the
   * attempt's outcome is, and it lasts until the deployment is purged.
   */
  default Path workFolder() throws IOException {
    throw new IOException("this invocation has no working folder");
  }

  /** A copy of a blueprint's files on this machine, for this instance. Changes are not saved. */
  default Path blueprintFolder(String blueprintId) throws IOException {
    throw new IOException("this invocation has no folder of blueprints");
  }

  /**
   * What stands for a Cloudify manager's {@code /opt/manager/resources}. It has the {@link
   * #workFolder} as {@code deployments/TENANT/ID}, and a copy of the deployment's blueprint as
   * {@code blueprints/TENANT/ID}.
   */
  default Path resourcesFolder() throws IOException {
    throw new IOException("this invocation has no folder of resources");
  }

  /** A name for the deployment's folder on another machine, which no later deployment gets. */
  default String workFolderName() throws IOException {
    return String.valueOf(workFolder().getFileName());
  }

  /**
   * The value with a {@linkplain Sensitives mark} on each part that holds something sensitive, for
   * handing it to the engine through the {@link #neighbourhood}. A plugin is given everything in
   * clear, and what it logs, returns or stores is searched without this. To make something new
   * sensitive, store or return it with a mark of your own.
   */
  Value marked(Value value);

  /** The value in clear. Its marked parts are searched for from now on, as a sensitive input is. */
  Value revealed(Value value);

  /** Adds a line to the operation's log. */
  void log(LogLevel level, String message);

  /**
   * Stores the changes made so far to the instance that runs the operation, and returns when they
   * are durable: a cloud resource's id, the moment it is known. It does nothing once the attempt
   * has written to the other end of a relationship, or has met another writer: all its changes then
   * wait for its end.
   */
  void checkpoint() throws InterruptedException;

  /**
   * As {@link #checkpoint}, but for both ends of a relationship, which change together.
   *
   * @return false if nothing was stored, because another operation has changed what this one read
   *     and wrote. {@link RuntimeProperties#reload} then allows another try.
   */
  default boolean commit() throws InterruptedException {
    checkpoint();
    return true;
  }

  /**
   * Returns at once, and has a {@link #commit} follow within a second, if there are changes to the
   * instance that runs the operation. An attempt that ends sooner needs no write of its own for it.
   */
  default void commitSoon() {}

  /**
   * Stops the clock of the operation's time-out, for preparing what the operation needs. That work
   * must have a limit of its own. A kill still interrupts it.
   */
  default Pause pauseTimeout() {
    return () -> {};
  }

  /** A time that does not count towards the time-out. */
  interface Pause {
    /** Is to be called once, however the work has ended. */
    void end();
  }

  /**
   * For the last moment before something that cannot be undone. On a node that has stood still for
   * so long that another may have taken over, it waits until that is known, and is interrupted if
   * so.
   */
  void confirmTurn() throws InterruptedException;
}
