package acme;

import com.typesafe.config.Config;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.plugin.PluginProvider;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;

/** The classes that ExtensionsTest compiles, and packs into jars. */
public final class Acme {
  public static class Library {
    static String operation() {
      return "hello";
    }
  }

  public static class NeedsLibrary extends Greet {
    final String operation = Library.operation();
  }

  public static class Greet implements Workflow {
    public String name() {
      return "greet";
    }

    public Next next(WorkflowContext context) {
      requireOwnLoader();
      if (!context.earlier().isEmpty()) {
        return Next.endingAs(context.earlier().get(0));
      }
      Schedule.Builder schedule = Schedule.builder();
      for (var instance : context.layout().instances()) {
        schedule.add(instance.id(), List.of(Step.run(Library.operation())));
      }
      return Next.phase("greet", schedule.build());
    }
  }

  public static class Wave extends Greet {
    public String name() {
      return "wave";
    }
  }

  public static class Closing implements PluginProvider {
    public List<Plugin> plugins(Config settings) {
      Path work = Path.of(settings.getString("orrery.extensions.settings.work"));
      return List.of(
          new Greeter(work) {
            public void close() {
              work.resolve("closed").toFile().mkdir();
            }
          });
    }
  }

  public static class Install extends Greet {
    public String name() {
      return "install";
    }
  }

  public static class Greeters implements PluginProvider {
    public List<Plugin> plugins(Config settings) {
      return List.of(new Greeter(Path.of(settings.getString("orrery.extensions.settings.work"))));
    }
  }

  public static class Greeter implements Plugin {
    private final Path work;

    Greeter(Path work) {
      this.work = work;
    }

    public String name() {
      return "greeter";
    }

    public Outcome run(Invocation call) throws Exception {
      requireOwnLoader();
      while (Files.exists(work.resolve("hold"))) {
        Thread.sleep(20);
      }
      Files.writeString(
          work.resolve("trace"), "hello\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      return Outcome.done();
    }

    public Optional<Workflow> workflow(String task) {
      return Optional.of(new Greet());
    }
  }

  public static class Script extends Greeter {
    public Script() {
      super(null);
    }

    public String name() {
      return "script";
    }
  }

  static void requireOwnLoader() {
    if (Thread.currentThread().getContextClassLoader() != Acme.class.getClassLoader()) {
      throw new IllegalStateException("the thread has another class loader");
    }
  }
}
