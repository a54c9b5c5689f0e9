package dev.orrery.plugins.script;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.BlueprintResources;
import dev.orrery.spi.plugin.Invocation;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The script that an operation or a workflow names.
 *
 * @param fileName is safe in any shell
 * @param text has lost the byte-order mark and CRLF that an editor may have given it
 */
public record ScriptFile(String fileName, String text, boolean inline) {
  private static final Pattern MANAGER_FOLDER =
      Pattern.compile("(?<![\\w.})])/opt/manager/resources(?=/(blueprints|deployments)\\b)");
  private static final Pattern PLAIN_PATH = Pattern.compile("[\\p{L}\\w./+@-]+");
  private static final Pattern SHEBANG = Pattern.compile("#![ \\t]*(\\S+).*");

  static ScriptFile of(Value.Dict inputs, ResourceReader resources, BlueprintResources blueprint)
      throws IOException, InterruptedException {
    InputMap given = new InputMap("", inputs);
    Optional<String> source = given.string("script_source");
    Optional<String> path = given.string("script_path");
    if (source.isPresent() == path.isPresent()) {
      throw new BadInput("a script needs one of the inputs 'script_path' and 'script_source'");
    } else if (source.isPresent()) {
      return new ScriptFile("script", tidied(source.get()), true);
    }
    return at(path.get(), resources, blueprint);
  }

  /** A file of the blueprint, or one at a URL. */
  public static ScriptFile at(String path, ResourceReader resources, BlueprintResources blueprint)
      throws IOException, InterruptedException {
    try {
      String text = Utf8.decode(resources.read(blueprint, path));
      return new ScriptFile(ResourceReader.fileName(path), tidied(text), false);
    } catch (NoSuchFileException e) {
      throw new BadInput(String.valueOf(e.getMessage()));
    }
  }

  /** The first line tells how the file was saved, so a payload after a script is left whole. */
  private static String tidied(String text) {
    String bare = text.startsWith("\uFEFF") ? text.substring(1) : text;
    boolean windows = bare.startsWith("\r\n", bare.indexOf('\n') - 1);
    return windows && !isBinary(bare) ? bare.replace("\r\n", "\n") : bare;
  }

  private static boolean isBinary(String text) {
    return text.indexOf('\0') >= 0;
  }

  /** The same script, with Orrery's folders where it names those of a Cloudify manager. */
  ScriptFile withFoldersOf(Invocation invocation) throws IOException {
    Matcher named = MANAGER_FOLDER.matcher(text);
    if (!named.find() || isBinary(text)) {
      return this;
    }
    String own = invocation.resourcesFolder().toString();
    if (!PLAIN_PATH.matcher(own).matches()) {
      throw new BadInput(
          ("the script names /opt/manager/resources, and '%s' cannot stand in its place without"
                  + " quotes; use a data folder whose path has no spaces or special characters")
              .formatted(own));
    }
    return new ScriptFile(fileName, named.replaceAll(own), inline);
  }

  /** Adds it to a workspace, and gives its path there. */
  public String writeTo(Workspace workspace) throws IOException, InterruptedException {
    return workspace.write(fileName, Utf8.encode(text));
  }

  /** Whether the system can run the file as it is. */
  boolean runsByItself() {
    return interpreter().isPresent() || isBinary(text);
  }

  /** Refuses a workspace in which this shell script, or its {@code ctx}, cannot start. */
  public void requireRunnableIn(Workspace workspace) {
    if (!workspace.runsPrograms() && (runsByItself() || text.contains("ctx"))) {
      throw new BadInput(
          "the script cannot start: the temporary folder, /var/tmp, the home folder and /dev/shm are"
              + " all mounted noexec, or cannot be written. Name another folder: for a host in"
              + " agent_config.executable_temp_path or process.base_dir, and for the engine's"
              + " machine in -Djava.io.tmpdir");
    }
  }

  /** The program on the {@code #!} line. */
  Optional<String> interpreter() {
    Matcher line = SHEBANG.matcher(text);
    return line.lookingAt() ? Optional.of(line.group(1)) : Optional.empty();
  }

  /** Whether this is Python, if that can be told without parsing it. */
  Optional<Boolean> isPython() {
    Matcher line = SHEBANG.matcher(text);
    if (!inline) {
      return Optional.of(fileName.endsWith(".py"));
    } else if (line.lookingAt()) {
      return Optional.of(line.group().contains("python"));
    }
    // Even with a syntax error, which is better reported by Python than by a shell.
    boolean importsCloudify =
        text.lines().anyMatch(code -> code.matches("(from|import) cloudify\\b.*"));
    return importsCloudify && !text.contains("<<") ? Optional.of(true) : Optional.empty();
  }
}
