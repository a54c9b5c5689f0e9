package dev.orrery.app.tosca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.RequiredTools;
import dev.orrery.app.fixture.SshServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class ToscaTest extends WithTosca {
  @Test
  void theExampleInstallsScalesRunsItsWorkflowAndSurvivesCrashes() throws Exception {
    RequiredTools.assumeInstalled("ansible-playbook");
    Path example = CliFixture.PROJECT.resolve("examples/tosca");
    Path ledger = folder.resolve("{{ it's }}/ledger.txt");

    assertThat(
            cli.run("install", example, "-d", "site", "-i", "folder=" + ledger.getParent())
                .succeeded()
                .out())
        .contains("ledger.txt");
    execute("scale", "-p", "scalable_entity_name=worker").succeeded();
    execute("stocktake", "-p", "reason=lunch").succeeded();

    assertThat(Files.readAllLines(ledger))
        .map(line -> line.substring(line.indexOf(' ') + 1))
        .containsExactly(
            "starts",
            "starts",
            "starts",
            "pauses for lunch",
            "pauses for lunch",
            "pauses for lunch",
            "goes on",
            "goes on",
            "goes on");
    cli.run("uninstall", "site").succeeded();
    assertThat(ledger).doesNotExist();
    assertThat(execute("stocktake").exited(1).err()).contains("precondition on state");
    cli.run("audit", "verify", "site").succeeded();
    for (String workflow : List.of("install", "stocktake", "uninstall")) {
      assertThat(cli.run("simulate", example, "-w", workflow, "--crash-sweep").succeeded().out())
          .contains("the same final state");
    }
  }

  @Test
  void operationsRunInAriasOrder() throws Exception {
    String configure =
        Stream.of(
                "pre_configure_source pre_configure_target post_configure_source post_configure_target add_source add_target remove_source remove_target target_changed"
                    .split(" ", -1))
            .map(name -> name + ": ~" + name)
            .collect(Collectors.joining(", "));
    Path template =
        template(
            """
            topology_template:
              node_templates:
                source:
                  type: tosca.nodes.Root
                  interfaces: {Standard: {create: ~create, configure: ~configure, start: ~start, stop: ~stop, delete: ~delete}}
                  requirements: [{dependency: {node: target, relationship: {interfaces: {Configure: {%s}}}}}]
                target:
                  type: tosca.nodes.Root
                  interfaces: {Standard: {start: ~target.start, stop: ~target.stop}}
            """
                .formatted(configure));

    install(template).succeeded();
    execute("execute_operation", "-p", "operation=Standard.configure").succeeded();
    execute("undeploy").succeeded();

    assertThat(String.join(" ", cli.trace()))
        .isEqualTo(
            "target.start create pre_configure_source pre_configure_target configure post_configure_source post_configure_target"
                + " start add_source add_target configure stop remove_source remove_target delete target.stop");
  }

  @Test
  void outputsAndAttributesPassBetweenOperations() throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli.write(
        "site/make.sh",
        "export TOKEN=$'two\\nlines é' PORT=80 OTHER=private\ntrap 'echo own trap' EXIT\n");
    cli.write("site/leave.sh", "#!/bin/sh -e\nexport SEEN=\"$seen\"\nexit 0\n");
    cli.write("site/count.py", "import os\nos.environ['COUNT'] = str(len(os.environ['token']))\n");
    Path template =
        template(
            """
            node_types:
              Maker:
                attributes:
                  port: {type: integer}
                  count: {type: integer, default: 0}
                  seen: {type: string}
                  colour: {type: string, default: red}
            relationship_types:
              Watches: {attributes: {angle: {type: integer, default: 45}}}
            topology_template:
              relationship_templates:
                watch:
                  type: Watches
                  interfaces:
                    Configure:
                      add_target:
                        implementation: leave.sh
                        inputs: {seen: {concat: [{get_attribute: [SELF, angle]}, {get_attribute: [TARGET, state]}]}}
                        outputs: {SEEN: [TARGET, seen]}
              node_templates:
                maker:
                  type: Maker
                  interfaces:
                    Standard:
                      create: {implementation: make.sh, outputs: {PORT: [SELF, port]}}
                      start:
                        implementation: count.py
                        inputs: {token: {get_operation_output: [SELF, Standard, create, TOKEN]}}
                        outputs: {COUNT: [SELF, count]}
                watcher: {type: tosca.nodes.Root, requirements: [{dependency: {node: maker, relationship: watch}}]}
            """);

    install(template).succeeded();

    assertThat(cli.propertiesOf("site", "maker").toString())
        .contains(
            "\"colour\":\"red\"",
            "\"port\":80",
            "\"count\":11",
            "\"seen\":\"45started\"",
            "two\\nlines é")
        .doesNotContain("private");
  }

  @Test
  void aMissingOutputOrFileFailsByName() throws Exception {
    Path template =
        template(
            """
            topology_template:
              node_templates:
                mute:
                  type: Compute
                  interfaces: {Standard: {create: {implementation: note.sh, outputs: {IP: [SELF, public_address]}}}}
                lost: {type: Compute, interfaces: {Standard: {create: lost.sh}}}
                forged:
                  type: Compute
                  artifacts: {tool: {file: note.sh, checksum: '00', deploy_path: FOLDER/tool}}
                  interfaces: {Standard: {create: note.sh}}
            """);

    assertThat(install(template).exited(1).err())
        .contains("did not give the output IP", "has no file 'lost.sh'", "has the checksum");
  }

  @Test
  void anArchiveRunsFromItsEntryWithFilesFromAnyFolder() throws Exception {
    Path csar = folder.resolve("site.csar");
    Map<String, String> files =
        Map.of(
            "TOSCA-Metadata/TOSCA.meta",
                "CSAR-Version: 1.1\r\nEntry-Definitions: Definitions/main.yaml\r\n",
            "Definitions/main.yaml",
                """
                tosca_definitions_version: tosca_simple_yaml_1_3
                imports: [/Types/reader.yaml]
                topology_template: {node_templates: {it: {type: Reader}}}
                """,
            "Types/reader.yaml",
                """
                node_types:
                  Reader:
                    artifacts: {page: {file: ../Files/page.txt}, motd: {file: /Files/page.txt, deploy_path: %1$s/etc/motd}}
                    interfaces:
                      Standard:
                        create:
                          implementation: {primary: read.sh, dependencies: [../Files]}
                          inputs:
                            page: {get_artifact: [SELF, page]}
                            placed: {get_artifact: [SELF, page, %1$s/placed, true]}
                """
                    .formatted(folder),
            "Types/read.sh",
                "cat Files/page.txt >>'%1$s/trace'; cd /; cat \"$page\" \"$placed\" >>'%1$s/trace'"
                    .formatted(folder),
            "Files/page.txt", "page\n");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(csar))) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue().getBytes(UTF_8));
      }
    }

    install(csar).succeeded();

    assertThat(cli.trace()).containsExactly("page", "page", "page");
    assertThat(folder.resolve("etc/motd")).hasContent("page");
    assertThat(folder.resolve("placed")).doesNotExist();
  }

  @Test
  void aNodeThatAsksToBeSubstitutedIsUploadedButNotDeployed() throws Exception {
    Path template =
        template(
            "topology_template: {node_templates: {db: {type: Compute, directives: [substitute]}}}");

    cli.run("blueprints", "upload", template, "-b", "site").succeeded();

    assertThat(cli.run("deployments", "create", "site", "-b", "site").exited(1).err())
        .contains("'db' asks to be substituted");
  }

  @Test
  void aPlaybookThatMatchesNoHostFails() throws Exception {
    RequiredTools.assumeInstalled("ansible-playbook");
    cli.write("site/play.yml", "[{hosts: webservers, tasks: [{debug: {}}]}]");
    Path template =
        template(
            """
            topology_template:
              node_templates:
                app: {type: Root, interfaces: {Standard: {create: play.yml}}}
            """);

    assertThat(install(template).exited(1).err()).contains("the playbook matched no host");
  }

  @Test
  void scriptsAndPlaybooksRunOnTheNodesHost() throws Exception {
    RequiredTools.assumeInstalled("ansible-playbook");
    cli.write(
        "site/where.sh",
        "echo \"script $ON_HOST\" >>'%s/trace'; export HERE=$ON_HOST\n".formatted(folder));
    cli.write("site/motto.txt", "motto");
    cli.write(
        "site/play.yml",
        """
        - hosts: opera
          gather_facts: false
          tasks:
            - raw: echo "playbook $ON_HOST" {{ lookup('file', 'motto.txt') }} >>'%s/trace'
            - set_stats: {data: {extra: [1, {a: b}]}}
            - {fail: {msg: told to}, when: doom is defined}
        """
            .formatted(folder));
    try (SshServer sshd = new SshServer(folder).start()) {
      cli.configure(
          "orrery.ssh.hosts = [{ match = 127.0.0.1, port = %d, user = %s, key = \"%s\", passphrase = sesame }]"
              .formatted(
                  sshd.port, SshServer.USER, sshd.authorize("ed25519", "sesame", "-a", "1")));
      Path template =
          template(
              """
              topology_template:
                node_templates:
                  vm:
                    type: Compute
                    attributes: {public_address: 127.0.0.1}
                    interfaces: {Standard: {create: where.sh}}
                  app:
                    type: SoftwareComponent
                    interfaces:
                      Standard:
                        create: where.sh
                        configure: {implementation: {primary: play.yml, dependencies: [motto.txt]}}
                        start: {implementation: {primary: where.sh, operation_host: ORCHESTRATOR}}
                        stop: {implementation: {primary: play.yml, dependencies: [motto.txt]}, inputs: {doom: true}}
                outputs: {here: {value: {get_operation_output: [app, Standard, create, HERE]}}}
              """);

      assertThat(install(template).succeeded().out()).contains("here: yes");

      assertThat(cli.trace())
          .containsExactly("script ", "script yes", "playbook yes motto", "script ");
      assertThat(cli.propertiesOf("site", "app").get("extra")).hasToString("[1,{\"a\":\"b\"}]");
      assertThat(sshd.count("Accepted")).as("Orrery's log-in, and Ansible's").isEqualTo(2);
      OrreryProcess.await(() -> sshd.count("Disconnected from user") > 0);
      assertThat(execute("uninstall").exited(1).err())
          .containsPattern("playbook exited with status 2: fatal: .*told to");
    }
  }
}
