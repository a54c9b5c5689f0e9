package dev.orrery.plugins.tosca;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.ssh.RemoteHost;
import dev.orrery.plugins.ssh.SshLogin;
import dev.orrery.plugins.text.Utf8;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Ansible's inventory of one host, {@code opera}, which is what xOpera's playbooks expect. */
final class AnsibleInventory {
  /** Ansible shares a connection only if it sees this on the command line. */
  private static final String SHARING = "-o ControlMaster=auto -o ControlPersist=60s";

  private AnsibleInventory() {}

  static Value local() {
    return of(
        Value.Dict.EMPTY
            .with("ansible_connection", Value.of("local"))
            .with("ansible_host", Value.of("localhost"))
            .with("ansible_python_interpreter", Value.of("{{ ansible_playbook_python }}")));
  }

  /**
   * OpenSSH gets the same way in as Orrery's own connection, and trusts only the keys that it did.
   *
   * @param hostKeys the host's, then its jump hosts'
   * @param folder where the files for OpenSSH go
   */
  static Value remote(RemoteHost host, List<String> hostKeys, FileStaging staging, String folder)
      throws IOException, InterruptedException {
    SshLogin login = host.login();
    StringBuilder config = new StringBuilder();
    StringBuilder known = new StringBuilder();
    List<SshLogin> hops = login.hops();
    for (int index = 0; index < hops.size(); index++) {
      SshLogin hop = hops.get(index);
      Optional<byte[]> key = host.unlockedKeyOf(hop);
      if (key.isEmpty()) {
        throw new Refusal(Refusal.Reason.UNSUPPORTED, "a playbook needs a key to log in as " + hop);
      } else if (!(hop.user() + hop.host()).matches("[\\w.:@$-]+")) {
        throw new BadInput(
            "'%s' is no user at a host that OpenSSH could be told of".formatted(hop));
      }
      staging.put(folder + "/key-" + index, key.get(), "600");
      known.append("hop-%d %s\n".formatted(index, hostKeys.get(index).strip()));
      config.append(
          """
          Host %s
            HostName %s
            Port %d
            User %s
            IdentityFile "%s/key-%6$d"
            HostKeyAlias hop-%6$d
            ProxyJump %7$s
          """
              .formatted(
                  index == 0 ? hop.host() : "hop-" + index,
                  hop.host(),
                  hop.port(),
                  hop.user(),
                  folder,
                  index,
                  hop.jump().isPresent() ? "hop-" + (index + 1) : "none"));
    }
    config.append(
        """
        Host *
          IdentitiesOnly yes
          StrictHostKeyChecking yes
          UserKnownHostsFile "%s/known"
        """
            .formatted(folder));
    staging.put(folder + "/config", Utf8.encode(config.toString()), "600");
    staging.put(folder + "/known", Utf8.encode(known.toString()), "600");
    return of(
        Value.Dict.EMPTY
            .with("ansible_host", Value.of(login.host()))
            .with("ansible_user", Value.of(login.user()))
            .with(
                "ansible_ssh_args",
                Value.of(SHARING + " -F " + ProcessJob.quote(folder + "/config"))));
  }

  private static Value of(Value.Dict variables) {
    return ValuePath.of("all", "hosts", "opera").set(Value.Dict.EMPTY, variables);
  }
}
