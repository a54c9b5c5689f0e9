package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Orrery in a process of its own. Closing it kills that process. */
public final class Child implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String PRLIMIT = "/usr/bin/prlimit";

  private final Process process;
  private final Path out;
  private final Path err;

  Child(List<String> arguments, Map<String, String> environment, Path folder) throws IOException {
    out = Files.createTempFile(folder, "child", ".out");
    err = Files.createTempFile(folder, "child", ".err");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.add("-Dsun.misc.unsafe.memory.access=allow");
    command.add("-Djava.io.tmpdir=" + folder);
    command.add("-Dlauncher.settings=" + Desk.SETTINGS);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("ORRERY_"));
    builder.environment().putAll(environment);
    process = builder.start();
  }

  /** Returns once a script has left a sign, which it must do before the process ends. */
  void runUntil(BooleanSupplier sign) throws IOException, InterruptedException {
    await(() -> sign.getAsBoolean() || !process.isAlive());
    assertThat(sign.getAsBoolean()).as("the sign, after%n%s", Files.readString(err)).isTrue();
  }

  /** What it has printed to standard error so far. */
  String err() {
    return read(err);
  }

  String out() {
    return read(out);
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void signal(String name) throws IOException, InterruptedException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
    assertThat(kill.waitFor()).isZero();
  }

  /** Writes beyond so many bytes of any file fail, as on a full disk. */
  void limitFiles(String bytes) throws IOException, InterruptedException {
    assumeTrue(Files.isExecutable(Path.of(PRLIMIT)), "prlimit is not installed");
    Process limit =
        new ProcessBuilder(PRLIMIT, "--pid=" + process.pid(), "--fsize=" + bytes + ":").start();
    assertThat(limit.waitFor()).isZero();
  }

  /** A signal that this process ignores is ignored by its children too. */
  static boolean heeds(String signal) throws IOException, InterruptedException {
    return new ProcessBuilder("sh", "-c", "kill -" + signal + " $$").start().waitFor() != 0;
  }

  Outcome outcome() throws IOException, InterruptedException {
    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as("ended").isTrue();
    return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  /** A dead process that nobody has reaped has no command. */
  public static void awaitGone(String pid) throws InterruptedException {
    await(
        () ->
            ProcessHandle.of(Long.parseLong(pid.strip()))
                .flatMap(each -> each.info().command())
                .isEmpty());
  }

  public static void await(BooleanSupplier condition) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("the time spent waiting").isBefore(deadline);
      Thread.sleep(10);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
