package dev.orrery.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.app.cli.Cli;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.InterruptHandler;
import dev.orrery.app.cli.session.ProcessContext;
import dev.orrery.app.support.Logging;
import dev.orrery.app.terminal.Terminal;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The process that {@code bin/orrery} starts. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    if (List.of(arguments).contains("--debug")) {
      Logging.turnOn(Logging.Format.TEXT, true);
    } else {
      Logging.silence();
    }
    // Every later thread inherits it, and Pekko takes it from there.
    Thread.currentThread().setContextClassLoader(new WithoutManifests());
    HeapWatch.start();
    // Picocli reads these once, when it loads.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.setProperty("picocli.disable.closures", "true");

    InterruptHandler interruption =
        new InterruptHandler(
            listener ->
                CtrlC.trap(
                    () -> {
                      if (!listener.getAsBoolean()) {
                        System.exit(CommandFailure.INTERRUPTED);
                      }
                    }));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(interruption), "interruption"));
    Terminal terminal =
        new Terminal(
            writerTo(FileDescriptor.out),
            writerTo(FileDescriptor.err),
            Boolean.getBoolean("launcher.terminal"));
    ProcessContext process =
        new ProcessContext(
            System.getProperty("launcher.command", "orrery"),
            List.of(arguments),
            System.getenv(),
            Optional.ofNullable(System.getProperty("launcher.settings")).map(Path::of),
            System.in,
            terminal,
            interruption);
    System.exit(Cli.run(process));
  }

  /** The JVM's own status after a signal would tell a service manager of a failure. */
  private static void stop(InterruptHandler interruption) {
    interruption.raiseAndWait();
    if (interruption.endedNormally()) {
      Runtime.getRuntime().halt(0);
    }
  }

  private static Writer writerTo(FileDescriptor descriptor) {
    return new BufferedWriter(new OutputStreamWriter(new FileOutputStream(descriptor), UTF_8));
  }
}
