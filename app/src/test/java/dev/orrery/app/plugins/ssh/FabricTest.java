package dev.orrery.app.plugins.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.RequiredTools;
import dev.orrery.app.fixture.SshServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FabricTest extends WithSshd {
  private Path withTask(String task, String env, String inputs) throws IOException {
    return blueprint(
        "install_method: none",
        "create:\n  implementation: fabric.fabric_plugin.tasks.%s\n  inputs:\n    fabric_env: {%s}\n%s"
            .formatted(task, env, inputs.indent(4)));
  }

  @Test
  void commandsRunEachInItsOwnShellUpToTheFirstFailure() throws Exception {
    sshd.start();
    Path blueprint =
        withTask(
            "run_commands",
            login("key_filename") + ", shell_env: {word: a $b}, always_use_pty: true",
            """
            commands: ['x=1; echo "first $ON_HOST $word"', 'echo "second [$x]" >&2; exit 7', 'echo third']
            non_recoverable_error_exit_codes: [7]
            """);

    assertThat(cli.run("install", blueprint).exited(1).err()).contains("exited with status 7");

    assertThat(log())
        .containsOnlyOnce("first yes a $b")
        .contains("second []", "fabric_env.always_use_pty is not supported")
        .doesNotContain("third");
  }

  @Test
  void aScriptGetsItsInputsAndCtxInBothSpellings() throws Exception {
    sshd.start();
    script(
        "run.sh",
        "ctx instance runtime-properties seen \"$flag $list $text ${fabric_env-unset} $PWD\"; echo hidden");
    String inputs =
        "script_path: run.sh\nflag: true\nlist: [1]\ntext: a 'b' $c\nhide_output: [stdout]\nprocess: {base_dir: '%s/the base'}"
            .formatted(folder);
    String key = new ObjectMapper().writeValueAsString(Files.readString(sshd.key));

    for (String env :
        List.of(
            "host_string: '%s@127.0.0.1:%d', key_filename: '%s'"
                .formatted(SshServer.USER, sshd.port, sshd.key),
            "host: 127.0.0.1, port: %d, user: %s, connect_kwargs: {pkey: %s}"
                .formatted(sshd.port, SshServer.USER, key))) {
      install(withTask("run_script", env, inputs)).succeeded();

      assertThat(propertiesOfApp().get("seen").asText())
          .isEqualTo("True [1] a 'b' $c unset " + folder + "/the base/work");
      cli.run("uninstall", "site").succeeded();
    }
    assertThat(log()).doesNotContain("hidden");
  }

  @Test
  void sudoTakesThePasswordAndItsProcessCanBeEnded() throws Exception {
    sshd.withAccount().start();
    script(
        "run.sh",
        "ctx instance runtime-properties as \"$(id -un) $text\"; sleep 600 & echo $! >\"$work/pid\"; wait");
    String env =
        "user: %s, port: %d, password: \"%s\", command_timeout: 4"
            .formatted(SshServer.GUEST, sshd.port, SshServer.PASSWORD);
    String inputs = "script_path: run.sh\nuse_sudo: true\ntext: kept";

    assertThat(install(withTask("run_script", env, inputs)).exited(1).err())
        .contains("did not end within 4 s")
        .doesNotContain(SshServer.PASSWORD);

    assertThat(propertiesOfApp().get("as").asText()).isEqualTo("root kept");
    assertThat(runs("pid")).isFalse();
    cli.run("uninstall", "site").succeeded();
    assertThat(
            install(withTask("run_script", env + ", sudo_password: wrong", inputs)).exited(1).err())
        .contains("sudo refused the password");
  }

  @Test
  void fabricOnesCallsWorkWithoutThePackage() throws Exception {
    RequiredTools.assumeInstalled("python3");
    sshd.withAccount().start();
    cli.write("site/helpers.py", "WORD = 'from beside'\n");
    cli.write(
        "site/tasks.py",
        """
        import io
        from cloudify import ctx
        from fabric.api import cd, env, get, put, run, settings, shell_env, sudo
        from fabric.contrib.files import exists
        import helpers

        def go(content):
            put(io.BytesIO(content.encode() + bytes(range(256))), '~/the file', mode=0o640)
            back = io.BytesIO()
            get('the file', back)
            with cd('/usr'), cd('bin'), shell_env(word=helpers.WORD):
                where = run('echo "$PWD $word"')
            with settings(warn_only=True):
                failed = run('exit 3')
            ctx.instance.runtime_properties['seen'] = [
                back.getvalue() == content.encode() + bytes(range(256)), run('stat -c %a "the file"'), where,
                failed.failed, failed.return_code, sudo('id -un'), env.user, exists('~/the file'), exists('/no')]
            run('echo broken; exit 4')
        """);
    String env =
        "user: %s, port: %d, password: \"%s\""
            .formatted(SshServer.GUEST, sshd.port, SshServer.PASSWORD);

    CommandResult outcome =
        install(
                withTask(
                    "run_task",
                    env,
                    "tasks_file: tasks.py\ntask_name: go\ntask_properties: {content: hi}"))
            .exited(1);

    assertThat(outcome.err()).contains("exited with status 4: broken");
    assertThat(propertiesOfApp().get("seen"))
        .hasToString(
            "[true,\"640\",\"/usr/bin from beside\",true,3,\"root\",\"orrery-guest\",true,false]");
    assertThat(sshd.count("Accepted")).isOne();
  }

  @Test
  void aTaskOfTheFabricPackageGetsItsConnection() throws Exception {
    String python = "/usr/bin/python3";
    RequiredTools.assumeSucceeds(
        python + " -c 'import fabric'", "the system's Python has no fabric");
    sshd.start();
    cli.configure("orrery.python.program = " + python);
    cli.write("site/ops/__init__.py", "");
    cli.write(
        "site/ops/web.py",
        """
        from cloudify import ctx
        from fabric2 import task

        @task
        def go(connection, word):
            ctx.instance.runtime_properties['seen'] = connection.run('echo $ON_HOST ' + word).stdout
        """);

    install(
            withTask(
                "run_module_task",
                login("key_filename"),
                "task_mapping: ops.web.go\ntask_properties: {word: hi}"))
        .succeeded();

    assertThat(propertiesOfApp().get("seen").asText()).isEqualTo("yes hi\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "from fabric.api import reboot | Orrery's fabric.api lacks 'reboot'",
        "print 'old' | tasks.py is Python 2",
        "pass | tasks.py has no function 'go'",
        "from fabric.api import run; go = lambda: run('true') | cannot reach 127.0.0.1"
      })
  void whatATaskCannotDoIsNamed(String code, String message) throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli.write("site/tasks.py", code);

    CommandResult outcome =
        install(
            withTask(
                "run_task",
                login("key_filename")
                        .replace("port: " + sshd.port, "port: " + closedPort.getLocalPort())
                    + ", connection_attempts: 1",
                "tasks_file: tasks.py\ntask_name: go"));

    assertThat(outcome.exited(1).err()).contains(message);
  }
}
