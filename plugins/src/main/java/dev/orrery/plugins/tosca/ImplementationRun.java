package dev.orrery.plugins.tosca;

import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.tosca.ImplementationInputs;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.ResourceFile;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InheritedEnvironment;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.input.LocalPaths;
import dev.orrery.plugins.script.ScriptFile;
import dev.orrery.plugins.ssh.LoginOptions;
import dev.orrery.plugins.ssh.RemoteHost;
import dev.orrery.plugins.ssh.RemoteHosts;
import dev.orrery.plugins.ssh.RemoteLocation;
import dev.orrery.spi.plugin.Invocation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * A script or a playbook, with all that one attempt gives it.
 *
 * @param settings the operation's settings, such as {@code ssh.user}
 * @param inputs the template's own
 */
record ImplementationRun(
    Invocation call,
    ScriptFile script,
    List<InputFile> files,
    ImplementationInputs added,
    InputMap settings,
    Value.Dict inputs)
    implements AutoCloseable {
  /** A dependency or an artifact. One with a location goes there, and not beside the script. */
  record InputFile(ImplementationInputs.File planned, ResourceFile resource) {
    Optional<String> location() {
      return planned.location().map(place -> place.asWritten().display());
    }
  }

  static ImplementationRun of(Invocation call, ResourceReader resources)
      throws IOException, InterruptedException {
    Map<String, Value> own = new LinkedHashMap<>();
    Map<String, Value> prefixed = new LinkedHashMap<>();
    for (var input : call.inputs().without("script_path").entries().entrySet()) {
      String name = Strings.CS.removeStart(input.getKey(), ImplementationInputs.PREFIX);
      (name.equals(input.getKey()) ? own : prefixed).put(name, input.getValue());
    }
    ImplementationInputs added = ImplementationInputs.of(call.inputs());
    List<InputFile> files = new ArrayList<>();
    try {
      for (ImplementationInputs.File file : added.files()) {
        ResourceFile resource = open(file.path(), call, resources);
        files.add(new InputFile(file, resource));
        verify(file, resource.content());
      }
      return new ImplementationRun(
          call,
          ScriptFile.at(InputMap.inputsOf(call).required("script_path"), resources, call),
          files,
          added,
          new InputMap("", new Value.Dict(prefixed)),
          new Value.Dict(own));
    } catch (IOException | InterruptedException | RuntimeException e) {
      files.forEach(file -> file.resource().close());
      throw e;
    }
  }

  private static ResourceFile open(String path, Invocation call, ResourceReader resources)
      throws IOException, InterruptedException {
    try {
      return ResourceFile.at(path, resources, call);
    } catch (NoSuchFileException e) {
      throw new BadInput(String.valueOf(e.getMessage()));
    }
  }

  private static void verify(ImplementationInputs.File file, FileContent content)
      throws IOException {
    Optional<String> checksum = file.checksum();
    if (checksum.isEmpty()) {
      return;
    }
    try (InputStream bytes = content.open()) {
      MessageDigest hash = MessageDigest.getInstance(file.checksumAlgorithm().orElse("SHA-256"));
      new DigestInputStream(bytes, hash).transferTo(OutputStream.nullOutputStream());
      String actual = HexFormat.of().formatHex(hash.digest());
      if (!actual.equalsIgnoreCase(checksum.get())) {
        throw new BadInput(
            "the artifact '%s' has the checksum %s, not %s"
                .formatted(file.path(), actual, checksum.get()));
      }
    } catch (NoSuchAlgorithmException e) {
      throw new BadInput(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void close() {
    files.forEach(file -> file.resource().close());
  }

  /** The inputs, with the path of each artifact's copy in this folder. */
  Value.Dict inputsIn(String folder) {
    return (Value.Dict) Sensitives.mapLeaves(inputs, leaf -> withPaths(leaf, folder));
  }

  private Value withPaths(Value leaf, String folder) {
    if (!(leaf instanceof Value.Text text)) {
      return leaf;
    }
    String result = text.value();
    for (ImplementationInputs.File file : added.files()) {
      String copy = folder + "/" + StringUtils.substringBefore(file.name(), '/');
      result = result.replace(file.placeholder(), copy);
    }
    return Value.of(result);
  }

  /** Its host, unless it runs in the engine. */
  Optional<RemoteHost> host(RemoteHosts hosts) {
    InputMap ssh = ssh();
    Stream<Value> planned = added.addresses().stream().map(each -> each.asWritten());
    return Stream.concat(ssh.get("address").stream(), planned.filter(Value::truthy))
        .map(Value::display)
        .findFirst()
        .filter(address -> !address.equals("localhost"))
        .map(address -> hosts.at(address, login(ssh), asInXopera(), call));
  }

  private static LoginOptions login(InputMap ssh) {
    return LoginOptions.in(ssh, "key", "port").or(LoginOptions.in(ssh, "key_filename", "port"));
  }

  RemoteLocation location(RemoteHost host) {
    Optional<RemoteLocation.Sudo> sudo =
        Optional.of(new RemoteLocation.Sudo("root", host.login().password()))
            .filter(any -> ssh().isOn("use_sudo"));
    return new RemoteLocation(Optional.empty(), Optional.empty(), sudo, Optional.empty());
  }

  private InputMap ssh() {
    Map<String, Value> ssh = new HashMap<>();
    settings
        .values()
        .entries()
        .forEach((name, value) -> ssh.put(Strings.CS.removeStart(name, "ssh."), value));
    return new InputMap("ssh.", new Value.Dict(ssh));
  }

  /** For what neither the template nor the engine's settings say. */
  private LoginOptions asInXopera() {
    InheritedEnvironment inherited = InheritedEnvironment.by(call);
    Stream<String> usual =
        Stream.of("ed25519", "ecdsa", "rsa")
            .map(type -> "~/.ssh/id_" + type)
            .filter(file -> Files.isReadable(LocalPaths.of(file)));
    Optional<String> key = inherited.variable("OPERA_SSH_IDENTITY_FILE").or(usual::findFirst);
    return new LoginOptions(
        Optional.of(inherited.variable("OPERA_SSH_USER").orElse("centos")),
        Optional.empty(),
        key,
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }
}
