package dev.orrery.plugins.python;

import com.typesafe.config.Config;
import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.LocalPaths;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.process.Exit;
import dev.orrery.plugins.process.Job;
import dev.orrery.plugins.process.Printed;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.PluginCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.lang3.StringUtils;

/** This machine's virtual environments: one for each plugin's code, built when first needed. */
public final class Environments {
  private final Path root;
  private final boolean systemPackages;
  private final List<String> pipArguments;

  /** Reads the settings under {@code orrery.python}. */
  public Environments(Config settings) {
    Config python = settings.getConfig("orrery.python");
    root = LocalPaths.at(python, "environments");
    systemPackages = python.getBoolean("system-site-packages");
    pipArguments = python.getStringList("pip-arguments");
  }

  /** A built one. */
  public record Built(Path folder) {
    public String interpreter() {
      return folder.resolve("venv/bin/python").toString();
    }

    /** A zip of its packages, for a host. */
    byte[] packages() throws IOException {
      return Files.readAllBytes(folder.resolve("packages.zip"));
    }
  }

  /**
   * The environment for this code. Several threads and processes may ask at once.
   *
   * @param declaration the plugin's fields in the blueprint
   * @param here a workspace on this machine
   */
  public Built of(PluginCode code, Value.Dict declaration, Workspace here)
      throws IOException, InterruptedException {
    Value.Dict recipe =
        Value.Dict.EMPTY
            .with("code", Value.of(code.digest().hex()))
            .with("python", Value.of(here.python()))
            .with("system_packages", Value.of(systemPackages))
            .with("pip", new Value.Items(pipArguments.stream().map(Value::of).toList()))
            .with(
                "install_arguments",
                Value.of(new Settings("", declaration).text("install_arguments").orElse("")));
    byte[] json = Utf8.encode(ValueJson.write(recipe));
    Built built = new Built(root.resolve(Digest.of(json).hex().substring(0, 32)));
    // An upgrade of Python leaves the link to the interpreter broken.
    if (Files.exists(built.folder().resolve("ready"))
        && Files.exists(Path.of(built.interpreter()))) {
      return built;
    }
    Job job =
        Job.of(
                Python.command(
                    here,
                    here.python(),
                    "build_environment.py",
                    built.folder().toString(),
                    here.write("recipe.json", json),
                    here.write("plugin.zip", zipOf(code))))
            .needing(Optional.of(here.python()))
            .joiningOutput(true);
    Printed printed = new Printed();
    Exit exit = here.run(job, printed);
    if (exit.obstacle().isPresent()) {
      throw new BadInput(
          "the plugin needs %s, which is not installed or not on PATH".formatted(here.python()));
    } else if (exit.status() != 0) {
      throw new IOException(
          "cannot build the environment of the plugin '%s': %s"
              .formatted(code.name(), StringUtils.right(printed.out().strip(), 1500)));
    }
    return built;
  }

  private static byte[] zipOf(PluginCode code) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, Supplier<byte[]>> file : code.files().entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue().get());
      }
    }
    return bytes.toByteArray();
  }
}
