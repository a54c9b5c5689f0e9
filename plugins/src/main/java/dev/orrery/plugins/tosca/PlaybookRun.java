package dev.orrery.plugins.tosca;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.machine.Machines;
import dev.orrery.plugins.process.JobExit;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.ssh.RemoteHost;
import dev.orrery.plugins.ssh.RemoteWorkspace;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.spi.plugin.Outcome;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * One run of the real {@code ansible-playbook}, on this machine. Its outputs are its {@code
 * set_stats}.
 */
record PlaybookRun(ImplementationRun implementation, Machines machines, String program) {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "ANSIBLE_STDOUT_CALLBACK", "default",
          "ANSIBLE_CALLBACK_RESULT_FORMAT", "json",
          "ANSIBLE_SHOW_CUSTOM_STATS", "1",
          "ANSIBLE_NOCOLOR", "1",
          "ANSIBLE_NOCOWS", "1",
          // Relative to the run's own folder, since a socket's path has at most 108 bytes.
          "ANSIBLE_SSH_CONTROL_PATH", ".orrery-ssh-%%C",
          "LC_ALL", "C.UTF-8");

  /** Runs its arguments, and then closes the shared connections, which leave the process group. */
  private static final String CLOSING_CONNECTIONS =
      """
      trap : TERM
      "$@"
      set -- $?
      for socket in .orrery-ssh-*; do
        [ ! -S "$socket" ] || ssh -F /dev/null -S "$socket" -O exit opera 2>/dev/null
      done
      exit "$1"
      """;

  Outcome run() throws InterruptedException {
    Optional<RemoteHost> host = implementation.host(machines.hosts());
    if (host.isEmpty()) {
      Inventory local = (staging, folder) -> AnsibleInventory.local();
      return machines.here(
          implementation.call(),
          here -> withArtifacts(here, any -> runIn(here, /* isLocal= */ true, local)));
    }
    // Orrery's own connection waits for a host that boots, and checks its key.
    return machines.on(
        host.get(),
        implementation.location(host.get()),
        there -> {
          List<String> keys = ((RemoteWorkspace) there).hostKeys();
          Inventory remote =
              (staging, folder) -> AnsibleInventory.remote(host.get(), keys, staging, folder);
          Machines.Work<Workspace> play = here -> runIn(here, /* isLocal= */ false, remote);
          return withArtifacts(there, any -> machines.here(implementation.call(), play));
        });
  }

  private interface Inventory {
    Value staged(FileStaging staging, String folder) throws IOException, InterruptedException;
  }

  private Outcome withArtifacts(Workspace target, Machines.Work<Workspace> work)
      throws IOException, InterruptedException {
    FileStaging staging = new FileStaging(target);
    staging.putAtLocations(implementation);
    staging.finish();
    Outcome outcome = work.in(target);
    staging.removeFromLocations(implementation);
    return outcome;
  }

  private Outcome runIn(Workspace here, boolean isLocal, Inventory inventory)
      throws IOException, InterruptedException {
    // Unlike a download folder, the workspace's own never outlasts the attempt.
    String own = StringUtils.substringBeforeLast(here.write("inventory.json", new byte[0]), "/");
    // Only a local play can leave a server here. A jump host's ssh, still ending, would look like
    // one.
    String folder = isLocal ? here.newDownloadFolder() : own + "/play";
    String inputs =
        here.write(
            "inputs.json",
            Utf8.encode(
                ValueJson.plain(
                    Sensitives.mapLeaves(implementation.inputsIn(folder), PlaybookRun::asText))));
    FileStaging staging = new FileStaging(here);
    staging.putBeside(implementation, folder);
    staging.put(
        own + "/inventory.json",
        Utf8.encode(ValueJson.write(inventory.staged(staging, own))),
        "600");
    staging.finish();

    Map<String, String> environment = new HashMap<>(ENVIRONMENT);
    environment.put("ANSIBLE_SSH_CONTROL_PATH_DIR", own);
    List<String> command =
        List.of(
            "/bin/sh",
            "-c",
            CLOSING_CONNECTIONS,
            "sh",
            program,
            "-i",
            own + "/inventory.json",
            "-e",
            "@" + inputs,
            folder + "/" + implementation.script().fileName());
    PlayLog log = new PlayLog(implementation.call());
    JobExit exit =
        here.run(
            ProcessJob.of(command)
                .with(environment)
                .in(Optional.of(folder))
                .needing(Optional.of(program)),
            log);
    if (exit.obstacle().isPresent()) {
      return Outcome.aborted(
          "a playbook needs %s, which is not installed or not on PATH. It comes with ansible-core"
              .formatted(program));
    }
    if (exit.status() == 0 && log.matchedNoHost()) {
      return Outcome.aborted(
          "the playbook matched no host, and ran nothing. Its only host is 'opera': write 'hosts: all'");
    }
    return exit.status() == 0
        ? OutputWriter.of(implementation).store(log.stats())
        : Outcome.failed(log.failure(exit.status()));
  }

  /** Ansible would run whatever stands between braces in an input. */
  private static Value asText(Value leaf) {
    return leaf instanceof Value.Text text && text.value().contains("{")
        ? Value.Dict.EMPTY.with("__ansible_unsafe", leaf)
        : leaf;
  }
}
