package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InheritedEnvironment;
import dev.orrery.plugins.input.InputMap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Completes what a blueprint says about an account from this machine's variables and files. */
public record AccountResolver(InheritedEnvironment inherited) {
  /** The files are read each time, so that a changed password needs no restart. */
  public Account complete(Account stated) {
    Account local = variables().under(jsonFile());
    Optional<String> named = stated.get(Account.Key.CLOUD);
    // A cloud that the blueprint names must not get another cloud's variables.
    return named
        .map(this::cloud)
        .orElseGet(
            () -> local.get(Account.Key.CLOUD).map(this::cloud).orElse(Account.NONE).under(local))
        .under(stated);
  }

  private Account variables() {
    Map<String, Value> values = new HashMap<>();
    for (var variable : inherited.variables().entrySet()) {
      String name = variable.getKey().toLowerCase(Locale.ROOT);
      if (variable.getKey().matches("OS_(?!(AUTH|KWARGS)$).*")) {
        values.put(name.substring("os_".length()), Value.of(variable.getValue()));
      }
    }
    inherited.variable("OS_URL").ifPresent(url -> values.put("neutron_url", Value.of(url)));
    inherited
        .variable("NOVACLIENT_BYPASS_URL")
        .ifPresent(url -> values.put("nova_url", Value.of(url)));
    return Account.in(new InputMap("OS_", new Value.Dict(values)));
  }

  private Account jsonFile() {
    Path file =
        inherited.path(
            inherited.variable("OPENSTACK_CONFIG_PATH").orElse("~/openstack_config.json"));
    return Files.isRegularFile(file) ? Account.in(read(file)) : Account.NONE;
  }

  private Account cloud(String name) {
    InputMap cloud = entry("clouds.yaml", "OS_CLIENT_CONFIG_FILE", name);
    if (!cloud.values().truthy()) {
      throw new BadInput(
          ("no clouds.yaml has the cloud '%s'. It is looked for at OS_CLIENT_CONFIG_FILE, then in the"
                  + " working folder, ~/.config/openstack and /etc/openstack")
              .formatted(name));
    }
    return Account.in(cloud).under(Account.in(entry("secure.yaml", "OS_CLIENT_SECURE_FILE", name)));
  }

  private InputMap entry(String fileName, String variable, String cloud) {
    return Stream.concat(
            inherited.variable(variable).stream(),
            Stream.of("", "~/.config/openstack/", "/etc/openstack/")
                .map(folder -> folder + fileName))
        .map(inherited::path)
        .filter(Files::isRegularFile)
        .findFirst()
        .map(file -> read(file).map("clouds").map(cloud))
        .orElse(new InputMap("", Value.Dict.EMPTY));
  }

  /** A diagnostic would quote the file, which holds passwords. */
  private static InputMap read(Path file) {
    if (Values.read(file).result().orElse(Value.none()) instanceof Value.Dict map) {
      return new InputMap(file + ": ", map);
    }
    throw new BadInput("cannot read %s as a map in YAML or JSON".formatted(file));
  }
}
