package dev.orrery.plugins.python;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.process.CapturedOutput;
import dev.orrery.plugins.process.JobExit;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.PackageIdentity;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.lang3.StringUtils;

/** Has {@code build_environment.py} work on a plugin's files, on this machine. */
final class PluginBuilder {
  private static final String WARNING = "orrery-warning: ";

  private final Value.Dict options;
  private final long seconds;

  /** Reads the settings that stand under {@code orrery.python}. */
  PluginBuilder(Config python) {
    options =
        Value.Dict.EMPTY
            .with("system_packages", Value.of(python.getBoolean("system-site-packages")))
            .with("install_requirements", Value.of(python.getBoolean("install-requirements")))
            .with(
                "pip_arguments", Value.Items.texts(python.getStringList("pip-arguments").stream()));
    seconds = python.getDuration("build-timeout").toSeconds();
    if (seconds < 1 || seconds > Integer.MAX_VALUE) {
      throw new ConfigException.BadValue(
          "orrery.python.build-timeout", "it must be between 1 s and 68 years");
    }
  }

  /** What a build depends on, besides the plugin's files and the interpreter. */
  Value.Dict recipe(PackageIdentity known, String installArguments) {
    return options
        .with("name", known.name().map(Value::of).orElse(Value.none()))
        .with("version", known.version().map(Value::of).orElse(Value.none()))
        .with("install_arguments", Value.of(installArguments));
  }

  void build(
      Value.Dict recipe,
      Map<String, ? extends Supplier<byte[]>> files,
      Path folder,
      Workspace here,
      Consumer<String> warnings)
      throws IOException, InterruptedException {
    CapturedOutput printed =
        new CapturedOutput(
            line -> {
              if (line.startsWith(WARNING)) {
                warnings.accept(line.substring(WARNING.length()));
              }
            });
    run(recipe, files, here, printed, "build", folder.toString());
  }

  PackageIdentity identify(Map<String, FileContent> files, PackageIdentity known, Workspace here)
      throws IOException, InterruptedException {
    CapturedOutput printed = new CapturedOutput();
    run(recipe(known, ""), files, here, printed, "describe", "");
    Value.Dict said = (Value.Dict) ValueJson.parse(printed.out());
    return new PackageIdentity(
        said.get("name").filter(Value::truthy).map(Value::display),
        said.get("version").filter(Value::truthy).map(Value::display));
  }

  private void run(
      Value.Dict recipe,
      Map<String, ? extends Supplier<byte[]>> files,
      Workspace here,
      CapturedOutput printed,
      String task,
      String folder)
      throws IOException, InterruptedException {
    String archive = here.write("plugin.zip", new byte[0]);
    List<String> executables = zip(files, Path.of(archive));
    Value.Dict whole =
        recipe
            .with("executables", Value.Items.texts(executables.stream()))
            .with("seconds", Value.of(seconds));
    String json = here.write("recipe.json", Utf8.encode(ValueJson.write(whole)));
    ProcessJob job = ProcessJob.of(PythonRuntime.builder(here, task, json, archive, folder));
    JobExit exit = here.run(job.needing(Optional.of(here.python())), printed);
    if (exit.obstacle().isPresent()) {
      throw new BadInput(
          "the plugin needs %s, which is not installed or not on PATH".formatted(here.python()));
    } else if (exit.status() != 0) {
      String said = StringUtils.right(printed.err().replace(WARNING, "").strip(), 3000);
      throw new IOException(said.isEmpty() ? "Python ended with status " + exit.status() : said);
    }
  }

  /** In a zip, names do not depend on the JVM's locale. Gives those of the executable files. */
  private static List<String> zip(Map<String, ? extends Supplier<byte[]>> files, Path target)
      throws IOException {
    List<String> executables = new ArrayList<>();
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, ? extends Supplier<byte[]>> each : files.entrySet()) {
        FileContent file = FileContent.of(each.getValue());
        zip.putNextEntry(new ZipEntry(each.getKey()));
        try (InputStream content = file.open()) {
          content.transferTo(zip);
        }
        if (file.isExecutable()) {
          executables.add(each.getKey());
        }
      }
    }
    return executables;
  }
}
